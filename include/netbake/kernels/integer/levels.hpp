#pragma once

/// Rounds a layer's inputs to small integers, which are called levels here, and packs them into words.
///
/// Each input has a gain and a shift that spread its typical values over the levels, so one multiply-add rounds it. A
/// row that strays beyond the levels is rounded again after it is divided by its excess. So no input is ever clamped,
/// and only a rare row waits for its peak to be found.

#include "../functions/magnitude.hpp"
#include "../shuffle.hpp"
#include "../tiles.hpp"
#include "product.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Levels run from minus this to just below it. Twelve bits leave a 32-bit sum room for 16-bit weights.
constexpr std::uint32_t level_reach(size_t terms) noexcept { return terms == 2 ? 2048 : 128; }

/// Floats near 1.5 * 2^23 are one apart. So adding this rounds, and leaves the level plus its reach in the low bits.
constexpr float level_origin(size_t terms) noexcept { return 0x1.8p23F + static_cast<float>(level_reach(terms)); }

/// The level in a sum with the origin, as the product takes it. Any higher bit says that it strayed.
template <size_t Terms, class V>
NETBAKE_INLINE constexpr bits_of<V> level_in(V sum) noexcept {
    constexpr std::uint32_t high_bits = 0x4B400000;  // of 1.5 * 2^23
    constexpr std::uint32_t sign = integer_product<Terms>::inputs_are_signed ? level_reach(Terms) : 0;
    return bit_cast<bits_of<V>>(sum) ^ (high_bits | sign);
}

/// Whether any of the levels strayed whose bits are gathered here.
template <size_t Terms, class Bits>
NETBAKE_INLINE constexpr bool any_strays(Bits gathered) noexcept {
    constexpr std::uint32_t beyond = ~(2 * level_reach(Terms) - 1);
#if NETBAKE_VECTOR_BYTES == 64
    if constexpr (lanes_in<Bits> == 16) {
        using Integers = vec<int, lanes_in<Bits>>;
        constexpr int not_equal = 4;
        return __builtin_ia32_cmpd512_mask(bit_cast<Integers>(gathered & beyond), Integers{}, not_equal, 0xFFFF) != 0;
    }
#endif
    const auto either = [&](Bits a, Bits b) NETBAKE_INLINE { return a | b; };
    return (first_lane(across_lanes(gathered, either, lane_numbers<Bits>{})) & beyond) != 0;
}

/// The larger of a peak and |x|. It compares them as integers, among which NaN is the largest, and so reaches every
/// output.
template <class V>
NETBAKE_INLINE constexpr V raise_peak(V peak, V x) noexcept {
    using Integers = vec<std::int32_t, lanes_in<V>>;
    const auto old_bits = bit_cast<Integers>(peak);
    const auto new_bits = bit_cast<Integers>(magnitude(x));
    return bit_cast<V>(old_bits > new_bits ? old_bits : new_bits);
}

/// What a row with this peak is divided by, to lie well within the levels. An infinite peak gives NaN.
template <size_t Terms, class V>
NETBAKE_INLINE constexpr V excess_of(V peak) noexcept {
    return peak * (1.F / (level_reach(Terms) - 2)) + 0 * peak;
}

template <size_t First, class V, size_t... K>
NETBAKE_INLINE inline V every_other(V a, V b, std::index_sequence<K...>) noexcept {
    return shuffle<(2 * K + First)...>(a, b);
}

/// Makes a word of each Count neighbours among the Count vectors from levels(first) on. Those are neighbours along the
/// lanes, or else the same lane of each vector.
template <size_t Terms, bool AlongLanes, size_t Count = Terms, class Levels>
NETBAKE_INLINE constexpr auto pack_words(Levels levels, size_t first) noexcept {
    using Bits = decltype(levels(first));
    if constexpr (Count == 1) {
        return levels(first);
    } else {
        constexpr std::uint32_t half_bits = Count / 2 * 32 / Terms;
        const Bits a = pack_words<Terms, AlongLanes, Count / 2>(levels, first);
        const Bits b = pack_words<Terms, AlongLanes, Count / 2>(levels, first + Count / 2);
        if constexpr (AlongLanes && lanes_in<Bits> > 1) {
            return every_other<0>(a, b, lane_numbers<Bits>{}) |
                   (every_other<1>(a, b, lane_numbers<Bits>{}) << half_bits);
        } else {
            return a | (b << half_bits);
        }
    }
}

/// Stores the words of a row, whose levels are in the Vectors vectors from levels(0) on.
template <size_t Terms, size_t Vectors, class Levels>
NETBAKE_INLINE constexpr void store_words(std::uint32_t* words, Levels levels) noexcept {
    using Bits = decltype(levels(size_t{0}));
    constexpr size_t lanes = lanes_in<Bits>;
    if constexpr (lanes == 16) {
        // AVX-512 narrows a vector in one instruction.
        for_each_item<Vectors, 8>([&](size_t c) NETBAKE_INLINE {
            vec<std::uint32_t, lanes / Terms> narrow{};
#if NETBAKE_VECTOR_BYTES == 64
            if constexpr (Terms == 2) __asm__("vpmovdw {%1, %0|%0, %1}" : "=v"(narrow) : "v"(levels(c)));
            if constexpr (Terms == 4) __asm__("vpmovdb {%1, %0|%0, %1}" : "=v"(narrow) : "v"(levels(c)));
#endif
            store(words + c * lanes / Terms, narrow);
        });
    } else {
        const auto or_zeros = [&](size_t c) NETBAKE_INLINE { return c < Vectors ? levels(c) : Bits{}; };
        for_each_item<divide_up(Vectors, Terms), 4>(
            [&](size_t j) NETBAKE_INLINE { store(words + j * lanes, pack_words<Terms, true>(or_zeros, j * Terms)); });
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
