#pragma once

#include "activations.hpp"
#include "layers.hpp"
#include "shuffle.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Width columns, each holding one value of every row in a block.
template <class T, size_t Width>
struct column_view {
    const T* data;
};

/// Runs a network on a block of rows, with each vector across rows. No lane is idle, however narrow the layers.
template <class T, size_t Vectors>
struct column_pass {
    static constexpr size_t vectors = Vectors, rows = Vectors * native_lanes<T>;

    template <size_t Width>
    struct buffer {
        alignas(vec<T>) T data[Width * rows];
    };
};

/// Interleaves the first and the second half of the values in Width vectors. Doing so log2(lanes) times turns
/// rows of Width values into Width columns.
template <size_t Width, class V, size_t... K>
NETBAKE_INLINE inline V riffle(const V (&from)[Width], size_t k, std::index_sequence<K...>) noexcept {
    constexpr size_t lanes = sizeof...(K), half = lanes / 2, odd = Width % 2 * half;
    const V a = from[k / 2], b = from[(k + Width) / 2];
    return k % 2 == 0 ? shuffle<(K / 2 + K % 2 * (lanes + odd))...>(a, b)
                      : shuffle<(K / 2 + (K % 2 == 0 ? half : lanes + half - odd))...>(a, b);
}

/// Undoes `riffle`: the values at even places, then those at odd places.
template <size_t Width, class V, size_t... K>
NETBAKE_INLINE inline V unriffle(const V (&from)[Width], size_t k, std::index_sequence<K...>) noexcept {
    const V a = from[2 * k % Width], b = from[(2 * k + 1) % Width];
    return 2 * k + 1 < Width    ? shuffle<2 * K...>(a, b)
           : 2 * k + 1 == Width ? shuffle<(2 * K + 2 * K / sizeof...(K))...>(a, b)
                                : shuffle<2 * K + 1 ...>(a, b);
}

/// Turns as many rows as a vector has lanes into columns, or back. The strides are those between vectors.
template <bool ToColumns, size_t Width, class T>
NETBAKE_INLINE inline void transpose(const T* from, size_t from_stride, T* to, size_t to_stride) noexcept {
    using V = vec<T>;
    V values[Width], next[Width];
    NETBAKE_UNROLL
    for (size_t k = 0; k < Width; ++k) values[k] = load<V>(from + k * from_stride);
    if constexpr (Width > 1 && lanes_in<V> > 1) {
        NETBAKE_UNROLL
        for (size_t done = 1; done < lanes_in<V>; done *= 2) {
            NETBAKE_UNROLL
            for (size_t k = 0; k < Width; ++k) {
                next[k] = ToColumns ? riffle(values, k, lane_numbers<V>{}) : unriffle(values, k, lane_numbers<V>{});
            }
            NETBAKE_UNROLL
            for (size_t k = 0; k < Width; ++k) values[k] = next[k];
        }
    }
    NETBAKE_UNROLL
    for (size_t k = 0; k < Width; ++k) store(to + k * to_stride, values[k]);
}

template <size_t Width, class T, size_t Vectors, class Buffer>
NETBAKE_INLINE inline column_view<T, Width> read_inputs(column_pass<T, Vectors> pass, const T* x,
                                                        Buffer& out) noexcept {
    for (size_t r = 0; r < pass.rows; r += native_lanes<T>) {
        transpose<true, Width>(x + r * Width, native_lanes<T>, out.data + r, pass.rows);
    }
    return {out.data};
}

template <class Pass, class T, size_t Width>
NETBAKE_INLINE inline void write_outputs(Pass, column_view<T, Width> in, T* y) noexcept {
    for (size_t r = 0; r < Pass::rows; r += native_lanes<T>) {
        transpose<false, Width>(in.data + r, Pass::rows, y + r * Width, native_lanes<T>);
    }
}

template <class Pass, class Step, class T, size_t Width, class Buffer>
NETBAKE_INLINE inline column_view<T, Width> each(Pass, const Step& step, column_view<T, Width> in,
                                                 Buffer& out) noexcept {
    for (size_t i = 0; i < Width; ++i) {
        const auto read = [i](const T* values) NETBAKE_INLINE { return values[i] - vec<T>{}; };
        NETBAKE_UNROLL
        for (size_t r = 0; r < Pass::rows; r += native_lanes<T>) {
            store(out.data + i * Pass::rows + r, step.value(load<vec<T>>(in.data + i * Pass::rows + r), read));
        }
    }
    return {out.data};
}

/// Adds weight(n, i) times column i to the sums of each neuron n of a tile.
template <class V, size_t Height, size_t Vectors, class Weight, class T>
NETBAKE_INLINE constexpr void add_columns(V (&sums)[Height][Vectors], Weight weight, const T* in, size_t columns,
                                          size_t stride) noexcept {
    for (size_t i = 0; i < columns; ++i) {
        V column[Vectors]{};
        NETBAKE_UNROLL
        for (size_t v = 0; v < Vectors; ++v) column[v] = load<V>(in + i * stride + v * lanes_in<V>);
        NETBAKE_UNROLL
        for (size_t n = 0; n < Height; ++n) {
            const T factor = weight(n, i);
            NETBAKE_UNROLL
            for (size_t v = 0; v < Vectors; ++v) sums[n][v] += column[v] * factor;
        }
    }
}

template <class Pass, class T, size_t Inputs, size_t Neurons, class Activation, size_t Group, class Buffer>
NETBAKE_INLINE inline column_view<T, Neurons> dense(Pass,
                                                    const dense_layer<T, Inputs, Neurons, Activation, Group>& layer,
                                                    column_view<T, Inputs> in, Buffer& out) noexcept {
    using V = vec<T>;
    using Layer = dense_layer<T, Inputs, Neurons, Activation, Group>;
    for_each_tile<Layer::layout.panel_neurons()>(fixed<Neurons>{}, [&](auto panel, size_t first) NETBAKE_INLINE {
        constexpr size_t count = decltype(panel)::value, line_length = Layer::layout.line_length(count);
        constexpr size_t tallest = Pass::vectors == 1 ? 10 : register_count / Pass::vectors - 2;
        for_each_tile<divide_up(count, divide_up(count, tallest))>(panel, [&](auto tile, size_t top) NETBAKE_INLINE {
            constexpr size_t height = decltype(tile)::value;
            const T* weights = layer.weights + first * Group * Layer::layout.lines() + top * Group;
            const auto weight = [weights](size_t n, size_t i)
                                    NETBAKE_INLINE { return weights[i / Group * line_length + n * Group + i % Group]; };
            V sums[height][Pass::vectors];
            NETBAKE_UNROLL
            for (size_t k = 0; k < height * Pass::vectors; ++k) {
                sums[k / Pass::vectors][k % Pass::vectors] = layer.bias[first + top + k / Pass::vectors] - V{};
            }
            add_columns(sums, weight, in.data, Inputs, Pass::rows);
            NETBAKE_UNROLL
            for (size_t k = 0; k < height * Pass::vectors; ++k) {
                const V sum = sums[k / Pass::vectors][k % Pass::vectors];
                store(out.data + (first + top) * Pass::rows + k * lanes_in<V>,
                      is_short<Activation> ? layer.activation.value(sum) : sum);
            }
        });
    });
    for (size_t k = 0; k != (is_short<Activation> ? 0 : Neurons * Pass::rows); k += lanes_in<V>) {
        store(out.data + k, layer.activation.value(load<V>(out.data + k)));
    }
    return {out.data};
}

/// The softmax of one vector of rows.
template <class V, class T>
NETBAKE_INLINE constexpr void softmax_columns(const T* in, T* out, size_t columns, size_t stride) noexcept {
    V peak = load<V>(in), total{};
    for (size_t i = 1; i < columns; ++i) peak = limit<true>(peak, load<V>(in + i * stride));
    for (size_t i = 0; i < columns; ++i) {
        store(out + i * stride, decay(load<V>(in + i * stride) - peak));
        total += load<V>(out + i * stride);
    }
    const V share = T(1) / total;
    for (size_t i = 0; i < columns; ++i) store(out + i * stride, load<V>(out + i * stride) * share);
}

template <class Pass, class T, size_t Width, class Buffer>
NETBAKE_INLINE inline column_view<T, Width> softmax(Pass, column_view<T, Width> in, Buffer& out) noexcept {
    for (size_t r = 0; r < Pass::rows; r += native_lanes<T>) {
        softmax_columns<vec<T>>(in.data + r, out.data + r, Width, Pass::rows);
    }
    return {out.data};
}

/// Runs as many rows as fill whole vectors, and returns how many that was.
template <class Network, class T>
inline size_t run_by_columns(const Network& network, const T* x, T* y, size_t rows) noexcept {
    size_t done = 0;
    if constexpr (native_lanes<T> > 1) {
        using wide = column_pass<T, register_count / 8>;
        using narrow = column_pass<T, 1>;
        for (; rows - done >= wide::rows; done += wide::rows) {
            network(wide{}, x + done * Network::inputs, y + done * Network::outputs);
        }
        for (; rows - done >= narrow::rows; done += narrow::rows) {
            network(narrow{}, x + done * Network::inputs, y + done * Network::outputs);
        }
    }
    return done;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
