#ifndef NETBAKE_KERNELS_GROUPS_HPP
#define NETBAKE_KERNELS_GROUPS_HPP

/// Groups of neighbouring lanes: repeating one across a vector, and summing each. A group is at most 16 bytes.

#include "shuffle.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Fills a vector with copies of Group neighbouring values.
template <class V, size_t Group, class T, size_t... K>
NETBAKE_INLINE constexpr V repeat_group(const T* from, std::index_sequence<K...>) noexcept {
    if constexpr (Group == sizeof...(K)) {
        return load<V>(from);
    } else if constexpr (Group == 1) {
        return *from - V{};
    } else if constexpr (Group * sizeof(T) == 8) {
        return bit_cast<V>(vec<std::uint64_t, sizeof(V) / 8>{} + load<std::uint64_t>(from));
    } else {
#if NETBAKE_VECTOR_BYTES > 16 && defined(__clang__)
        const auto group = load<vec<T, Group>>(from);
        return __builtin_shufflevector(group, group, (K % Group)...);
#elif NETBAKE_VECTOR_BYTES > 16
        // Asked for that shuffle, GCC would go through the stack.
        using block = vec<float, Group * sizeof(T) / sizeof(float)>;
        if constexpr (sizeof(V) == 64) {
            constexpr vec<float, sizeof(V) / sizeof(float)> unused{};
            constexpr unsigned short every_lane = 0xFFFF;
            return bit_cast<V>(__builtin_ia32_broadcastf32x4_512(load<block>(from), unused, every_lane));
        } else {
            return bit_cast<V>(__builtin_ia32_vbroadcastf128_ps256(reinterpret_cast<const block*>(from)));
        }
#endif
    }
}

/// The lane of two vectors at which the pair starts whose sum goes to lane k.
constexpr size_t pair_start(size_t k, size_t block, size_t lanes) noexcept {
    const size_t in_block = k % block;
    const bool is_from_second = in_block >= block / 2;
    return (k - in_block) + 2 * in_block % block + (is_from_second ? lanes : 0);
}

/// The sums of neighbouring lanes. Each Block lanes of the result hold those from a's block, then those from b's.
template <size_t Block, class V, size_t... K>
NETBAKE_INLINE constexpr V pair_sums(V a, V b, std::index_sequence<K...>) noexcept {
    constexpr size_t lanes = sizeof...(K);
    if constexpr (lanes == 1) {
        return a + b;
    } else {
        return shuffle<pair_start(K, Block, lanes)...>(a, b) + shuffle<(pair_start(K, Block, lanes) + 1)...>(a, b);
    }
}

/// Sums each Group neighbouring lanes in as many vectors, from `first` on, and leaves each sum within its Block.
template <size_t Group, size_t Block, class V, size_t Vectors>
NETBAKE_INLINE constexpr V group_sums(const V (&values)[Vectors], size_t first) noexcept {
    if constexpr (Group == 1) {
        return values[first];
    } else {
        const size_t middle = first + Group / 2;
        const V low = group_sums<Group / 2, Block>(values, first);
        const V high = middle < Vectors ? group_sums<Group / 2, Block>(values, middle) : low;
        return pair_sums<Block>(low, high, lane_numbers<V>{});
    }
}

/// The lane in which `group_sums` leaves the sum of group k.
constexpr size_t lane_of_group(size_t k, size_t group, size_t block, size_t lanes) noexcept {
    const size_t in_vector = lanes / group;
    const size_t in_block = block / group;
    return k % in_vector / in_block * block + k / in_vector * in_block + k % in_block;
}

/// The same sums in order: those of the first vector, then those of the next.
template <size_t Group, class V, size_t Vectors, size_t... K>
NETBAKE_INLINE constexpr V merge_groups(const V (&values)[Vectors], size_t first, std::index_sequence<K...>) noexcept {
    const V sums = group_sums<Group, block_lanes<V>>(values, first);
    if constexpr (Group == 1 || block_lanes<V> == lanes_in<V>) {
        return sums;
    } else {
        return shuffle<lane_of_group(K, Group, block_lanes<V>, lanes_in<V>)...>(sums, sums);
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
