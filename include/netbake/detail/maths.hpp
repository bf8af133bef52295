#pragma once

/// Small numerical helpers that also work in a constant evaluation.
///
/// Here and throughout training, V is a vector of numbers of type T. A plain number counts as a vector of one lane, and
/// is what a constant evaluation uses.
///
/// A compiler spends only so much on one constant: Clang counts statements, and GCC operations. Calls count too, which
/// is why training takes pointers instead of spans, and why even `copy` and `fill` are written out.

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "../kernels/bits.hpp"
#include "../kernels/functions/logarithm.hpp"
#include "../kernels/shuffle.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

using kernels::lane;
using kernels::lanes_in;
using kernels::larger;
using kernels::load;
using kernels::logarithm;
using kernels::round_up;
using kernels::size_constant;
using kernels::smaller;
using kernels::store;
using std::size_t;

/// The exponent field of a double. It is all ones in an infinity and in a NaN.
inline constexpr std::uint64_t double_exponent_mask = std::uint64_t{0x7FF} << 52;

/// Looks at the bits, because -ffast-math makes std::isfinite always true.
constexpr bool is_finite(double x) noexcept {
    return (NETBAKE_BIT_CAST(std::uint64_t, x) & double_exponent_mask) != double_exponent_mask;
}

/// std::sqrt, which is not constexpr in C++20. In a constant evaluation it uses Newton's method.
template <class T>
NETBAKE_INLINE constexpr T square_root(T x) noexcept {
    if (!std::is_constant_evaluated()) return std::sqrt(x);
    if (!(x > 0) || !is_finite(x)) return x;
    // Halving the bits halves the exponent, and also its bias of 1023, which is put back. That guess is within 7%,
    // and each step doubles the correct digits, so four steps fill a double.
    constexpr std::uint64_t half_of_bias = std::uint64_t{1023} << 51;
    auto root = std::bit_cast<double>(std::bit_cast<std::uint64_t>(double{x}) / 2 + half_of_bias);
    for (int step = 0; step < 4; ++step) root = (root + x / root) / 2;
    return static_cast<T>(root);
}

/// The sum of a[i] * b[i].
template <class V, class T>
NETBAKE_INLINE constexpr T dot(const T* a, const T* b, size_t count) noexcept {
    T sum = 0;
    size_t i = 0;
    if constexpr (lanes_in<V> > 1) {
        if (count >= lanes_in<V>) {
            V sums{};
            for (; i + lanes_in<V> <= count; i += lanes_in<V>) sums += load<V>(a + i) * load<V>(b + i);
            sum = kernels::lane_sum(sums);
        }
    }
    for (; i < count; ++i) sum += a[i] * b[i];
    return sum;
}

/// y += factor * x
template <class V, class T>
NETBAKE_INLINE constexpr void add_scaled(T* y, T factor, const T* x, size_t count) noexcept {
    size_t i = 0;
    if constexpr (lanes_in<V> > 1) {
        for (; i + lanes_in<V> <= count; i += lanes_in<V>) store(y + i, load<V>(y + i) + factor * load<V>(x + i));
    }
    for (; i < count; ++i) y[i] += factor * x[i];
}

/// y = a * b, value by value. `count` is a whole number of vectors.
template <class V, class T>
NETBAKE_INLINE constexpr void multiply(T* y, const T* a, const T* b, size_t count) noexcept {
    if constexpr (lanes_in<V> == 1) {
        for (size_t i = 0; i < count; ++i) y[i] = a[i] * b[i];
    } else {
        for (size_t i = 0; i < count; i += lanes_in<V>) store(y + i, load<V>(a + i) * load<V>(b + i));
    }
}

/// y *= factor. `count` is a whole number of vectors.
template <class V, class T>
NETBAKE_INLINE constexpr void rescale(T* y, T factor, size_t count) noexcept {
    if constexpr (lanes_in<V> == 1) {
        for (size_t i = 0; i < count; ++i) y[i] *= factor;
    } else {
        for (size_t i = 0; i < count; i += lanes_in<V>) store(y + i, load<V>(y + i) * factor);
    }
}

template <class T>
constexpr void copy(T* to, const T* from, size_t count) noexcept {
    for (size_t i = 0; i < count; ++i) to[i] = from[i];
}

template <class T>
constexpr void fill(T* to, std::type_identity_t<T> value, size_t count) noexcept {
    for (size_t i = 0; i < count; ++i) to[i] = value;
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
