#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "../kernels/functions/logarithm.hpp"
#include "../kernels/shuffle.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

using kernels::lane;
using kernels::lanes_in;
using kernels::load;
using kernels::logarithm;
using kernels::store;
using std::size_t;

/// Looks at the bits, so that it also works under -ffast-math.
constexpr bool is_finite(double x) noexcept { return (std::bit_cast<std::uint64_t>(x) << 1 >> 53) != 0x7FF; }

template <class T>
NETBAKE_INLINE constexpr T square_root(T x) noexcept {
    if (!std::is_constant_evaluated()) return std::sqrt(x);
    if (!(x > 0) || !is_finite(x)) return x;
    // Halving the exponent is within 6%, and each Newton step doubles the digits.
    auto root = std::bit_cast<double>(std::bit_cast<std::uint64_t>(double{x}) / 2 + (std::uint64_t{1023} << 51));
    for (int step = 0; step < 4; ++step) root = (root + x / root) / 2;
    return static_cast<T>(root);
}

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

/// y = a * b, over whole vectors. Plain numbers skip load and store, which spend the constant-evaluation budget.
template <class V, class T>
NETBAKE_INLINE constexpr void multiply(T* y, const T* a, const T* b, size_t count) noexcept {
    if constexpr (lanes_in<V> == 1)
        for (size_t i = 0; i < count; ++i) y[i] = a[i] * b[i];
    else
        for (size_t i = 0; i < count; i += lanes_in<V>) store(y + i, load<V>(a + i) * load<V>(b + i));
}

/// y *= factor, likewise.
template <class V, class T>
NETBAKE_INLINE constexpr void rescale(T* y, T factor, size_t count) noexcept {
    if constexpr (lanes_in<V> == 1)
        for (size_t i = 0; i < count; ++i) y[i] *= factor;
    else
        for (size_t i = 0; i < count; i += lanes_in<V>) store(y + i, load<V>(y + i) * factor);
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
