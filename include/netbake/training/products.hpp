#pragma once

/// The two matrix products that batch training is made of. Their operands are columns of `length` values, `stride`
/// apart, where `length` is a whole number of vectors.

#include "../detail/maths.hpp"
#include "../kernels/columns/add_column.hpp"
#include "../kernels/groups.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Calls f(size, first) on tiles that cover `count` items: of Size, then of the powers of two below it.
template <size_t Size, class F>
NETBAKE_INLINE constexpr void cover(size_t count, F f, size_t first = 0) noexcept {
    for (; first + Size <= count; first += Size) f(kernels::size_constant<Size>{}, first);
    if constexpr (Size > 1) cover<(Size == 6 ? 4 : Size / 2)>(count, f, first);
}

/// For each n < outputs and each vector r of a column, calls finish(n, r, sum over i of weight(n, i) * in[i][r]).
template <class V, class Weight, class T, class Finish>
constexpr void combine_columns(size_t outputs, Weight weight, const T* in, size_t columns, size_t length, size_t stride,
                               Finish finish) noexcept {
    constexpr size_t lanes = lanes_in<V>, most_vectors = lanes == 1 ? 4 : kernels::register_count / 8;
    cover<most_vectors>(length / lanes, [&]<size_t Vectors>(kernels::size_constant<Vectors>, size_t v) NETBAKE_INLINE {
        cover<4>(outputs, [&]<size_t Height>(kernels::size_constant<Height>, size_t top) NETBAKE_INLINE {
            V sums[Height][Vectors]{};
            for (size_t i = 0; i < columns; ++i) {
                const auto tile_weight = [&](size_t n) NETBAKE_INLINE { return weight(top + n, i); };
                kernels::add_column(sums, tile_weight, in + i * stride + v * lanes);
            }
            NETBAKE_UNROLL
            for (size_t k = 0; k < Height * Vectors; ++k)
                finish(top + k / Vectors, (v + k % Vectors) * lanes, sums[k / Vectors][k % Vectors]);
        });
    });
}

/// The sums of neighbouring blocks: those of a, then those of b.
template <class V, size_t... K>
NETBAKE_INLINE constexpr V block_sums(V a, V b, std::index_sequence<K...>) noexcept {
    constexpr size_t block = kernels::block_lanes<V>;
    if constexpr (block == sizeof...(K)) {
        return a + b;
    } else {
        return kernels::shuffle<2 * K - K % block...>(a, b) + kernels::shuffle<2 * K - K % block + block...>(a, b);
    }
}

/// Lane k of the result is the sum of all the lanes of vector first + k.
template <class V, size_t Vectors>
NETBAKE_INLINE constexpr V lane_totals(const V (&values)[Vectors], size_t first) noexcept {
    constexpr size_t block = kernels::block_lanes<V>, blocks = lanes_in<V> / block;
    V parts[blocks]{};
    NETBAKE_UNROLL
    for (size_t b = 0; b < blocks; ++b) {
        if (first + b * block < Vectors) parts[b] = kernels::group_sums<block, block>(values, first + b * block);
    }
    NETBAKE_UNROLL
    for (size_t left = blocks / 2; left > 0; left /= 2) {
        NETBAKE_UNROLL
        for (size_t b = 0; b < left; ++b)
            parts[b] = block_sums(parts[2 * b], parts[2 * b + 1], kernels::lane_numbers<V>{});
    }
    return parts[0];
}

/// out[a][b] += the dot product of left column a and right column b, for a tile of each.
template <class V, size_t Height, size_t Width, class T>
NETBAKE_INLINE constexpr void add_dots_tile(T* out, size_t out_stride, const T* left, const T* right, size_t length,
                                            size_t stride) noexcept {
    constexpr size_t lanes = lanes_in<V>, count = Height * Width;
    V sums[count]{};
    for (size_t r = 0; r < length; r += lanes) {
        V across[Width], down{};
        NETBAKE_UNROLL
        for (size_t k = 0; k < count; ++k) {
            if (k < Width) across[k] = kernels::keep_in_register<(Height > 1)>(load<V>(right + k * stride + r));
            if (k % Width == 0) down = kernels::keep_in_register<(Width > 1)>(load<V>(left + k / Width * stride + r));
            sums[k] = kernels::plain_product::multiply_add<(count > 8)>(down, across[k % Width], sums[k]);
        }
    }
    T totals[kernels::round_up(count, lanes)];
    NETBAKE_UNROLL
    for (size_t k = 0; k < count; k += lanes) store(totals + k, lane_totals(sums, k));
    using Line = kernels::vec<T, (Width * sizeof(T) >= 16 ? kernels::smaller(Width, lanes) : 1)>;
    NETBAKE_UNROLL
    for (size_t k = 0; k < count; k += lanes_in<Line>) {
        T* to = out + k / Width * out_stride + k % Width;
        store(to, load<Line>(to) + load<Line>(totals + k));
    }
}

/// out[a][b] += the dot product of left column a and right column b.
template <class V, class T>
constexpr void add_dots(T* out, size_t out_stride, const T* left, size_t left_count, const T* right, size_t right_count,
                        size_t length, size_t stride) noexcept {
    if (std::is_constant_evaluated()) {
        for (size_t k = 0; k < left_count * right_count * length; ++k)
            out[k / length / right_count * out_stride + k / length % right_count] +=
                left[k / length / right_count * stride + k % length] *
                right[k / length % right_count * stride + k % length];
        return;
    }
    constexpr bool has_32 = kernels::register_count == 32;
    cover<has_32 ? 6 : 4>(left_count, [&]<size_t Height>(kernels::size_constant<Height>, size_t a) NETBAKE_INLINE {
        cover<(Height == 1            ? 8
               : has_32 || Height < 4 ? 4
                                      : 2)>(
            right_count, [&]<size_t Width>(kernels::size_constant<Width>, size_t b) NETBAKE_INLINE {
                add_dots_tile<V, Height, Width>(out + a * out_stride + b, out_stride, left + a * stride,
                                                right + b * stride, length, stride);
            });
    });
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
