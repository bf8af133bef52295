#ifndef NETBAKE_KERNELS_VECTOR_HPP
#define NETBAKE_KERNELS_VECTOR_HPP

/// Vectors of numbers, on which every kernel is built. A vector's numbers are its lanes.
///
/// The kernels are C++17, because the generator copies them into the headers that it writes. It takes all that stands
/// between the namespace lines of a file, and of each file that this one includes with quotes. So each file holds one
/// idea, and a model brings in only what it reaches. A file's opening comment is not copied.
///
/// An asm statement stands in a lambda wherever its function is constexpr, which is the only way that C++17 allows.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "target.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

using std::size_t;

template <size_t N>
using size_constant = std::integral_constant<size_t, N>;

constexpr size_t smaller(size_t a, size_t b) noexcept { return a < b ? a : b; }
constexpr size_t larger(size_t a, size_t b) noexcept { return a < b ? b : a; }
constexpr size_t divide_up(size_t count, size_t step) noexcept { return (count + step - 1) / step; }
constexpr size_t round_up(size_t count, size_t step) noexcept { return divide_up(count, step) * step; }

/// Like std::is_constant_evaluated, for C++17. A compiler that cannot tell gives false.
constexpr bool is_constant_evaluated() noexcept {
#if defined(__GNUC__) || defined(__clang__) || (defined(_MSC_VER) && _MSC_VER >= 1927)
    return __builtin_is_constant_evaluated();
#else
    return false;
#endif
}

template <class T>
inline constexpr size_t native_lanes = larger(NETBAKE_VECTOR_BYTES / sizeof(T), 1);

template <class T, size_t Lanes>
struct vector_of {
#if NETBAKE_VECTOR_BYTES
    using type [[gnu::vector_size(Lanes * sizeof(T))]] = T;
#endif
};
template <class T>
struct vector_of<T, 1> {
    using type = T;
};

/// A vector of one lane is a plain number, so each kernel is also its own scalar and constexpr version.
template <class T, size_t Lanes = native_lanes<T>>
using vec = typename vector_of<T, Lanes>::type;

template <class V, bool = std::is_arithmetic_v<V>>
struct lane_of {
    using type = V;
};
template <class V>
struct lane_of<V, false> {
    using type = std::remove_reference_t<decltype(std::declval<V&>()[0])>;
};

template <class V>
using lane = typename lane_of<V>::type;
template <class V>
inline constexpr size_t lanes_in = sizeof(V) / sizeof(lane<V>);  // NOLINT(bugprone-sizeof-expression)
template <class V>
using lane_numbers = std::make_index_sequence<lanes_in<V>>;

/// Subtracting a vector of zeros puts a number in every lane, and costs nothing.
template <class V>
NETBAKE_INLINE constexpr V splat(double value) noexcept {
    return static_cast<lane<V>>(value) - V{};
}

template <class V, class T>
NETBAKE_INLINE constexpr V load(const T* from) noexcept {
    if constexpr (std::is_same_v<V, T>) return *from;
    V value{};
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class V, class T>
NETBAKE_INLINE constexpr void store(T* to, V value) noexcept {
    if constexpr (std::is_same_v<V, T>) {
        *to = value;
    } else {
        std::memcpy(to, &value, sizeof value);
    }
}

/// Makes GCC hold a vector in a register, where it would load it again for each use or treat it as a constant.
template <bool Wanted = true, class V>
NETBAKE_INLINE constexpr V keep_in_register(V value) noexcept {
#if NETBAKE_VECTOR_BYTES && defined(__SSE2__) && !defined(__clang__)
    if constexpr (Wanted && lanes_in<V> > 1) [&]() NETBAKE_INLINE { __asm__("" : "+v"(value)); }();
#endif
    return value;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
