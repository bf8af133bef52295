#pragma once

/// The two matrix products that batch training is made of: `combine_columns` and `add_dots`.
///
/// Their operands are columns of `length` values that start `stride` apart, where `length` is a whole number of
/// vectors. Both work in tiles whose sums stay in registers. A constant evaluation takes plain loops instead, which
/// spend less of its budget and show what each product computes.

#include <bit>
#include <type_traits>
#include <utility>

#include "../detail/maths.hpp"
#include "../kernels/columns/add_column.hpp"
#include "../kernels/groups.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Calls f(size_constant<N>{}, first) on tiles of N items that together cover `count`. N is Size for as long as that
/// fits, and then each power of two below it.
template <size_t Size, class F>
NETBAKE_INLINE constexpr void cover(size_t count, F f, size_t first = 0) noexcept {
    for (; first + Size <= count; first += Size) f(size_constant<Size>{}, first);
    if constexpr (Size > 1) cover<std::bit_floor(Size - 1)>(count, f, first);
}

template <class V, class Weight, class T, class Finish>
NETBAKE_INLINE inline void combine_in_tiles(size_t outputs, Weight weight, const T* in, size_t columns, size_t length,
                                            size_t stride, Finish finish) noexcept {
    constexpr size_t lanes = lanes_in<V>;
    // A tile's sums take half of the vector registers, and leave the rest for its operands.
    constexpr size_t most_outputs = 4;
    constexpr size_t most_vectors = lanes == 1 ? 4 : kernels::register_count / 2 / most_outputs;

    cover<most_vectors>(
        length / lanes, [&]<size_t Vectors>(size_constant<Vectors>, size_t first_vector) NETBAKE_INLINE {
            cover<most_outputs>(outputs, [&]<size_t Height>(size_constant<Height>, size_t top) NETBAKE_INLINE {
                V sums[Height][Vectors]{};
                for (size_t i = 0; i < columns; ++i) {
                    const auto tile_weight = [&](size_t n) NETBAKE_INLINE { return weight(top + n, i); };
                    kernels::add_column(sums, tile_weight, in + i * stride + first_vector * lanes);
                }
                NETBAKE_UNROLL
                for (size_t k = 0; k < Height * Vectors; ++k) {
                    const size_t n = k / Vectors;
                    const size_t v = k % Vectors;
                    finish(top + n, (first_vector + v) * lanes, sums[n][v]);
                }
            });
        });
}

/// Weighted sums of columns. For each n < outputs and each vector of a column, which starts at row r, it calls
/// finish(n, r, sum over i < columns of weight(n, i) * in[i][r]).
template <class V, class Weight, class T, class Finish>
constexpr void combine_columns(size_t outputs, Weight weight, const T* in, size_t columns, size_t length, size_t stride,
                               Finish finish) noexcept {
    if (!std::is_constant_evaluated()) return combine_in_tiles<V>(outputs, weight, in, columns, length, stride, finish);
    if constexpr (lanes_in<V> == 1) {
        for (size_t n = 0; n < outputs; ++n) {
            for (size_t r = 0; r < length; ++r) {
                T sum = 0;
                for (size_t i = 0; i < columns; ++i) sum += weight(n, i) * in[i * stride + r];
                finish(n, r, sum);
            }
        }
    }
}

/// Adds neighbouring 16-byte blocks of lanes. The first half of the result comes from a, and the second from b.
template <class V, size_t... K>
NETBAKE_INLINE constexpr V add_neighbouring_blocks(V a, V b, std::index_sequence<K...>) noexcept {
    constexpr size_t block = kernels::block_lanes<V>;
    if constexpr (block == sizeof...(K)) {
        return a + b;
    } else {
        const V even_blocks = kernels::shuffle<2 * K - K % block...>(a, b);
        const V odd_blocks = kernels::shuffle<2 * K - K % block + block...>(a, b);
        return even_blocks + odd_blocks;
    }
}

/// Lane k of the result is the sum of all the lanes of values[first + k]. Summing many vectors together takes far fewer
/// shuffles than summing each alone: first within blocks, where shuffles are cheap, and then across them.
template <class V, size_t Vectors>
NETBAKE_INLINE constexpr V lane_totals(const V (&values)[Vectors], size_t first) noexcept {
    constexpr size_t block = kernels::block_lanes<V>;
    constexpr size_t blocks = lanes_in<V> / block;
    V parts[blocks]{};
    NETBAKE_UNROLL
    for (size_t b = 0; b < blocks; ++b) {
        if (first + b * block < Vectors) parts[b] = kernels::group_sums<block, block>(values, first + b * block);
    }
    NETBAKE_UNROLL
    for (size_t pairs = blocks / 2; pairs > 0; pairs /= 2) {
        NETBAKE_UNROLL
        for (size_t b = 0; b < pairs; ++b) {
            parts[b] = add_neighbouring_blocks(parts[2 * b], parts[2 * b + 1], kernels::lane_numbers<V>{});
        }
    }
    return parts[0];
}

/// Adds Count lanes to as many numbers, in the widest pieces that fit. The lanes are counted through all of `vectors`,
/// from First on. They are shuffled into place, because a load that spans two recent stores would stall.
template <size_t First, size_t Count, class V, size_t Vectors, class T, size_t... K>
NETBAKE_INLINE inline void add_lanes(const V (&vectors)[Vectors], T* to, std::index_sequence<K...> numbers) noexcept {
    constexpr size_t lanes = sizeof...(K);
    constexpr size_t fitting = smaller(std::bit_floor(Count), lanes);
    constexpr size_t taken = fitting * sizeof(T) >= 16 ? fitting : 1;  // no register is narrower than 16 bytes
    using piece = kernels::vec<T, taken>;

    V shifted = vectors[First / lanes];
    if constexpr (First % lanes != 0) {
        shifted = kernels::shuffle<(First % lanes + K)...>(shifted, vectors[(First + taken - 1) / lanes]);
    }
    store(to, load<piece>(to) + load<piece>(&shifted));
    if constexpr (Count > taken) add_lanes<First + taken, Count - taken>(vectors, to + taken, numbers);
}

/// A tile has rows of Width vectors. Adds the total of each vector's lanes to its place in `out`, for the first `rows`.
template <size_t Width, class V, size_t Count, class T>
NETBAKE_INLINE inline void add_lane_totals(const V (&tile)[Count], size_t rows, T* out, size_t out_stride) noexcept {
    constexpr size_t lanes = lanes_in<V>;
    V totals[kernels::divide_up(Count, lanes)];
    NETBAKE_UNROLL
    for (size_t k = 0; k < Count; k += lanes) totals[k / lanes] = lane_totals(tile, k);

    const auto add_row = [&]<size_t Row>(size_constant<Row>) NETBAKE_INLINE {
        if (Row < rows) add_lanes<Row * Width, Width>(totals, out + Row * out_stride, kernels::lane_numbers<V>{});
    };
    [&]<size_t... Row>(std::index_sequence<Row...>)
        NETBAKE_INLINE { (add_row(size_constant<Row>{}), ...); }(std::make_index_sequence<Count / Width>{});
}

/// `add_dots` for Height left columns and Width right ones.
template <class V, size_t Height, size_t Width, class T>
NETBAKE_INLINE inline void add_dots_tile(T* out, size_t out_stride, const T* left, const T* right, size_t length,
                                         size_t stride) noexcept {
    constexpr size_t lanes = lanes_in<V>;
    constexpr size_t count = Height * Width;
    constexpr bool is_short_of_registers = count > 8;

    // Sum k is that of left column k / Width with right column k % Width. Each operand is loaded at its first use.
    V sums[count]{};
    for (size_t r = 0; r < length; r += lanes) {
        V rights[Width];
        V current_left{};
        NETBAKE_UNROLL
        for (size_t k = 0; k < count; ++k) {
            const size_t a = k / Width;
            const size_t b = k % Width;
            if (a == 0) rights[b] = kernels::keep_in_register<(Height > 1)>(load<V>(right + b * stride + r));
            if (b == 0) current_left = kernels::keep_in_register<(Width > 1)>(load<V>(left + a * stride + r));
            sums[k] = kernels::plain_product::multiply_add<is_short_of_registers>(current_left, rights[b], sums[k]);
        }
    }
    add_lane_totals<Width>(sums, Height, out, out_stride);
}

/// The tallest tile of `add_dots`. With its width, that is 24 sums in 32 registers, or 8 in 16.
inline constexpr size_t tallest_dots_tile = kernels::register_count == 32 ? 6 : 4;

/// The widest tile of that height whose sums and operands fit in the registers.
constexpr size_t widest_dots_tile(size_t height) noexcept {
    if (height == 1) return 8;
    if (height < 4 || kernels::register_count == 32) return 4;
    return 2;
}

/// out[a * out_stride + b] += the dot product of left column a and right column b.
template <class V, class T>
constexpr void add_dots(T* out, size_t out_stride, const T* left, size_t left_count, const T* right, size_t right_count,
                        size_t length, size_t stride) noexcept {
    if (std::is_constant_evaluated()) {
        for (size_t a = 0; a < left_count; ++a)
            for (size_t b = 0; b < right_count; ++b)
                for (size_t r = 0; r < length; ++r)
                    out[a * out_stride + b] += left[a * stride + r] * right[b * stride + r];
        return;
    }
    cover<tallest_dots_tile>(left_count, [&]<size_t Height>(size_constant<Height>, size_t a) NETBAKE_INLINE {
        cover<widest_dots_tile(Height)>(right_count, [&]<size_t Width>(size_constant<Width>, size_t b) NETBAKE_INLINE {
            T* corner = out + a * out_stride + b;
            add_dots_tile<V, Height, Width>(corner, out_stride, left + a * stride, right + b * stride, length, stride);
        });
    });
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
