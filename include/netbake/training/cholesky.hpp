#pragma once

/// Solves A x = b for a symmetric positive definite A, by the Cholesky factorisation A = U^T U, in place.
///
/// The matrix is row-major, and only its upper triangle counts. Column n holds b, so factoring also does the forward
/// substitution. Row j of U is row j of A, less the sum over k < j of U[k][j] * (row k of U), divided by the square
/// root of its diagonal entry. That sum is taken in three parts, from the cheapest to the dearest for each term:
///
/// - from the earlier bands, for a whole band of rows at once, so that they are read from memory once for many rows;
/// - from the earlier panels of the same band, for a whole panel of rows at once, in registers;
/// - from the earlier rows of the same panel, one by one.

#include <type_traits>

#include "products.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The caller sets `n` and `matrix`, which points to `scratch_size(n)` numbers.
template <class V, class T = lane<V>>
struct cholesky {
    static constexpr size_t lanes = lanes_in<V>;
    static constexpr size_t panel_height = 4;                 ///< that of a tile of `combine_columns`
    static constexpr size_t band_height = 12 * panel_height;  ///< whole panels, and whole vectors of any width
    static constexpr size_t strip_width = 4 * lanes;          ///< the columns that `inverse_trace` solves at once

    static constexpr size_t row_length_for(size_t n) noexcept { return round_up(n + 1, lanes); }
    static constexpr size_t scratch_size(size_t n) noexcept { return n * (row_length_for(n) + strip_width); }

    size_t n;
    T* matrix;
    size_t row_length = row_length_for(n);

    /// Clears what whole vectors and bands read beside the triangle. Call it after filling in A, and before b.
    constexpr void clear_margins() noexcept {
        for (size_t j = 0; j < n; ++j) {
            T* row = matrix + j * row_length;
            const size_t band_top = j / band_height * band_height;
            for (size_t c = band_top; c < j; ++c) row[c] = 0;
            for (size_t c = n; c < row_length; ++c) row[c] = 0;
        }
    }

    /// Returns false if the matrix is not positive definite. The diagonal is left holding the reciprocals of U's.
    /// `workers` offers `share`, as a `visitor` does.
    constexpr bool factor(const auto& workers) noexcept {
        for (size_t band_top = 0; band_top < n; band_top += band_height) {
            if (band_top > 0) subtract_earlier_bands(band_top, workers);
            const size_t band_end = smaller(band_top + band_height, n);
            for (size_t top = band_top; top < band_end; top += panel_height) {
                if (!factor_panel(band_top, top)) return false;
            }
        }
        return true;
    }

    /// After `factor`: finds x by back substitution.
    constexpr void solve(T* x) const noexcept {
        for (size_t j = 0; j < n; ++j) x[j] = matrix[j * row_length + n];
        for (size_t j = n; j-- > 0;) {
            const T* row = matrix + j * row_length;
            // The newest unknowns are taken one by one, because a vector of them would stall on their stores.
            const size_t older = smaller(j + 1 + lanes, n);
            T rest = x[j] - dot<V>(row + older, x + older, n - older);
            for (size_t k = older - 1; k > j; --k) rest -= row[k] * x[k];
            x[j] = rest * row[j];
        }
    }

    /// After `factor`: the trace of A^-1, which is the sum of the squares in U^-T. That is found by forward
    /// substitution on a strip of the identity's columns at a time, so that it is never stored whole.
    constexpr double inverse_trace() noexcept {
        T* strip = matrix + n * row_length;
        double trace = 0;
        for (size_t first = 0; first < n; first += strip_width) {
            // U^-T is lower triangular, so the strip's rows above `first` are zero and are left out.
            for (size_t j = first; j < n; ++j) {
                T* row = strip + (j - first) * strip_width;
                const T* column_of_u = matrix + first * row_length + j;
                const T reciprocal = matrix[j * row_length + j];
                for (size_t c = 0; c < strip_width; ++c) row[c] = first + c == j ? 1 : 0;
                subtract_combinations(1, column_of_u, strip, j - first, strip_width, strip_width, row);
                rescale<V>(row, reciprocal, strip_width);
                trace += dot<V>(row, row, strip_width);
            }
        }
        return trace;
    }

private:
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

    constexpr bool factor_panel(size_t band_top, size_t top) noexcept {
        const size_t end = smaller(top + panel_height, n);
        const size_t left = top / lanes * lanes;  // the start of the vector that holds the panel's first pivot
        const size_t width = row_length - left;
        const T* band = matrix + band_top * row_length;
        T* panel = matrix + top * row_length;
        subtract_combinations(end - top, band + top, band + left, top - band_top, width, row_length, panel + left);

        for (size_t j = top; j < end; ++j) {
            T* row = matrix + j * row_length;
            const T pivot = row[j];
            if (!(pivot > 0) || !is_finite(pivot)) return false;
            for (size_t below = j + 1; below < end; ++below) {
                add_scaled<V>(matrix + below * row_length + left, -row[below] / pivot, row + left, width);
            }
            const T reciprocal = 1 / square_root(pivot);
            rescale<V>(row + left, reciprocal, width);
            row[j] = reciprocal;
        }
        return true;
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
