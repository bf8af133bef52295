#ifndef NETBAKE_KERNELS_COLUMNS_PASS_HPP
#define NETBAKE_KERNELS_COLUMNS_PASS_HPP

/// The Pass by columns, in which each vector holds one value of many rows. No lane is idle, however narrow the layers,
/// but the inputs and the outputs must be transposed. rows/pass.hpp has the contract of a Pass.
///
/// A Buffer holds one tile after another. A tile holds one column after another, each with a value for all its rows.

#include "../registers.hpp"
#include "../rows/batch.hpp"
#include "transpose.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class T, size_t Width>
struct column_view {
    static constexpr size_t width = Width;
    const T* data;
};

/// Runs a network's steps on tiles whose columns have Vectors vectors.
template <class T, size_t Vectors, size_t MostTiles = 1>
struct column_pass {
    using number = T;
    using vector = vec<T>;
    static constexpr size_t vectors = Vectors;
    static constexpr size_t height = Vectors * native_lanes<T>;
    static constexpr size_t most_tiles = MostTiles;

    template <size_t Width, class Number = T>
    struct buffer {
        alignas(vector) Number data[Width * height * MostTiles];
    };

    size_t tiles = MostTiles;
    constexpr size_t rows() const noexcept { return MostTiles == 1 ? height : height * tiles; }

    /// Where the first of Width columns has row r.
    template <size_t Width>
    static constexpr size_t place(size_t r) noexcept {
        return r / height * height * Width + r % height;
    }
};

template <size_t Width, class T, size_t Vectors, size_t MostTiles, class Buffer>
NETBAKE_INLINE inline column_view<T, Width> read_inputs(column_pass<T, Vectors, MostTiles> pass, const T* x,
                                                        Buffer& out) noexcept {
    for (size_t r = 0; r < pass.rows(); r += native_lanes<T>) {
        rows_to_columns<Width>(x + r * Width, out.data + pass.template place<Width>(r), pass.height);
    }
    return {out.data};
}

/// A pass by rows reads the caller's own array.
template <size_t Width, class Pass, class T, class Buffer>
NETBAKE_INLINE constexpr row_view<T, Width> read_inputs(Pass /*pass*/, const T* x, Buffer& /*out*/) noexcept {
    return {x};
}

template <class Pass, class T, size_t Width>
NETBAKE_INLINE inline void write_outputs(Pass pass, column_view<T, Width> in, T* y) noexcept {
    for (size_t r = 0; r < pass.rows(); r += native_lanes<T>) {
        columns_to_rows<Width>(in.data + Pass::template place<Width>(r), Pass::height, y + r * Width);
    }
}

/// The vectors in a column of a tall tile. They leave registers for the sums of six neurons.
constexpr size_t tall_column_vectors(size_t registers) noexcept { return registers / 8; }

/// Several tiles in a block keep a small network's short steps from waiting for each other. A block stays within
/// 16 KiB, half of a first-level cache. More than eight tiles gain nothing.
constexpr size_t column_tiles_in_block(size_t row_bytes, size_t height) noexcept {
    return larger(smaller(16384 / (row_bytes * height), 8), 1);
}

/// Runs blocks of tall tiles, then tiles of one vector, then the last rows one at a time.
template <class Network, class S, class T = typename Network::number>
inline void run_by_columns(const Network& network, const S* x, S* y, size_t rows) noexcept {
    if constexpr (has_tall_tiles) {
        constexpr size_t vectors = tall_column_vectors(register_count);
        constexpr size_t tiles = column_tiles_in_block(Network::row_bytes, vectors * native_lanes<T>);
        run_tiles<column_pass<T, vectors, tiles>>(network, x, y, rows);
    }
    if constexpr (has_short_tiles) run_tiles<column_pass<T, 1>>(network, x, y, rows);
    run_each_row(network, x, y, rows);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
