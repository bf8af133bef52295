#pragma once

#include "products.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Solves with a symmetric positive definite matrix A = U^T U, in place. Only the upper triangle counts. Column n
/// holds the right-hand side, so factoring also does the forward substitution.
template <class V, class T = lane<V>>
struct cholesky {
    static constexpr size_t lanes = lanes_in<V>, strip = 4 * lanes, band_height = 48;

    static constexpr size_t row_length_for(size_t n) noexcept { return kernels::round_up(n + 1, lanes); }
    static constexpr size_t scratch_size(size_t n) noexcept { return n * (row_length_for(n) + strip); }

    size_t n;
    T* matrix;
    size_t row_length = row_length_for(n);

    /// Clears what whole vectors and panels read beside the triangle.
    constexpr void clear_margins() noexcept {
        for (size_t j = 0; j < n; ++j) {
            for (size_t c = j / band_height * band_height; c < j; ++c) matrix[j * row_length + c] = 0;
            for (size_t c = n; c < row_length; ++c) matrix[j * row_length + c] = 0;
        }
    }

    /// Returns false if the matrix is not positive definite. The diagonal is left holding reciprocals.
    /// Bands of rows take the earlier bands' share together, so that those are read from memory once for many rows.
    constexpr bool factor(const auto& workers) noexcept {
        for (size_t top = 0, band = 0; top < n; top += 4) {
            const size_t height = kernels::smaller(4, n - top), left = top / lanes * lanes, step = row_length;
            T* panel = matrix + top * step;
            if (top == band + band_height) {
                band = top;
                workers.share(step - left, top * band_height, [&](size_t from, size_t to) {
                    subtract_combinations(kernels::smaller(band_height, n - top), matrix + top, matrix + left + from,
                                          top, to - from, step, panel + left + from);
                });
            }
            const T* above = matrix + band * step;
            subtract_combinations(height, above + top, above + left, top - band, step - left, step, panel + left);
            for (size_t j = top; j < top + height; ++j) {
                T* row = matrix + j * step;
                const T pivot = row[j];
                if (!(pivot > 0) || !is_finite(pivot)) return false;
                for (size_t below = j + 1; below < top + height; ++below) {
                    add_scaled<V>(matrix + below * step + left, -row[below] / pivot, row + left, step - left);
                }
                const T reciprocal = 1 / square_root(pivot);
                rescale<V>(row + left, reciprocal, step - left);
                row[j] = reciprocal;
            }
        }
        return true;
    }

    /// After `factor`.
    constexpr void solve(T* x) const noexcept {
        for (size_t j = n; j-- > 0;) x[j] = matrix[j * row_length + n];
        for (size_t j = n; j-- > 0;) {
            const T* row = matrix + j * row_length;
            // A vector of the newest unknowns would stall on their stores.
            const size_t older = kernels::smaller(j + 1 + lanes, n);
            T rest = x[j] - dot<V>(row + older, x + older, n - older);
            for (size_t k = older; --k > j;) rest -= row[k] * x[k];
            x[j] = rest * row[j];
        }
    }

    /// After `factor`: the trace of the inverse, which is the squared norm of U^-T. That is found strip by strip.
    constexpr double inverse_trace() noexcept {
        T* inverse = matrix + n * row_length;
        double trace = 0;
        for (size_t first = 0; first < n; first += strip) {
            for (size_t j = first; j < n; ++j) {
                T* row = inverse + (j - first) * strip;
                for (size_t c = 0; c < strip; ++c) row[c] = first + c == j ? 1 : 0;
                subtract_combinations(1, matrix + first * row_length + j, inverse, j - first, strip, strip, row);
                for (size_t c = 0; c < strip; ++c) row[c] *= matrix[j * row_length + j];
                trace += dot<V>(row, row, strip);
            }
        }
        return trace;
    }

private:
    /// out[j] -= the sum over k of factors[k][j] * rows[k], where `factors` is part of U.
    constexpr void subtract_combinations(size_t height, const T* factors, const T* rows, size_t count, size_t length,
                                         size_t stride, T* out) const noexcept {
        if (std::is_constant_evaluated()) {
            for (size_t k = 0; k < count; ++k, factors += row_length, rows += stride)
                for (size_t j = 0; j < height; ++j) add_scaled<T>(out + j * stride, -factors[j], rows, length);
            return;
        }
        combine_columns<V>(
            height, [factors, step = row_length](size_t j, size_t k) NETBAKE_INLINE { return factors[k * step + j]; },
            rows, count, length, stride,
            [=](size_t j, size_t c, V sum)
                NETBAKE_INLINE { store(out + j * stride + c, load<V>(out + j * stride + c) - sum); });
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
