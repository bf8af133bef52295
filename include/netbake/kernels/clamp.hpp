#pragma once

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
template <class V>
NETBAKE_INLINE constexpr V clamped(V x, lane<V> low, lane<V> high) noexcept {
    return lane_min(high - V{}, lane_max(low - V{}, x));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
