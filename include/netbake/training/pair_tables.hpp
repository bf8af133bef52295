#pragma once

/// Tables of products of two columns, and the matrix product of two such tables, for gauss_newton.hpp.
///
/// A table has a column for each pair (a, b), so it can be far larger than the cache. It is never stored whole, but
/// built piece by piece as the product needs it. The smaller table of a product is "held" in memory, and the larger is
/// "streamed" past it. Where a streamed column is a single product, it is made in registers and never stored at all.

#include <array>
#include <utility>

#include "block_pass.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The pairs (a, b) with a < left and b < right, ordered by a and then by b. A symmetric list has only a <= b.
struct pair_list {
    size_t left;
    size_t right;
    bool symmetric;

    constexpr size_t size() const noexcept { return symmetric ? left * (left + 1) / 2 : left * right; }
};

/// Walks a pair_list in order. It is past the end once a reaches list.left.
struct pair_cursor {
    pair_list list;
    size_t a = 0;
    size_t b = 0;

    constexpr void advance() noexcept {
        ++b;
        if (b != list.right) return;
        ++a;
        b = list.symmetric ? a : 0;
    }
};

/// A table before it is built. Its column (a, b) is left column a times right column b, value by value, summed over
/// `terms` sets of such columns that start `term_stride` apart.
template <class T>
struct pair_table {
    pair_list pairs;
    const T* left;
    const T* right;
    size_t terms = 1;
    size_t term_stride = 0;
};

/// Where a product keeps the sum for column m of its first table and column n of its second: at m * first + n * second.
struct sum_steps {
    size_t first;
    size_t second;
};

template <class V, class T = lane<V>>
struct pair_product {
    static constexpr size_t lanes = lanes_in<V>;
    static constexpr size_t stride = block_pass<V>::stride;

    /// The smaller table is held in long pieces, which fit in the second-level cache at about 1 KiB a column. The
    /// larger streams past in short pieces, which fit in the first. Both are whole tiles of `add_dots`. Scalar code is
    /// for small devices, so it keeps its scratch small.
    static constexpr size_t short_piece = 12;
    static constexpr size_t long_piece = lanes == 1 ? short_piece : 192;

    /// The columns of scratch for tables whose lists pair at most `widest` items with as many.
    static constexpr size_t scratch_columns(size_t widest) noexcept {
        const size_t bounded = smaller(widest, long_piece);  // so that its square cannot overflow
        return short_piece + smaller(bounded * bounded, long_piece);
    }

    /// The sums have a row for each streamed column.
    static constexpr sum_steps steps_for(size_t first_size, size_t second_size) noexcept {
        return first_size < second_size ? sum_steps{1, first_size} : sum_steps{second_size, 1};
    }

    /// Adds the dot product of each column of `first` with each column of `second` to its sum.
    static constexpr void add(const pair_table<T>& first, const pair_table<T>& second, size_t length, T* scratch,
                              T* sums) noexcept {
        const bool holds_first = first.pairs.size() < second.pairs.size();
        const pair_table<T>& held = holds_first ? first : second;
        const pair_table<T>& streamed = holds_first ? second : first;
        if constexpr (lanes > 1) {
            if (streamed.terms == 1 && held.pairs.size() <= most_held_for_registers)
                return add_from_registers(held, streamed, length, scratch, sums);
        }
        const size_t held_size = held.pairs.size();
        const size_t streamed_size = streamed.pairs.size();
        T* streamed_piece = scratch;
        T* held_piece = scratch + short_piece * stride;

        pair_cursor held_pair{held.pairs};
        for (size_t h = 0; h < held_size; h += long_piece) {
            const size_t held_count = smaller(long_piece, held_size - h);
            build_piece(held, held_pair, held_count, length, held_piece);
            pair_cursor streamed_pair{streamed.pairs};
            for (size_t s = 0; s < streamed_size; s += short_piece) {
                const size_t count = smaller(short_piece, streamed_size - s);
                build_piece(streamed, streamed_pair, count, length, streamed_piece);
                T* corner = sums + s * held_size + h;
                add_dots<V>(corner, held_size, streamed_piece, count, held_piece, held_count, length, stride);
            }
        }
    }

private:
    /// With more held columns than this, to store a streamed column once is cheaper than to make it for each piece.
    static constexpr size_t most_held_for_registers = 48;

    /// The sums of a tile leave a quarter of the registers for its operands.
    static constexpr size_t most_sums = kernels::register_count * 3 / 4;

    /// A streamed column costs one multiplication for each held piece, so pieces are as wide as two rows of sums allow.
    static constexpr size_t widest_piece = most_sums / 2;

    /// Each row of a tile takes two pointers, and x86-64 has registers for no more.
    static constexpr size_t tallest_tile = 4;

    /// `add` where the streamed table has one term. The held table is cut into pieces of about equal width.
    static void add_from_registers(const pair_table<T>& held, const pair_table<T>& streamed, size_t length, T* piece,
                                   T* sums) noexcept {
        const size_t held_size = held.pairs.size();
        pair_cursor held_pair{held.pairs};
        size_t done = 0;
        for (size_t pieces = kernels::divide_up(held_size, widest_piece); pieces > 0; --pieces) {
            const size_t width = pieces == 1 ? held_size - done : (held_size - done) / pieces;
            build_piece(held, held_pair, width, length, piece);
            [&]<size_t... K>(std::index_sequence<K...>) {
                static constexpr std::array by_width{&stream_past<K + 1>...};
                by_width[width - 1](streamed, piece, length, sums + done, held_size);
            }(std::make_index_sequence<widest_piece>{});
            done += width;
        }
    }

    /// Adds the dot products of every streamed column with the Width columns of `piece`, to rows of sums.
    template <size_t Width>
    static void stream_past(const pair_table<T>& streamed, const T* piece, size_t length, T* sums,
                            size_t row_length) noexcept {
        constexpr size_t height = smaller(most_sums / Width, tallest_tile);
        constexpr size_t count = height * Width;
        const size_t rows = streamed.pairs.size();
        pair_cursor pair{streamed.pairs};
        for (size_t top = 0; top < rows; top += height) {
            // The last tile is filled up with the last pair, and its spare sums are dropped.
            const T* lefts[height];
            const T* rights[height];
            NETBAKE_UNROLL
            for (size_t a = 0; a < height; ++a) {
                lefts[a] = streamed.left + pair.a * stride;
                rights[a] = streamed.right + pair.b * stride;
                if (top + a + 1 < rows) pair.advance();
            }

            V tile[count]{};
            for (size_t r = 0; r < length; r += lanes) {
                V products[height];
                NETBAKE_UNROLL
                for (size_t a = 0; a < height; ++a) products[a] = load<V>(lefts[a] + r) * load<V>(rights[a] + r);
                NETBAKE_UNROLL
                for (size_t b = 0; b < Width; ++b) {
                    const V column = kernels::keep_in_register(load<V>(piece + b * stride + r));
                    NETBAKE_UNROLL
                    for (size_t a = 0; a < height; ++a) {
                        V& sum = tile[a * Width + b];
                        sum = kernels::plain_product::multiply_add<true>(products[a], column, sum);
                    }
                }
            }
            add_lane_totals<Width>(tile, smaller(height, rows - top), sums + top * row_length, row_length);
        }
    }

    /// Builds the `count` columns from `pair` on, and moves `pair` past them.
    static constexpr void build_piece(const pair_table<T>& table, pair_cursor& pair, size_t count, size_t length,
                                      T* piece) noexcept {
        for (T* column = piece; column != piece + count * stride; column += stride) {
            const T* left = table.left + pair.a * stride;
            const T* right = table.right + pair.b * stride;
            multiply<V>(column, left, right, length);
            for (size_t term = 1; term < table.terms; ++term) {
                left += table.term_stride;
                right += table.term_stride;
                for (size_t r = 0; r < length; r += lanes) {
                    store(column + r, load<V>(column + r) + load<V>(left + r) * load<V>(right + r));
                }
            }
            pair.advance();
        }
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
