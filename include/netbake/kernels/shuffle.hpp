#pragma once

#include "bits.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Lane k of the result is lane Pick[k] of a followed by b.
template <size_t... Pick, class V>
NETBAKE_INLINE inline V shuffle(V a, V b) noexcept {
#if defined(__clang__)
    return __builtin_shufflevector(a, b, Pick...);
#else
    return __builtin_shuffle(a, b, bits_of<V>{Pick...});
#endif
}

template <class V>
using lane_numbers = std::make_index_sequence<lanes_in<V>>;

/// The sums of neighbouring lanes. Each Block lanes of the result hold those from a's block, then those from b's.
template <size_t Block, class V, size_t... K>
NETBAKE_INLINE constexpr V pair_sums(V a, V b, std::index_sequence<K...>) noexcept {
    if constexpr (sizeof...(K) == 1) {
        return a + b;
    } else {
        return shuffle<(K - K % Block + 2 * K % Block + 2 * (K % Block) / Block * sizeof...(K))...>(a, b) +
               shuffle<(K - K % Block + 2 * K % Block + 2 * (K % Block) / Block * sizeof...(K) + 1)...>(a, b);
    }
}

/// Sums each Group neighbouring lanes in as many vectors, from `first` on, and leaves each sum within its Block.
template <size_t Group, size_t Block, class V, size_t Vectors>
NETBAKE_INLINE constexpr V group_sums(const V (&values)[Vectors], size_t first) noexcept {
    if constexpr (Group == 1) {
        return values[first];
    } else {
        const V low = group_sums<Group / 2, Block>(values, first);
        const V high = first + Group / 2 < Vectors ? group_sums<Group / 2, Block>(values, first + Group / 2) : low;
        return pair_sums<Block>(low, high, lane_numbers<V>{});
    }
}

/// The same sums in order: those of the first vector, then those of the next.
template <size_t Group, class V, size_t Vectors, size_t... K>
NETBAKE_INLINE constexpr V merge_groups(const V (&values)[Vectors], size_t first, std::index_sequence<K...>) noexcept {
    constexpr size_t block = block_lanes<V>, in_vector = sizeof...(K) / Group, in_block = block / Group;
    const V sums = group_sums<Group, block>(values, first);
    if constexpr (Group == 1 || block == sizeof...(K)) {
        return sums;
    } else {
        return shuffle<(K % in_vector / in_block * block + K / in_vector * in_block + K % in_block)...>(sums, sums);
    }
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

/// One block, with the sum of all the lanes in each of its own.
template <class V>
NETBAKE_INLINE constexpr vec<lane<V>, block_lanes<V>> block_sum(V v) noexcept {
    if constexpr (lanes_in<V> == block_lanes<V>) {
        return across_lanes(v, [](V a, V b) NETBAKE_INLINE { return a + b; }, lane_numbers<V>{});
    } else {
        using half = vec<lane<V>, lanes_in<V> / 2>;
        const char* const bytes = reinterpret_cast<const char*>(&v);
        return block_sum(load<half>(bytes) + load<half>(bytes + sizeof(half)));
    }
}

template <class V>
NETBAKE_INLINE constexpr lane<V> lane_sum(V v) noexcept {
    return first_lane(block_sum(v));
}

/// Keeps the first Count lanes of every Group, and clears the others.
template <size_t Count, size_t Group, class V, size_t... K>
NETBAKE_INLINE inline V keep_lanes(V v, std::index_sequence<K...>) noexcept {
    using bits = bits_of<V>;
    return bit_cast<V>(bit_cast<bits>(v) & bits{(K % Group < Count ? ~lane<bits>{} : 0)...});
}

/// Keeps the first Count lanes, and puts `other` in the rest.
template <size_t Count, class V, size_t... K>
NETBAKE_INLINE constexpr V fill_beyond(V v, [[maybe_unused]] lane<V> other, std::index_sequence<K...>) noexcept {
    if constexpr (Count == sizeof...(K)) {
        return v;
    } else {
        return shuffle<(K < Count ? K : K + sizeof...(K))...>(v, other - V{});
    }
}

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
#if defined(__clang__)
        const auto group = load<vec<T, Group>>(from);
        return __builtin_shufflevector(group, group, (K % Group)...);
#else
        // GCC would go through the stack.
        using group = vec<std::conditional_t<sizeof(T) != 0, float, T>, 4>;
        if constexpr (sizeof(V) == 64) {
            return bit_cast<V>(
                __builtin_ia32_broadcastf32x4_512(load<group>(from), vec<float, sizeof(V) / 4>{}, 0xFFFF));
        } else {
            return bit_cast<V>(__builtin_ia32_vbroadcastf128_ps256(reinterpret_cast<const group*>(from)));
        }
#endif
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
