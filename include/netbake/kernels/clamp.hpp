#ifndef NETBAKE_KERNELS_CLAMP_HPP
#define NETBAKE_KERNELS_CLAMP_HPP

/// Bounds on each lane, without branches.

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

// These give NaN where x is NaN. GCC finds the single instruction only if the bound is in a register.
template <class V>
NETBAKE_INLINE constexpr V lane_max(V bound, V x) noexcept {
    if constexpr (lanes_in<V> > 1) bound = keep_in_register(bound);
    return x < bound ? bound : x;
}
template <class V>
NETBAKE_INLINE constexpr V lane_min(V bound, V x) noexcept {
    if constexpr (lanes_in<V> > 1) bound = keep_in_register(bound);
    return bound < x ? bound : x;
}
template <class V, std::enable_if_t<!std::is_arithmetic_v<V>, int> = 0>
NETBAKE_INLINE constexpr V clamped(V x, lane<V> low, lane<V> high) noexcept {
    return lane_min(high - V{}, lane_max(low - V{}, x));
}

/// A plain number takes one statement, which saves the compiler's budget for constant evaluation.
template <class V, std::enable_if_t<std::is_arithmetic_v<V>, int> = 0>
NETBAKE_INLINE constexpr V clamped(V x, lane<V> low, lane<V> high) noexcept {
    return x < low ? low : (high < x ? high : x);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
