// silu's slope, which its exact and rough formulas share.
#ifndef NETBAKE_KERNELS_FUNCTIONS_SILU_SLOPE_HPP
#define NETBAKE_KERNELS_FUNCTIONS_SILU_SLOPE_HPP

#include "logsig.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class V, class T = lane<V>>
NETBAKE_INLINE constexpr V silu_slope(V s) noexcept {
    const V gate = logsig::value(s);
    // The limits are logsig's own. They keep an infinite s from meeting a zero.
    return gate * (T(1) + clamped(s, lowest_exponent<T>, 40) * (T(1) - gate));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
