#pragma once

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

#if NETBAKE_VECTOR_BYTES == 64 || defined(__aarch64__)
inline constexpr size_t register_count = 32;
#else
inline constexpr size_t register_count = 16;
#endif

#if defined(__SSE2__) && !defined(__FMA__)
inline constexpr bool fuses_multiply_add = false;
#else
inline constexpr bool fuses_multiply_add = true;
#endif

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

/// Shuffles are cheap within blocks of 16 bytes, and dear between them.
template <class V>
inline constexpr size_t block_lanes = smaller(16 / sizeof(lane<V>), lanes_in<V>);

template <class V>
NETBAKE_INLINE constexpr V splat(double value) noexcept {
    return static_cast<lane<V>>(value) - V{};
}

template <class V, class T>
NETBAKE_INLINE constexpr V load(const T* from) noexcept {
    if constexpr (std::is_same_v<V, T>) {
        return *from;
    } else {
        V value{};
        std::memcpy(&value, from, sizeof value);
        return value;
    }
}

template <class V, class T>
NETBAKE_INLINE constexpr void store(T* to, V value) noexcept {
    if constexpr (std::is_same_v<V, T>) {
        *to = value;
    } else {
        std::memcpy(to, &value, sizeof value);
    }
}

/// For a value that is used several times, which GCC would otherwise load again for each.
template <bool Wanted, class V>
NETBAKE_INLINE constexpr V keep_in_register(V value) noexcept {
#if defined(__SSE2__) && !defined(__clang__)
    if constexpr (Wanted && lanes_in<V> > 1) [&]() NETBAKE_INLINE { __asm__("" : "+v"(value)); }();
#endif
    return value;
}

/// For an index whose values the compiler would otherwise read before a loop, into registers that its sums need.
template <bool InLoop>
NETBAKE_INLINE constexpr size_t opaque_index(size_t index) noexcept {
#if NETBAKE_VECTOR_BYTES
    if constexpr (InLoop) [&]() NETBAKE_INLINE { __asm__ volatile("" : "+r"(index)); }();
#endif
    return index;
}

/// Converts each lane.
template <class To, class From>
NETBAKE_INLINE constexpr To convert_lanes(From from) noexcept {
#if NETBAKE_VECTOR_BYTES
    if constexpr (lanes_in<To> > 1) return __builtin_convertvector(from, To);
#endif
    if constexpr (lanes_in<To> == 1) return static_cast<To>(from);
}

struct plain_product {
    /// In a tile that fills the registers, GCC would move the sums from one to another, and run out.
    template <bool InLargeTile, class V>
    NETBAKE_INLINE static constexpr V multiply_add(V weight, V input, V sum) noexcept {
#if defined(__FMA__) && !defined(__clang__)
        if constexpr (InLargeTile && lanes_in<V> > 1) {
            return [&]() NETBAKE_INLINE {
                if constexpr (sizeof(lane<V>) == 4) {
                    __asm__("vfmadd231ps {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(input), "v"(weight));
                } else {
                    __asm__("vfmadd231pd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(input), "v"(weight));
                }
                return sum;
            }();
        }
#endif
        return weight * input + sum;
    }
};

/// Calls f(size, first) on tiles that cover `count` items. Each size is a compile-time constant. A rest of up to Slack
/// items joins the last tile.
template <size_t Size, size_t Slack = 0, size_t Count, class F>
NETBAKE_INLINE constexpr void for_each_tile(size_constant<Count>, F f) noexcept {
    constexpr bool joins = Count > Size && Count % Size != 0 && Count % Size <= Slack;
    constexpr size_t whole = (Count / Size - (joins ? 1 : 0)) * Size;
    if constexpr (whole != 0) {
        for (size_t first = 0; first < whole; first += Size) f(size_constant<Size>{}, first);
    }
    if constexpr (whole != Count) f(size_constant<Count - whole>{}, whole);
}

/// Calls f(k) for each k below Count, unrolled by Size.
template <size_t Size, size_t Count, class F>
NETBAKE_INLINE constexpr void for_each_item(size_constant<Count> count, F f) noexcept {
    for_each_tile<Size>(count, [&](auto some, size_t first) NETBAKE_INLINE {
        NETBAKE_UNROLL
        for (size_t k = 0; k < decltype(some)::value; ++k) f(first + k);
    });
}

/// Calls f(vector, first) on exactly Count values: whole vectors, then narrower ones, then single values.
template <class T, size_t Lanes, size_t Count, size_t First = 0, class F>
NETBAKE_INLINE constexpr void for_each_piece(F f) noexcept {
    constexpr size_t pieces = (Count - First) / Lanes, end = First + pieces * Lanes;
    if constexpr (pieces > 4) {
        for (size_t first = First; first < end; first += Lanes) f(vec<T, Lanes>{}, first);
    } else if constexpr (pieces > 0) {
        NETBAKE_UNROLL
        for (size_t first = First; first < end; first += Lanes) f(vec<T, Lanes>{}, first);
    }
    if constexpr (end != Count) for_each_piece<T, (Lanes * sizeof(T) > 16 ? Lanes / 2 : 1), Count, end>(f);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
