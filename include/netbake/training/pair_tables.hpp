#pragma once

/// Tables of products of two columns, and the matrix product of two such tables, for gauss_newton.hpp.
///
/// A table has a column for each pair (a, b), so it can be far larger than the cache. It is never stored whole, but
/// built piece by piece as the product needs it.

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

    /// sums[m * across.pairs.size() + n] += the dot product of column m of `down` and column n of `across`.
    static constexpr void add(const pair_table<T>& down, const pair_table<T>& across, size_t length, T* scratch,
                              T* sums) noexcept {
        const size_t width = across.pairs.size();
        const bool holds_down = down.pairs.size() < width;
        const pair_table<T>& held = holds_down ? down : across;
        const pair_table<T>& streamed = holds_down ? across : down;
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
                if (holds_down) {
                    T* corner = sums + h * width + s;
                    add_dots<V>(corner, width, held_piece, held_count, streamed_piece, count, length, stride);
                } else {
                    T* corner = sums + s * width + h;
                    add_dots<V>(corner, width, streamed_piece, count, held_piece, held_count, length, stride);
                }
            }
        }
    }

private:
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
