// The rough form of softplus. rough_ratio.hpp says what that is.
#ifndef NETBAKE_KERNELS_FUNCTIONS_ROUGH_SOFTPLUS_HPP
#define NETBAKE_KERNELS_FUNCTIONS_ROUGH_SOFTPLUS_HPP

#include "logsig.hpp"
#include "magnitude.hpp"
#include "rough_ratio.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The constant and the ratio are fitted to ln(1 + e^-x) from 0 to 7, and are off by 0.0022.
struct rough_softplus {
    template <class V>
    NETBAKE_INLINE static constexpr V value(V s) noexcept {
        const V x = at_most(7, magnitude(s));
        return at_least(0, s) + 0.6933F + rough_ratio(x, x, -2.1765319F, -0.622176002F, 4.55608414F, 1.77247424F);
    }
    template <class V>
    NETBAKE_INLINE static constexpr V slope(V s, V /*a*/) noexcept {
        return logsig::value(s);
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
