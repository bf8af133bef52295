#pragma once

#include "shuffle.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// A vector whose blocks are block(first), block(first + 1) and so on.
template <class V, class Block, size_t... K>
NETBAKE_INLINE inline V join_blocks(Block block, size_t first, std::index_sequence<K...>) noexcept {
    if constexpr (sizeof(V) == 16) {
        return block(first);
    } else {
        using half = vec<lane<V>, sizeof...(K) / 2>;
        const half halves[] = {join_blocks<half>(block, first, lane_numbers<half>{}),
                               join_blocks<half>(block, first + sizeof(half) / 16, lane_numbers<half>{})};
#if defined(__clang__) || __GNUC__ >= 12
        return __builtin_shufflevector(halves[0], halves[1], K...);
#else
        return load<V>(halves);
#endif
    }
}

/// Within each block, interleaves the first and the second half of the values in Width vectors. Doing so
/// log2(block_lanes) times turns rows of Width values into Width columns.
template <size_t Width, class V, size_t... K>
NETBAKE_INLINE inline V riffle(const V (&from)[Width], size_t k, std::index_sequence<K...>) noexcept {
    constexpr size_t lanes = sizeof...(K), side = block_lanes<V>, half = side / 2, odd = Width % 2 * half;
    const V a = from[k / 2], b = from[(k + Width) / 2];
    return k % 2 == 0 ? shuffle<(K - K % side + K % side / 2 + K % 2 * (lanes + odd))...>(a, b)
                      : shuffle<(K - K % side + K % side / 2 + half + K % 2 * (lanes - odd))...>(a, b);
}

/// Undoes `riffle`: the values at even places, then those at odd places.
template <size_t Width, class V, size_t... K>
NETBAKE_INLINE inline V unriffle(const V (&from)[Width], size_t k, std::index_sequence<K...>) noexcept {
    constexpr size_t lanes = sizeof...(K), side = block_lanes<V>;
    const V a = from[2 * k % Width], b = from[(2 * k + 1) % Width];
    return 2 * k + 1 < Width    ? shuffle<(K - K % side + 2 * K % side + 2 * (K % side) / side * lanes)...>(a, b)
           : 2 * k + 1 == Width ? shuffle<(K - K % side + 2 * K % side + 2 * (K % side) / side * (lanes + 1))...>(a, b)
                                : shuffle<(K - K % side + 2 * K % side + 2 * (K % side) / side * lanes + 1)...>(a, b);
}

template <bool ToColumns, size_t Width, class V>
NETBAKE_INLINE inline void transpose_blocks(V (&values)[Width]) noexcept {
    NETBAKE_UNROLL
    for (size_t done = 1; done < block_lanes<V>; done *= 2) {
        V next[Width];
        NETBAKE_UNROLL
        for (size_t k = 0; k < Width; ++k) {
            next[k] = ToColumns ? riffle(values, k, lane_numbers<V>{}) : unriffle(values, k, lane_numbers<V>{});
        }
        NETBAKE_UNROLL
        for (size_t k = 0; k < Width; ++k) values[k] = next[k];
    }
}

/// Stores Width columns. piece(k, block) gives the k-th 16 bytes of the rows that belong to a block.
template <class V, size_t Width, class Piece, class T>
NETBAKE_INLINE inline void pieces_to_columns(Piece piece, T* columns, size_t stride) noexcept {
    V values[Width];
    NETBAKE_UNROLL
    for (size_t k = 0; k < Width; ++k) {
        values[k] = join_blocks<V>([&](size_t block) NETBAKE_INLINE { return piece(k, block); }, 0, lane_numbers<V>{});
    }
    transpose_blocks<true>(values);
    NETBAKE_UNROLL
    for (size_t k = 0; k < Width; ++k) store(columns + k * stride, values[k]);
}

/// Turns as many rows as a vector has lanes into columns, a block's width at a time. The last may overlap.
template <size_t Width, class T>
NETBAKE_INLINE inline void rows_to_columns(const T* rows, T* columns, size_t stride) noexcept {
    constexpr size_t side = block_lanes<vec<T>>, count = smaller(Width, side);
    if constexpr (Width == 1) {
        store(columns, load<vec<T>>(rows));
    } else {
        for (size_t next = 0; next < Width; next += side) {
            const size_t i = smaller(next, Width - count);
            const auto piece = [=](size_t k, size_t block) NETBAKE_INLINE {
                return load<vec<T, side>>(rows + block * side * Width + k * larger(Width, side) + i);
            };
            pieces_to_columns<vec<T>, count>(piece, columns + i * stride, stride);
        }
    }
}

template <size_t Width, class T>
NETBAKE_INLINE inline void columns_to_rows(const T* columns, size_t stride, T* rows) noexcept {
    constexpr size_t side = block_lanes<vec<T>>, count = smaller(Width, side);
    if constexpr (Width == 1) {
        store(rows, load<vec<T>>(columns));
    } else {
        for (size_t next = 0; next < Width; next += side) {
            const size_t i = smaller(next, Width - count);
            vec<T> values[count];
            NETBAKE_UNROLL
            for (size_t k = 0; k < count; ++k) values[k] = load<vec<T>>(columns + (i + k) * stride);
            transpose_blocks<false>(values);
            NETBAKE_UNROLL
            for (size_t k = 0; k < count * native_lanes<T> / side; ++k) {
                const vec<T> value = values[k % count];
                std::memcpy(rows + k / count * side * Width + k % count * larger(Width, side) + i,
                            reinterpret_cast<const char*>(&value) + k / count * 16, 16);
            }
        }
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
