#pragma once

/// Solves A x = b for a symmetric positive definite A, by the Cholesky factorisation A = U^T U, in place.
///
/// The matrix is row-major, and only its upper triangle counts. Column n holds b, so factoring also does the forward
/// substitution. Row j of U is row j of A, less the sum over k < j of U[k][j] * (row k of U), divided by the square
/// root of its diagonal entry. That sum is taken in three parts, from the cheapest to the dearest for each term:
///
/// - from the earlier bands, for a whole band of rows at once, so that they are read from memory once for many rows;
/// - from the earlier panels of the same band, for a whole panel of rows at once, in registers;
/// - from the earlier rows of the same panel, by multipliers that are first found from its square on the diagonal.

#include <type_traits>

#include "products.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The caller sets `n` and `matrix`, which points to `scratch_size(n)` numbers.
template <class V, class T = lane<V>>
struct cholesky {
    static constexpr size_t lanes = lanes_in<V>;
    static constexpr size_t panel_height = 4;         ///< that of a tile of `combine_columns`
    static constexpr size_t strip_width = 4 * lanes;  ///< the columns that `inverse_trace` solves at once

    /// A matrix of up to this many rows stays in the second-level cache, so it is all one band.
    static constexpr size_t most_rows_in_one_band = 256;
    static constexpr size_t usual_band_height = 12 * panel_height;  ///< whole panels, and whole vectors of any width

    static constexpr size_t row_length_for(size_t n) noexcept { return round_up(n + 1, lanes); }
    static constexpr size_t scratch_size(size_t n) noexcept { return n * (row_length_for(n) + strip_width + 1); }

    size_t n;
    T* matrix;
    size_t row_length = row_length_for(n);
    size_t band_height = n <= most_rows_in_one_band ? n : usual_band_height;
    T* strip = matrix + n * row_length;
    T* reciprocals = strip + n * strip_width;  ///< of the diagonal of U

    /// Clears what whole vectors and bands read beside the triangle. Call it before filling in A and b.
    constexpr void clear_margins() noexcept {
        for (size_t j = band_height; j < n; ++j) {
            const size_t band_top = j / usual_band_height * usual_band_height;
            fill(matrix + j * row_length + band_top, 0, j - band_top);
        }
        for (size_t j = 0; j < n; ++j) {
            T* row = matrix + j * row_length;
            if constexpr (lanes > 1) {
                store(row + j / lanes * lanes, V{});
                store(row + row_length - lanes, V{});
            }
            if constexpr (lanes < panel_height) fill(row + j - j % panel_height, 0, j % panel_height);
        }
    }

    /// Whether there is room to `save` the matrix. It is kept where `inverse_trace` works.
    constexpr bool can_save() const noexcept { return lanes > 1 && row_length <= strip_width; }
    constexpr void save() noexcept { copy_rows(strip, matrix); }
    constexpr void restore() noexcept { copy_rows(matrix, strip); }

    /// Returns false if the matrix is not positive definite. `workers` offers `share`, as a `visitor` does.
    constexpr bool factor(const auto& workers) noexcept {
        bool is_definite = true;
        for (size_t band_top = 0; band_top < n && is_definite; band_top += band_height) {
            if (band_top > 0) subtract_earlier_bands(band_top, workers);
            const auto next_panel = [&]<size_t Height>(size_constant<Height>, size_t first) {
                is_definite = is_definite && factor_panel<Height>(band_top, band_top + first);
            };
            cover<panel_height>(smaller(band_height, n - band_top), next_panel);
        }
        return is_definite;
    }

    /// After `factor`: finds x by back substitution.
    constexpr void solve(T* x) const noexcept {
        cover<panel_height>(n, [&]<size_t Height>(size_constant<Height>, size_t solved) {
            solve_panel<Height>(n - solved - Height, x);
        });
    }

    /// After `factor`: the trace of A^-1, which is the sum of the squares in U^-T. That is found by forward
    /// substitution on a strip of the identity's columns at a time, so that it is never stored whole.
    constexpr double inverse_trace() noexcept {
        double trace = 0;
        for (size_t first = 0; first < n; first += strip_width) {
            // U^-T is lower triangular, so the strip's rows above `first` are zero and are left out.
            for (size_t j = first; j < n; ++j) {
                T* row = strip + (j - first) * strip_width;
                const T* column_of_u = matrix + first * row_length + j;
                for (size_t c = 0; c < strip_width; ++c) row[c] = first + c == j ? 1 : 0;
                subtract_combinations(1, column_of_u, strip, j - first, strip_width, strip_width, row);
                rescale<V>(row, reciprocals[j], strip_width);
                trace += dot<V>(row, row, strip_width);
            }
        }
        return trace;
    }

private:
    constexpr void copy_rows(T* to, const T* from) const noexcept {
        for (size_t k = 0; k < n * row_length; k += lanes) store(to + k, load<V>(from + k));
    }

    /// The columns are independent here, so the workers divide them.
    constexpr void subtract_earlier_bands(size_t top, const auto& workers) noexcept {
        const size_t height = smaller(band_height, n - top);
        const T* earlier = matrix + top;
        T* band = matrix + top * row_length + top;
        const auto subtract_columns = [&](size_t first, size_t end) {
            subtract_combinations(height, earlier, earlier + first, top, end - first, row_length, band + first);
        };
        workers.share(row_length - top, top * band_height, subtract_columns);
    }

    template <size_t Height>
    constexpr bool factor_panel(size_t band_top, size_t top) noexcept {
        const size_t stride = row_length;
        const size_t left = top / lanes * lanes;  // the start of the vector that holds the panel's first pivot
        const T* band = matrix + band_top * stride;
        T* panel = matrix + top * stride;
        if (top > band_top) {
            subtract_combinations(Height, band + top, band + left, top - band_top, stride - left, stride, panel + left);
        }

        // Each pivot waits for the one before. So they are found from the square alone, which stays in registers, and
        // no square root stands between one and the next.
        T square[Height][Height];
        T multipliers[Height][Height];  // [k][j] is how much of row k is taken from row j
        T scales[Height];
        NETBAKE_UNROLL
        for (size_t j = 0; j < Height; ++j) {
            NETBAKE_UNROLL
            for (size_t c = j; c < Height; ++c) {
                square[j][c] = panel[j * stride + top + c];
                NETBAKE_UNROLL
                for (size_t k = 0; k < j; ++k) square[j][c] -= multipliers[k][j] * square[k][c];
            }
            const T pivot = square[j][j];
            if (!(pivot > 0) || !is_finite(pivot)) return false;
            const T inverse = 1 / pivot;
            NETBAKE_UNROLL
            for (size_t c = j + 1; c < Height; ++c) multipliers[j][c] = square[j][c] * inverse;
            scales[j] = square_root(pivot) * inverse;
            reciprocals[top + j] = scales[j];
        }

        eliminate<Height>(multipliers, scales, panel + left, stride - left);
        return true;
    }

    /// Takes from each row of a panel its multiples of the rows above, and then scales it.
    template <size_t Height>
    NETBAKE_INLINE constexpr void eliminate(const T (&multipliers)[Height][Height], const T (&scales)[Height], T* panel,
                                            size_t width) const noexcept {
        const size_t stride = row_length;
        if constexpr (lanes == 1) {
            // Whole rows spend less of the constant-evaluation budget.
            for (size_t k = 0; k < Height; ++k) {
                T* row = panel + k * stride;
                for (size_t j = k + 1; j < Height; ++j)
                    add_scaled<V>(panel + j * stride, -multipliers[k][j], row, width);
                rescale<V>(row, scales[k], width);
            }
        } else {
            for (size_t c = 0; c < width; c += lanes) {
                V rows[Height];
                NETBAKE_UNROLL
                for (size_t j = 0; j < Height; ++j) {
                    rows[j] = load<V>(panel + j * stride + c);
                    NETBAKE_UNROLL
                    for (size_t k = 0; k < j; ++k) rows[j] -= multipliers[k][j] * rows[k];
                    store(panel + j * stride + c, rows[j] * scales[j]);
                }
            }
        }
    }

    /// Finds Height unknowns from `top` on, given all the later ones.
    template <size_t Height>
    NETBAKE_INLINE constexpr void solve_panel(size_t top, T* x) const noexcept {
        const T* panel = matrix + top * row_length;
        const size_t end = top + Height;
        T rests[Height];
        NETBAKE_UNROLL
        for (size_t j = 0; j < Height; ++j) rests[j] = panel[j * row_length + n];

        // The newest unknowns are taken one by one, because a vector of them would stall on their stores.
        size_t column = n;
        if constexpr (lanes > 1) {
            if (column >= end + panel_height + lanes) {
                V sums[Height]{};
                for (; column >= end + panel_height + lanes; column -= lanes) {
                    const V known = load<V>(x + column - lanes);
                    NETBAKE_UNROLL
                    for (size_t j = 0; j < Height; ++j) {
                        sums[j] += load<V>(panel + j * row_length + column - lanes) * known;
                    }
                }
                NETBAKE_UNROLL
                for (size_t j = 0; j < Height; ++j) rests[j] -= kernels::lane_sum(sums[j]);
            }
        }
        while (column-- > end) {
            NETBAKE_UNROLL
            for (size_t j = 0; j < Height; ++j) rests[j] -= panel[j * row_length + column] * x[column];
        }
        NETBAKE_UNROLL
        for (size_t solved = 0; solved < Height; ++solved) {
            const size_t k = Height - 1 - solved;
            const T unknown = rests[k] * reciprocals[top + k];
            x[top + k] = unknown;
            NETBAKE_UNROLL
            for (size_t j = 0; j < k; ++j) rests[j] -= panel[j * row_length + top + k] * unknown;
        }
    }

    /// For each j < height, out[j] -= the sum over k < count of factors[k][j] * rows[k]. `factors` is part of U. The
    /// rows of `rows` and `out` have `length` values, and start `stride` apart.
    constexpr void subtract_combinations(size_t height, const T* factors, const T* rows, size_t count, size_t length,
                                         size_t stride, T* out) const noexcept {
        const size_t factor_stride = row_length;
        if (std::is_constant_evaluated()) {
            for (size_t k = 0; k < count; ++k)
                for (size_t j = 0; j < height; ++j)
                    for (size_t c = 0; c < length; ++c)
                        out[j * stride + c] -= factors[k * factor_stride + j] * rows[k * stride + c];
            return;
        }
        const auto factor_of = [=](size_t j, size_t k) NETBAKE_INLINE { return factors[k * factor_stride + j]; };
        const auto subtract = [=](size_t j, size_t c, V sum) NETBAKE_INLINE {
            T* to = out + j * stride + c;
            store(to, load<V>(to) - sum);
        };
        combine_columns<V>(height, factor_of, rows, count, length, stride, subtract);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
