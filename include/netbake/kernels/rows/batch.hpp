#ifndef NETBAKE_KERNELS_ROWS_BATCH_HPP
#define NETBAKE_KERNELS_ROWS_BATCH_HPP

/// Runs a batch by rows: in blocks of tall tiles, then what is left in pairs, then the last row alone.

#include "../stack_limit.hpp"
#include "pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Runs the rows that fill whole tiles of a pass, and steps past them.
template <class Pass, class Network, class S>
NETBAKE_INLINE inline void run_tiles(const Network& network, const S*& x, S*& y, size_t& rows) noexcept {
    while (rows >= Pass::height) {
        const Pass pass{smaller(rows / Pass::height, Pass::most_tiles)};
        network(pass, x, y);
        x += pass.rows() * Network::inputs;
        y += pass.rows() * Network::outputs;
        rows -= pass.rows();
    }
}

/// Runs rows through the code that single calls use, so that it is compiled only once.
template <class Network, class S>
NETBAKE_INLINE inline void run_each_row(const Network& network, const S* x, S* y, size_t rows) noexcept {
    for (size_t r = 0; r < rows; ++r) run_row(network, x + r * Network::inputs, y + r * Network::outputs);
}

/// Which passes a batch has, besides single rows. Each takes as long to compile as a whole call, so a build with three
/// copies of the kernels leaves out those that gain least: any for SSE2, which only old processors run, and for AVX2
/// the short tiles that take the last few rows.
#if defined(NETBAKE_DISPATCHES) && !defined(__AVX2__)
inline constexpr bool has_tall_tiles = NETBAKE_VECTOR_BYTES >= 32;
inline constexpr bool has_short_tiles = NETBAKE_VECTOR_BYTES >= 64;
#else
inline constexpr bool has_tall_tiles = NETBAKE_VECTOR_BYTES > 0;
inline constexpr bool has_short_tiles = has_tall_tiles;
#endif

/// The sums of six rows and their operands nearly fill the registers.
inline constexpr size_t tall_tile_height = 6;

/// The tiles of a block share each panel of weights while it is in the cache. More than four gain nothing.
constexpr size_t row_tiles_in_block(size_t row_bytes) noexcept {
    const size_t tile_bytes = larger(tall_tile_height * row_bytes, 1);  // a model of constants has no buffers
    return larger(smaller(most_block_bytes / tile_bytes, 4), 1);
}

template <class Network, class S, class T = typename Network::number>
inline void run_by_rows(const Network& network, const S* x, S* y, size_t rows) noexcept {
    constexpr size_t lanes = native_lanes<T>;
    if constexpr (has_tall_tiles) {
        run_tiles<row_pass<T, lanes, tall_tile_height, row_tiles_in_block(Network::row_bytes)>>(network, x, y, rows);
    }
    if constexpr (has_short_tiles) run_tiles<row_pass<T, lanes, 2>>(network, x, y, rows);
    run_each_row(network, x, y, rows);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
