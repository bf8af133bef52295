// softplus in a hidden layer. definition.hpp says what such a formula gives up.
#ifndef NETBAKE_KERNELS_FUNCTIONS_HIDDEN_SOFTPLUS_HPP
#define NETBAKE_KERNELS_FUNCTIONS_HIDDEN_SOFTPLUS_HPP

#include "../compare.hpp"
#include "hidden_logsig.hpp"
#include "magnitude.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// max(s, 0) + ln(1 + e^-|s|). The logarithm is a ratio of polynomials: a minimax fit of the absolute error up to 15.5,
/// which is 1.6e-7 before rounding.
struct hidden_softplus {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = at_most(15.5, magnitude(s));
        const V above = quadratic(x, -24.3528131F, 173.276139F) * quadratic(x, -29.9629301F, 225.628936F) * 0.14415141F;
        const V below = quadratic(x, 6.35452826F, 14.0411872F) * quadratic(x, 0.729068691F, 11.4757778F) *
                        quadratic(x, -3.4362362F, 50.4592896F);
        return at_least(0, s) + above / below;
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return hidden_logsig::value(s);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
