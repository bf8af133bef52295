#ifndef NETBAKE_KERNELS_TANGENTS_BLOCKS_HPP
#define NETBAKE_KERNELS_TANGENTS_BLOCKS_HPP

/// The Jacobian, by forward differentiation. A tangent is a row of derivatives by one input. After the values of one
/// row have been computed, the tangents go through their own steps in blocks, as the rows of a pass.

#include "../columns/transpose.hpp"
#include "../rows/read.hpp"
#include "../stack_limit.hpp"
#include "../tiles.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// How the tangents of all the inputs are cut into blocks of tiles.
struct tangent_tiling {
    size_t height;
    size_t tiles;
};

/// A block has as many rows as the stack allows, up to 64, and all blocks have the same. A few inputs make one tile,
/// and more go in tiles of four. Without vectors the stack is scarce and tiles gain nothing, so a block is one row.
constexpr tangent_tiling tile_tangents(size_t inputs, size_t value_bytes, size_t row_bytes, bool has_vectors) noexcept {
    if (!has_vectors) return {1, 1};
    const size_t free_bytes = most_block_bytes - smaller(value_bytes, most_block_bytes);
    const size_t room = larger(free_bytes / larger(row_bytes, 1), 1);
    const size_t height = smaller(inputs <= 8 ? inputs : 4, room);
    const size_t most_rows = smaller(smaller(inputs, room), 64) / height * height;
    const size_t blocks = divide_up(inputs, most_rows);
    return {height, divide_up(inputs, blocks * height)};
}

/// The tangents of the inputs themselves: row r is 1 at first + r, and 0 elsewhere. They take no buffer.
template <size_t Width>
struct unit_rows {
    static constexpr size_t width = Width;
    static constexpr bool is_padded = true;
    size_t first;
};

/// A 1 with a whole vector of zeros on either side. As a local constant, GCC would build it on the stack for each use.
template <class T>
inline constexpr T one_among_zeros[32]{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};

template <class V, size_t Width, class Index>
NETBAKE_INLINE constexpr V read_at(unit_rows<Width> in, size_t r, Index i) noexcept {
    // A vector has at most 16 lanes. If the 1 lies before i, the distance wraps around and the vector is zeros too.
    return load<V>(one_among_zeros<lane<V>> + 16 - smaller(in.first + r - i, 16));
}

/// Calls f(pass, units) for each block of tangents. The last block may overlap the one before. The values' buffers
/// take ValueBytes, and the tangents' take RowBytes for each row.
template <size_t Inputs, size_t ValueBytes, size_t RowBytes, class T, size_t Lanes, bool AtCompileTime, class F>
NETBAKE_INLINE constexpr void for_each_tangent_block(row_pass<T, Lanes, 1, 1, AtCompileTime>, F f) noexcept {
    constexpr tangent_tiling tiling = tile_tangents(Inputs, ValueBytes, RowBytes, Lanes > 1);
    constexpr size_t rows = tiling.height * tiling.tiles;
    for (size_t next = 0; next < Inputs; next += rows) {
        f(row_pass<T, Lanes, tiling.height, tiling.tiles, AtCompileTime>{},
          unit_rows<Inputs>{smaller(next, Inputs - rows)});
    }
}

/// The one row of values, as an operand for every tangent of a block.
template <class T, size_t Width, size_t Stride, bool Padded>
NETBAKE_INLINE constexpr row_view<T, Width, 0, Padded> repeated(row_view<T, Width, Stride, Padded> values) noexcept {
    return {values.data};
}

/// Writes the derivatives of Count outputs from k on by as many inputs as a block has lanes, from tangent r on.
template <size_t Count, size_t Inputs, class In, class T>
NETBAKE_INLINE inline void write_square(In in, size_t r, size_t k, T* derivatives) noexcept {
    constexpr size_t side = 16 / sizeof(T);
    vec<T, side> square[side];
    NETBAKE_UNROLL
    for (size_t i = 0; i < side; ++i) square[i] = load<vec<T, side>>(in.data + (r + i) * In::stride + k);
    transpose_blocks<true>(square);
    NETBAKE_UNROLL
    for (size_t i = 0; i < Count; ++i) store(derivatives + (k + i) * Inputs + r, square[i]);
}

/// Writes a block's columns of the Jacobian. Where an output is NaN so are its derivatives, which a ReLU would hide.
template <class Pass, size_t Inputs, class In, class S>
NETBAKE_INLINE constexpr void write_tangents(Pass /*pass*/, unit_rows<Inputs> units, In in, const S* y,
                                             S* dy_dx) noexcept {
    using T = typename Pass::number;
    constexpr size_t rows = Pass::height * Pass::most_tiles;
    constexpr size_t side = 16 / sizeof(T);
    constexpr bool by_squares = Pass::lanes > 1 && std::is_same_v<S, T> && In::width > 1 && In::is_padded &&
                                !std::is_same_v<In, unit_rows<Inputs>>;
    constexpr size_t rows_in_squares = by_squares ? rows / side * side : 0;
    S* const derivatives = dy_dx + units.first;
    if constexpr (rows_in_squares > 0) {
        for_each_tile<In::width, side>([&](auto count, size_t k) NETBAKE_INLINE {
            for_each_item<rows / side, 4>([&](size_t square) NETBAKE_INLINE {
                write_square<decltype(count)::value, Inputs>(in, square * side, k, derivatives);
            });
        });
    }
    bool has_nan = false;
    for (size_t k = 0; k < In::width; ++k) {
        NETBAKE_UNROLL
        for (size_t r = rows_in_squares; r < rows; ++r)
            derivatives[k * Inputs + r] = static_cast<S>(read_at<T>(in, r, k));
        has_nan |= y[k] != y[k];  // NOLINT(misc-redundant-expression)
    }
    for (size_t k = 0; has_nan && k < In::width * rows; ++k) {
        const S output = y[k / rows];
        if (output != output) derivatives[k / rows * Inputs + k % rows] = output;  // NOLINT(misc-redundant-expression)
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
