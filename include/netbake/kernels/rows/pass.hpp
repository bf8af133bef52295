#ifndef NETBAKE_KERNELS_ROWS_PASS_HPP
#define NETBAKE_KERNELS_ROWS_PASS_HPP

/// How a network runs, and the contracts that all the kernels share.
///
/// A Network is a function object, `network(pass, x, y)`, whose body is a list of steps. It names the `number` that it
/// computes in. For batches it also has `inputs` and `outputs`, and the `row_bytes` that its buffers take for each row.
///
/// A Pass says how many rows go through the steps together, and which way their vectors run. So one list of steps
/// serves a single row, a batch, and constant evaluation. A Pass has:
///
///     number           the type of its values
///     rows()           how many rows it has: a whole number of tiles
///     height           the rows in a tile, whose sums share the registers
///     most_tiles       a bound on the number of tiles
///     buffer<Width>    a Buffer for its rows
///
/// In a pass by rows, each vector has up to `lanes` values of one row. `activates_at_once` says whether it has so few
/// sums that each can take its own copy of a long formula. columns/pass.hpp has the other kind of Pass.
///
/// A Buffer is room on the stack for one step's results: its `data` holds Width or fewer values for every row.
///
/// A step takes the pass, its constants, views of its operands, and a Buffer that none of those lies in. It returns a
/// view of its result. In a pass by rows it writes each row as whole vectors, because a load that met several smaller
/// stores would stall. layer.hpp has the contract of a Layer.

#include "../vector.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// A width in whole vectors of the widest kind, which have 64 bytes.
constexpr size_t padded_width(size_t width, size_t number_bytes) noexcept { return round_up(width, 64 / number_bytes); }

/// The narrowest vector that covers a row of so many bytes, or else the widest.
constexpr size_t covering_bytes(size_t bytes) noexcept { return bytes > 32 ? 64 : round_up(bytes, 16); }

template <class Pass, size_t Width, size_t Bytes = sizeof(typename Pass::number)>
inline constexpr size_t row_lanes = smaller(Pass::lanes, covering_bytes(Width* Bytes) / Bytes);

/// Rows of Width values, Stride apart. Padded rows can be read in whole vectors, though the padding means nothing.
template <class T, size_t Width, size_t Stride = Width, bool Padded = false>
struct row_view {
    static constexpr size_t width = Width;
    static constexpr size_t stride = Stride;
    static constexpr bool is_padded = Padded;
    const T* data;
};

/// Room for a step's results. Constant evaluation needs it cleared; at run time that would be wasted work.
template <class T, size_t Rows, size_t Stride, bool Cleared>
struct row_buffer {
    static constexpr size_t stride = Stride;
    alignas(vec<T>) T data[Rows * Stride];
};
template <class T, size_t Rows, size_t Stride>
struct row_buffer<T, Rows, Stride, true> {
    static constexpr size_t stride = Stride;
    T data[Rows * Stride]{};
};

/// Runs a network's steps on tiles of Height rows, with each vector across the values of one row.
template <class T, size_t Lanes = native_lanes<T>, size_t Height = 1, size_t MostTiles = 1, bool AtCompileTime = false>
struct row_pass {
    using number = T;
    static constexpr size_t lanes = Lanes;
    static constexpr size_t height = Height;
    static constexpr size_t most_tiles = MostTiles;
    static constexpr bool activates_at_once = AtCompileTime || (Height == 1 && Lanes > 1);
    template <size_t Width, class Number = T>
    using buffer = row_buffer<Number, Height * MostTiles, padded_width(Width, sizeof(Number)), AtCompileTime>;

    size_t tiles = MostTiles;
    constexpr size_t rows() const noexcept { return MostTiles == 1 ? Height : Height * tiles; }
};

/// Calls f(vector, i) on exactly Count values: whole vectors, then narrower ones, then single values.
template <class T, size_t Lanes, size_t Count, size_t First = 0, class F>
NETBAKE_INLINE constexpr void for_each_piece(F f) noexcept {
    constexpr size_t end = Count - (Count - First) % Lanes;
    NETBAKE_UNROLL_BY_4
    for (size_t i = First; i != end; i += Lanes) f(vec<T, Lanes>{}, i);
    if constexpr (end != Count) for_each_piece<T, (Lanes * sizeof(T) > 16 ? Lanes / 2 : 1), Count, end>(f);
}

template <class Pass, class In, class T>
NETBAKE_INLINE constexpr void write_outputs(Pass pass, In in, T* y) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) {
        for_each_piece<T, Pass::lanes, In::width>([&](auto v, size_t i) NETBAKE_INLINE {
            store(y + r * In::width + i, load<decltype(v)>(in.data + r * In::stride + i));
        });
    }
}

template <class Network, class S, class T = typename Network::number>
constexpr void run_row(Network network, const S* x, S* y) noexcept {
    if (is_constant_evaluated()) return network(row_pass<T, 1, 1, 1, true>{}, x, y);
    network(row_pass<T>{}, x, y);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
