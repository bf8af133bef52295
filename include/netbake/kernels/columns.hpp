#pragma once

#include "rows.hpp"
#include "transpose.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Width columns for each tile of rows, a column holding one value of every row in its tile.
template <class T, size_t Width>
struct column_view {
    const T* data;
};

/// Runs a network on tiles of rows, with each vector across rows. No lane is idle, however narrow the layers.
template <class T, size_t Vectors, size_t MostTiles = 1, size_t Lanes = native_lanes<T>>
struct column_pass {
    using vector = vec<T, Lanes>;
    static constexpr size_t vectors = Vectors, height = Vectors * Lanes, most_tiles = MostTiles;

    template <size_t Width>
    struct buffer {
        alignas(vector) T data[Width * height * MostTiles];
    };

    size_t tiles = 1;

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

template <class Pass, class T, size_t Width>
NETBAKE_INLINE inline void write_outputs(Pass pass, column_view<T, Width> in, T* y) noexcept {
    for (size_t r = 0; r < pass.rows(); r += native_lanes<T>) {
        columns_to_rows<Width>(in.data + Pass::template place<Width>(r), Pass::height, y + r * Width);
    }
}

template <class Pass, class Step, class T, size_t Width, class Buffer>
NETBAKE_INLINE inline column_view<T, Width> each(Pass pass, const Step& step, column_view<T, Width> in,
                                                 Buffer& out) noexcept {
    using V = typename Pass::vector;
    for (size_t i = 0; i < Width; ++i) {
        const auto read = [i](const T* values) NETBAKE_INLINE { return values[i] - V{}; };
        for (size_t r = 0; r < pass.rows(); r += Pass::height) {
            NETBAKE_UNROLL
            for (size_t v = 0; v < Pass::vectors; ++v) {
                const size_t k = r * Width + i * Pass::height + v * lanes_in<V>;
                store(out.data + k, step.value(load<V>(in.data + k), read));
            }
        }
    }
    return {out.data};
}

template <class Pass, class Step, class T, size_t Width, class Buffer>
NETBAKE_INLINE inline column_view<T, Width> each_pair(Pass pass, Step step, column_view<T, Width> a,
                                                      column_view<T, Width> b, Buffer& out) noexcept {
    using V = typename Pass::vector;
    for (size_t k = 0; k < Width * pass.rows(); k += lanes_in<V>)
        store(out.data + k, step.value(load<V>(a.data + k), load<V>(b.data + k)));
    return {out.data};
}

/// Adds weight(n) times a column to the sums of each neuron n of a tile.
template <class Product = plain_product, class V, size_t Height, size_t Vectors, class Weight, class T>
NETBAKE_INLINE constexpr void add_column(V (&sums)[Height][Vectors], Weight weight, const T* in) noexcept {
    V column[Vectors]{};
    NETBAKE_UNROLL
    for (size_t v = 0; v < Vectors; ++v) column[v] = keep_in_register<(Height > 1)>(load<V>(in + v * lanes_in<V>));
    NETBAKE_UNROLL
    for (size_t n = 0; n < Height; ++n) {
        const V factor = weight(n) - V{};
        NETBAKE_UNROLL
        for (size_t v = 0; v < Vectors; ++v)
            sums[n][v] = Product::template multiply_add<(Height > 1 && Vectors > 1)>(factor, column[v], sums[n][v]);
    }
}

/// Calls finish(start(n) + W_n in, n, tile, r) for each neuron n and each vector of rows, which starts at tile + r.
template <class Pass, class Layer, class T, size_t Inputs, class Start, class Finish>
NETBAKE_INLINE constexpr void multiply_columns(Pass pass, const Layer& layer, column_view<T, Inputs> in, Start start,
                                               Finish finish) noexcept {
    using V = vec<T, lanes_in<typename Pass::vector>>;
    constexpr size_t group = Layer::layout.group, neurons = Layer::layout.neurons;
    constexpr size_t tallest = smaller(register_count / Pass::vectors - 2, 10);
    for_each_tile<Layer::layout.panel() / group>(size_constant<neurons>{}, [&](auto panel,
                                                                               size_t first) NETBAKE_INLINE {
        constexpr size_t count = decltype(panel)::value, even = divide_up(count, divide_up(count, tallest));
        constexpr size_t step = Layer::layout.step(count * group < Layer::layout.panel() ? neurons * group - 1 : 0);
        for_each_tile<even - (count % even == 1 ? 1 : 0), 1>(panel, [&](auto tile, size_t top) NETBAKE_INLINE {
            constexpr size_t height = decltype(tile)::value;
            const T* weights = layer.weights + first * group * Layer::layout.lines() + top * group;
            for (size_t r = 0; r < pass.rows(); r += Pass::height) {
                V sums[height][Pass::vectors]{};
                const size_t neuron = opaque_index<(Pass::most_tiles > 1)>(first + top);
                NETBAKE_UNROLL
                for (size_t k = 0; k < height * Pass::vectors; ++k) {
                    sums[k / Pass::vectors][k % Pass::vectors] = start(neuron + k / Pass::vectors) - V{};
                }
                for_each_tile<larger(group, 2)>(size_constant<Inputs>{}, [&](auto some, size_t i) NETBAKE_INLINE {
                    NETBAKE_UNROLL
                    for (size_t k = 0; k < decltype(some)::value; ++k) {
                        const T* line = weights + (i / group + k / group) * step + k % group;
                        const auto weight = [line](size_t n) NETBAKE_INLINE { return line[n * Layer::layout.group]; };
                        add_column<typename Layer::product>(sums, weight,
                                                            in.data + r * Inputs + (i + k) * Pass::height);
                    }
                });
                NETBAKE_UNROLL
                for (size_t k = 0; k < height * Pass::vectors; ++k) {
                    finish(sums[k / Pass::vectors][k % Pass::vectors], neuron + k / Pass::vectors, r,
                           k % Pass::vectors * lanes_in<V>);
                }
            }
        });
    });
}

template <class Pass, class Layer, class T, size_t Inputs, class Buffer>
NETBAKE_INLINE inline auto dense(Pass pass, const Layer& layer, column_view<T, Inputs> in, Buffer& out) noexcept {
    using V = typename Pass::vector;
    constexpr size_t neurons = Layer::layout.neurons;
    constexpr bool at_once = is_short<decltype(layer.activation)>;
    const auto bias = [&](size_t n) NETBAKE_INLINE { return layer.bias[n]; };
    multiply_columns(pass, layer, in, bias, [&](V sum, size_t n, size_t tile, size_t r) NETBAKE_INLINE {
        store(out.data + tile * neurons + n * Pass::height + r, at_once ? layer.activation.value(sum) : sum);
    });
    if constexpr (!at_once) activate_rows<V>(layer.activation, out.data, 1, neurons * pass.rows(), 0);
    return column_view<T, neurons>{out.data};
}

/// The softmax of one vector of rows.
template <class V, class T>
NETBAKE_INLINE constexpr void softmax_columns(const T* in, T* out, size_t columns, size_t stride) noexcept {
    V peak = load<V>(in), total{};
    for (size_t i = 1; i < columns; ++i) peak = lane_max(peak, load<V>(in + i * stride));
    for (size_t i = 0; i < columns; ++i) {
        store(out + i * stride, exponential(load<V>(in + i * stride) - peak));
        total += load<V>(out + i * stride);
    }
    const V share = T(1) / total;
    for (size_t i = 0; i < columns; ++i) store(out + i * stride, load<V>(out + i * stride) * share);
}

template <class Pass, class T, size_t Width, class Buffer>
NETBAKE_INLINE inline column_view<T, Width> softmax(Pass pass, column_view<T, Width> in, Buffer& out) noexcept {
    for (size_t r = 0; r < pass.rows(); r += native_lanes<T>) {
        const size_t first = Pass::template place<Width>(r);
        softmax_columns<vec<T>>(in.data + first, out.data + first, Width, Pass::height);
    }
    return {out.data};
}

/// Several tiles in a block keep a small network's short steps from waiting for each other.
template <class Network, class S, class T = typename Network::number>
inline void run_by_columns(const Network& network, const S* x, S* y, size_t rows) noexcept {
    if constexpr (native_lanes<T> > 1) {
        constexpr size_t vectors = register_count / 8, tile_bytes = Network::buffered * vectors * sizeof(vec<T>);
        run_tiles<column_pass<T, vectors, larger(smaller(16384 / tile_bytes, 8), 1)>>(network, x, y, rows);
        run_tiles<column_pass<T, 1>>(network, x, y, rows);
    }
    run_tiles<row_pass<T, native_lanes<T>>>(network, x, y, rows);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
