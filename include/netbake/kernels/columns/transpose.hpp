#ifndef NETBAKE_KERNELS_COLUMNS_TRANSPOSE_HPP
#define NETBAKE_KERNELS_COLUMNS_TRANSPOSE_HPP

/// Turns rows into columns and back, a block of 16 bytes at a time.
///
/// Each block of a vector takes its own rows, as many as it has lanes, so no shuffle crosses between blocks. Within a
/// block the method is the perfect shuffle of a pack of cards: interleave the two halves of all the values. Doing so
/// log2(lanes) times turns rows of any width into columns.

#include "../groups.hpp"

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
#if NETBAKE_VECTOR_BYTES && (defined(__clang__) || __GNUC__ >= 12)
        return __builtin_shufflevector(halves[0], halves[1], K...);
#else
        return load<V>(halves);
#endif
    }
}

/// For lane k of two interleaved vectors, its lane among theirs. In each block, each is read from its own start.
constexpr size_t interleaved_lane(size_t k, size_t block, size_t lanes, size_t first_start,
                                  size_t second_start) noexcept {
    const size_t place = (k - k % block) + k % block / 2;
    return k % 2 == 0 ? place + first_start : lanes + place + second_start;
}

/// Vector k of the perfect shuffle of Width vectors. If Width is odd, their second half starts in mid-block.
template <size_t Width, class V, size_t... K>
NETBAKE_INLINE inline V interleave(const V (&from)[Width], size_t k, std::index_sequence<K...>) noexcept {
    constexpr size_t block = block_lanes<V>;
    constexpr size_t middle = block / 2;
    constexpr size_t second_half = Width % 2 * middle;
    const V a = from[k / 2];
    const V b = from[(k + Width) / 2];
    if (k % 2 == 0) return shuffle<interleaved_lane(K, block, lanes_in<V>, 0, second_half)...>(a, b);
    return shuffle<interleaved_lane(K, block, lanes_in<V>, middle, middle - second_half)...>(a, b);
}

/// Undoes `interleave`: the values at even places, then those at odd places.
template <size_t Width, class V, size_t... K>
NETBAKE_INLINE inline V deinterleave(const V (&from)[Width], size_t k, std::index_sequence<K...>) noexcept {
    constexpr size_t block = block_lanes<V>;
    const V a = from[2 * k % Width];
    const V b = from[(2 * k + 1) % Width];
    if (2 * k + 1 < Width) return shuffle<pair_start(K, block, lanes_in<V>)...>(a, b);
    if (2 * k + 1 > Width) return shuffle<(pair_start(K, block, lanes_in<V>) + 1)...>(a, b);
    return shuffle<pair_start(K, block, lanes_in<V> + 1)...>(a, b);  // the last even places, and the first odd ones
}

template <bool ToColumns, size_t Width, class V>
NETBAKE_INLINE inline void transpose_blocks(V (&values)[Width]) noexcept {
    NETBAKE_UNROLL
    for (size_t done = 1; done < block_lanes<V>; done *= 2) {
        V next[Width];
        NETBAKE_UNROLL
        for (size_t k = 0; k < Width; ++k) {
            next[k] = ToColumns ? interleave(values, k, lane_numbers<V>{}) : deinterleave(values, k, lane_numbers<V>{});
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

/// Where piece k of a block starts, among rows of Width values. Rows that are narrower than a block share pieces.
template <size_t Width, size_t Side>
constexpr size_t piece_start(size_t k, size_t block) noexcept {
    return block * Side * Width + k * larger(Width, Side);
}

/// Turns as many rows as a vector has lanes into columns, a block's width at a time. The last columns may overlap.
template <size_t Width, class T>
NETBAKE_INLINE inline void rows_to_columns(const T* rows, T* columns, size_t stride) noexcept {
    constexpr size_t side = block_lanes<vec<T>>;
    constexpr size_t count = smaller(Width, side);
    if constexpr (Width == 1) {
        store(columns, load<vec<T>>(rows));
    } else {
        for (size_t next = 0; next < Width; next += side) {
            const size_t first = smaller(next, Width - count);
            const auto piece = [=](size_t k, size_t block) NETBAKE_INLINE {
                return load<vec<T, side>>(rows + piece_start<Width, side>(k, block) + first);
            };
            pieces_to_columns<vec<T>, count>(piece, columns + first * stride, stride);
        }
    }
}

template <size_t Width, class T>
NETBAKE_INLINE inline void columns_to_rows(const T* columns, size_t stride, T* rows) noexcept {
    constexpr size_t side = block_lanes<vec<T>>;
    constexpr size_t count = smaller(Width, side);
    if constexpr (Width == 1) {
        store(rows, load<vec<T>>(columns));
    } else {
        for (size_t next = 0; next < Width; next += side) {
            const size_t first = smaller(next, Width - count);
            vec<T> values[count];
            NETBAKE_UNROLL
            for (size_t k = 0; k < count; ++k) values[k] = load<vec<T>>(columns + (first + k) * stride);
            transpose_blocks<false>(values);
            NETBAKE_UNROLL
            for (size_t piece = 0; piece < count * native_lanes<T> / side; ++piece) {
                const size_t block = piece / count;
                const vec<T> value = values[piece % count];
                T* const to = rows + piece_start<Width, side>(piece % count, block) + first;
                std::memcpy(to, reinterpret_cast<const char*>(&value) + block * 16, 16);
            }
        }
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
