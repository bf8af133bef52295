// Comparisons of each lane, without branches. A NaN in x stays a NaN.
#pragma once

#include "vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class Condition, class V>
NETBAKE_INLINE constexpr V choose(Condition holds, V yes, V no) noexcept {
    return holds ? yes : no;
}

/// The larger or the smaller of the two, and NaN where x is NaN.
template <bool Larger, class V>
NETBAKE_INLINE constexpr V lane_extreme(V bound, V x) noexcept {
#if defined(__SSE2__) && NETBAKE_VECTOR_BYTES && !defined(__clang__)
    // GCC would compare and blend.
    constexpr size_t bytes = sizeof(V);
    [[maybe_unused]] constexpr short every_lane = -1;
    if constexpr (sizeof(lane<V>) == 4) {
        if constexpr (bytes == 16) return Larger ? __builtin_ia32_maxps(bound, x) : __builtin_ia32_minps(bound, x);
        if constexpr (bytes == 32)
            return Larger ? __builtin_ia32_maxps256(bound, x) : __builtin_ia32_minps256(bound, x);
        if constexpr (bytes == 64 && Larger) return __builtin_ia32_maxps512_mask(bound, x, x, every_lane, 4);
        if constexpr (bytes == 64 && !Larger) return __builtin_ia32_minps512_mask(bound, x, x, every_lane, 4);
    } else {
        if constexpr (bytes == 16) return Larger ? __builtin_ia32_maxpd(bound, x) : __builtin_ia32_minpd(bound, x);
        if constexpr (bytes == 32)
            return Larger ? __builtin_ia32_maxpd256(bound, x) : __builtin_ia32_minpd256(bound, x);
        if constexpr (bytes == 64 && Larger) return __builtin_ia32_maxpd512_mask(bound, x, x, 0xFF, 4);
        if constexpr (bytes == 64 && !Larger) return __builtin_ia32_minpd512_mask(bound, x, x, 0xFF, 4);
    }
#endif
    return (Larger ? x < bound : bound < x) ? bound : x;
}

template <class V>
NETBAKE_INLINE constexpr V lane_max(V bound, V x) noexcept {
    return lane_extreme<true>(bound, x);
}

template <class V>
NETBAKE_INLINE constexpr V lane_min(V bound, V x) noexcept {
    return lane_extreme<false>(bound, x);
}

template <class V>
NETBAKE_INLINE constexpr V at_most(double high, V x) noexcept {
    return lane_min(splat<V>(high), x);
}

template <class V>
NETBAKE_INLINE constexpr V at_least(double low, V x) noexcept {
    return lane_max(splat<V>(low), x);
}

/// A plain number takes the short way, which saves steps of the compiler's constant-evaluation budget.
template <class V, std::enable_if_t<std::is_arithmetic_v<V>, int> = 0>
NETBAKE_INLINE constexpr V clamped(V x, lane<V> low, lane<V> high) noexcept {
    return x < low ? low : high < x ? high : x;
}
template <class V, std::enable_if_t<!std::is_arithmetic_v<V>, int> = 0>
NETBAKE_INLINE constexpr V clamped(V x, lane<V> low, lane<V> high) noexcept {
    return lane_min(high - V{}, lane_max(low - V{}, x));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
