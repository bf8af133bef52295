// gelu in a hidden layer. definition.hpp says what such a formula gives up.
#ifndef NETBAKE_KERNELS_FUNCTIONS_HIDDEN_GELU_HPP
#define NETBAKE_KERNELS_FUNCTIONS_HIDDEN_GELU_HPP

#include "gelu_slope.hpp"
#include "quadratic.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The gate, less a half, is a ratio of polynomials: a minimax fit of the absolute error from 0 to 5.3, held at a half
/// there. That error is 1.3e-7, and 3.3e-7 after rounding.
struct hidden_gelu {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        constexpr float limit = 5.303F;
        const V x = clamped(s, -limit, limit);
        const V z = x * x;
        const V above = x * (z * -0.000109956693F + 0.0456119468F) * quadratic(z, 4.8009306F, 108.03263F) *
                        quadratic(z, 62.4811179F, 481.928568F);
        const V below = quadratic(z, 13.5939733F, 52.0166636F) * quadratic(z, 8.81079716F, 114.436451F);
        return at_least(-double{limit}, s) * (above / below + 0.5F);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return gelu_slope(s);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
