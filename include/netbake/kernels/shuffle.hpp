#ifndef NETBAKE_KERNELS_SHUFFLE_HPP
#define NETBAKE_KERNELS_SHUFFLE_HPP

/// Moving numbers between lanes. Where a function takes `lane_numbers<V>{}`, its K stands for each lane of the result.

#include "bits.hpp"
#include "block_sum.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Shuffles are cheap within blocks of 16 bytes, and dear between them.
template <class V>
inline constexpr size_t block_lanes = smaller(16 / sizeof(lane<V>), lanes_in<V>);

/// Lane k of the result is lane Pick[k] of a followed by b.
template <size_t... Pick, class V>
NETBAKE_INLINE inline V shuffle(V a, [[maybe_unused]] V b) noexcept {
#if !NETBAKE_VECTOR_BYTES
    return a;
#elif defined(__clang__)
    return __builtin_shufflevector(a, b, Pick...);
#else
    return __builtin_shuffle(a, b, bits_of<V>{Pick...});
#endif
}

/// Combines all the lanes, and leaves the result in each.
template <size_t Distance = 1, class V, class F, size_t... K>
NETBAKE_INLINE constexpr V across_lanes(V v, F combine, std::index_sequence<K...> lanes) noexcept {
    if constexpr (Distance == sizeof...(K)) {
        return v;
    } else {
        return across_lanes<2 * Distance>(combine(v, shuffle<(K ^ Distance)...>(v, v)), combine, lanes);
    }
}

template <class V>
NETBAKE_INLINE constexpr lane<V> first_lane(V v) noexcept {
    if constexpr (lanes_in<V> == 1) {
        return v;
    } else {
        return v[0];
    }
}

template <class V>
NETBAKE_INLINE constexpr lane<V> lane_sum(V v) noexcept {
    return first_lane(block_sum(v));
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
