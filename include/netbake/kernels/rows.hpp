#pragma once

#include "activations.hpp"
#include "layers.hpp"
#include "shuffle.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Rows of Width values, Stride apart. What lies between them can be read, and means nothing.
template <class T, size_t Width, size_t Stride>
struct row_view {
    const T* data;
};

/// Room for a layer's outputs. Constant evaluation needs it cleared; at run time that would be wasted work.
template <class T, size_t Rows, size_t Width, bool Cleared = false>
struct row_buffer {
    static constexpr size_t stride = round_up(Width, 64 / sizeof(T));
    alignas(larger(NETBAKE_VECTOR_BYTES, alignof(T))) T data[Rows * stride];
};
template <class T, size_t Rows, size_t Width>
struct row_buffer<T, Rows, Width, true> {
    static constexpr size_t stride = round_up(Width, 64 / sizeof(T));
    T data[Rows * stride]{};
};

/// Runs a network on tiles of Height rows, with each vector across the values of one row.
template <class T, size_t Lanes, size_t Height = 1, size_t MostTiles = 1, bool AtCompileTime = false>
struct row_pass {
    using number = T;
    static constexpr size_t lanes = Lanes, height = Height;
    template <size_t Width>
    using buffer = row_buffer<T, Height * MostTiles, Width, AtCompileTime>;

    size_t tiles = 1;

    constexpr size_t rows() const noexcept { return MostTiles == 1 ? Height : Height * tiles; }
};

template <size_t Width, class T, size_t L, size_t H, size_t M, bool C, class Buffer>
NETBAKE_INLINE constexpr row_view<T, Width, Width> read_inputs(row_pass<T, L, H, M, C>, const T* x, Buffer&) noexcept {
    return {x};
}

template <class Pass, class T, size_t Width, size_t Stride>
NETBAKE_INLINE constexpr void write_outputs(Pass pass, row_view<T, Width, Stride> in, T* y) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) {
        for_each_piece<T, Pass::lanes, Width>([&](auto v, size_t i) NETBAKE_INLINE {
            store(y + r * Width + i, load<decltype(v)>(in.data + r * Stride + i));
        });
    }
}

/// Applies a step that treats each value by itself.
template <class Pass, class Step, class T, size_t Width, size_t Stride, class Buffer>
NETBAKE_INLINE constexpr row_view<T, Width, Buffer::stride> each(Pass pass, const Step& step,
                                                                 row_view<T, Width, Stride> in, Buffer& out) noexcept {
    for (size_t r = 0; r < pass.rows(); ++r) {
        for_each_piece<T, Pass::lanes, Width>([&](auto v, size_t i) NETBAKE_INLINE {
            const auto read = [i](const T* values) NETBAKE_INLINE { return load<decltype(v)>(values + i); };
            store(out.data + r * Buffer::stride + i, step.value(read(in.data + r * Stride), read));
        });
    }
    return {out.data};
}

/// Repeats a group of inputs across a vector. Only Count of them exist, and the others become zero.
template <class V, size_t Group, size_t Count, bool ReadableBeyond, class T>
NETBAKE_INLINE constexpr V input_group(const T* x) noexcept {
    if constexpr (Count == Group) {
        return repeat_group<V, Group>(x, lane_numbers<V>{});
    } else if constexpr (ReadableBeyond || Count == 1 || 2 * Count * sizeof(T) == 16) {
        constexpr size_t read = ReadableBeyond ? Group : Count;
        return keep_lanes<Count, Group>(repeat_group<V, read>(x, lane_numbers<V>{}), lane_numbers<V>{});
    } else {
        V inputs{};
        NETBAKE_UNROLL
        for (size_t k = 0; k < lanes_in<V>; ++k) inputs[k] = k % Group < Count ? x[k % Group] : T{};
        return inputs;
    }
}

/// Adds one line of weights, times its group of inputs, to the sums of each row.
template <size_t Group, size_t Count, size_t Stride, class V, size_t Height, size_t Vectors, class T>
NETBAKE_INLINE constexpr void add_line(V (&sums)[Height][Vectors], const T* weights, const T* x) noexcept {
    NETBAKE_UNROLL
    for (size_t r = 0; r < Height; ++r) {
        if constexpr (lanes_in<V> == 1) {
            NETBAKE_UNROLL
            for (size_t c = 0; c < Vectors; ++c) {
                if (c % Group < Count) sums[r][c] += weights[c] * x[r * Stride + c % Group];
            }
        } else {
            const V inputs = input_group < V, Group, Count, Stride % Group == 0 > (x + r * Stride);
            NETBAKE_UNROLL
            for (size_t c = 0; c < Vectors; ++c) sums[r][c] += load<V>(weights + c * lanes_in<V>) * inputs;
        }
    }
}

/// Adds all the lines of a panel. A small tile keeps several sets of sums, so that none waits for the one before.
template <size_t Group, size_t LineLength, class V, size_t Height, size_t Vectors, class T, size_t Inputs,
          size_t Stride>
NETBAKE_INLINE constexpr void add_lines(V (&sums)[Height][Vectors], const T* weights,
                                        row_view<T, Inputs, Stride> in) noexcept {
    constexpr size_t lines = Inputs / Group, tile = Height * Vectors;
    constexpr size_t sets = lanes_in<V> == 1 ? 1 : larger(smaller(divide_up(8, tile), lines / 4), 1);
    V partial[sets][Height][Vectors]{};
    for_each_tile<(lines * tile <= 64 ? larger(lines, 1) : sets)>(
        fixed<lines>{}, [&](auto count, size_t first) NETBAKE_INLINE {
            NETBAKE_UNROLL
            for (size_t k = 0; k < decltype(count)::value; ++k) {
                add_line<Group, Group, Stride>(k % sets == 0 ? sums : partial[k % sets],
                                               weights + (first + k) * LineLength, in.data + (first + k) * Group);
            }
        });
    if constexpr (Inputs % Group != 0) {
        add_line<Group, Inputs % Group, Stride>(sums, weights + lines * LineLength, in.data + lines * Group);
    }
    NETBAKE_UNROLL
    for (size_t k = tile; k < sets * tile; ++k) {
        sums[k % tile / Vectors][k % Vectors] += partial[k / tile][k % tile / Vectors][k % Vectors];
    }
}

/// Merges Group vectors of sums, from `first` on, into one vector with a lane for each neuron.
template <size_t Group, class V, size_t Vectors>
NETBAKE_INLINE constexpr V merge_groups(const V (&sums)[Vectors], size_t first) noexcept {
    if constexpr (Group == 1) {
        return sums[first];
    } else {
        const V low = merge_groups<Group / 2>(sums, first);
        const V high = first + Group / 2 < Vectors ? merge_groups<Group / 2>(sums, first + Group / 2) : low;
        return pair_sums(low, high, lane_numbers<V>{});
    }
}

/// Only run-time code leaves a bias out. Under its sanitizers GCC cannot compare a constant's address with null.
template <class T>
NETBAKE_INLINE constexpr bool has_bias(const T* bias) noexcept {
    return __builtin_is_constant_evaluated() || bias != nullptr;
}

/// Computes the neurons that Vectors vectors of a panel hold, for Height rows.
template <class V, size_t Height, size_t Vectors, size_t Group, size_t LineLength, size_t OutStride, class T, class In,
          class Activation>
NETBAKE_INLINE constexpr void dense_tile(const T* weights, const T* bias, Activation activation, In in,
                                         T* out) noexcept {
    V sums[Height][Vectors]{};
    NETBAKE_UNROLL
    for (size_t k = 0; k < (Group == 1 ? Height * Vectors : 0); ++k) {
        if (has_bias(bias)) sums[k / Vectors][k % Vectors] = load<V>(bias + k % Vectors * lanes_in<V>);
    }
    add_lines<Group, LineLength>(sums, weights, in);
    NETBAKE_UNROLL
    for (size_t r = 0; r < Height; ++r) {
        NETBAKE_UNROLL
        for (size_t c = 0; c < Vectors; c += Group) {
            V net_input = merge_groups<Group>(sums[r], c);
            if (Group != 1 && has_bias(bias)) net_input += load<V>(bias + c / Group * lanes_in<V>);
            store(out + r * OutStride + c / Group * lanes_in<V>, activation.value(net_input));
        }
    }
}

/// A single neuron's weights lie side by side, so whole vectors of them meet whole vectors of inputs.
template <class Pass, size_t OutStride, class T, size_t Inputs, size_t Stride, class Activation>
NETBAKE_INLINE inline void dense_neuron(Pass pass, const T* weights, const T* bias, Activation activation,
                                        row_view<T, Inputs, Stride> in, T* out) noexcept {
    constexpr size_t bytes = Inputs * sizeof(T) > 32 ? 64 : Inputs * sizeof(T) > 16 ? 32 : 16;
    constexpr size_t lanes = smaller(Pass::lanes, bytes / sizeof(T));
    for (size_t r = 0; r < pass.rows(); ++r) {
        vec<T, lanes> sums[1][1]{};
        add_lines<lanes, lanes>(sums, weights, row_view<T, Inputs, Stride>{in.data + r * Stride});
        const T net_input = has_bias(bias) ? lane_sum(sums[0][0]) + *bias : lane_sum(sums[0][0]);
        store(out + r * OutStride, activation.value(net_input - vec<T, 16 / sizeof(T)>{}));
    }
}

/// out = activation(W in + bias), where the bias may be null.
template <class Pass, class Layer, class T, class Activation, size_t Inputs, size_t Stride, class Buffer>
NETBAKE_INLINE constexpr void multiply_rows(Pass pass, const Layer& layer, const T* bias, Activation activation,
                                            row_view<T, Inputs, Stride> in, Buffer& out) noexcept {
    constexpr size_t neurons = Layer::layout.neurons, group = Layer::layout.group;
    if constexpr (Pass::lanes > 1 && neurons == 1 && group > 1) {
        dense_neuron<Pass, Buffer::stride>(pass, layer.weights, bias, activation, in, out.data);
    } else {
        for_each_tile<Layer::layout.panel_neurons()>(fixed<neurons>{}, [&](auto panel, size_t first) NETBAKE_INLINE {
            constexpr size_t line_length = Layer::layout.line_length(decltype(panel)::value);
            constexpr size_t lanes = smaller(Pass::lanes, line_length);
            constexpr size_t vectors = divide_up(decltype(panel)::value * group, lanes);
            for_each_tile<(Pass::height == 1 ? 8 : 4)>(fixed<vectors>{}, [&](auto tile, size_t c) NETBAKE_INLINE {
                const T* weights = layer.weights + first * group * Layer::layout.lines() + c * lanes;
                const size_t neuron = first + c * lanes / group;
                for (size_t r = 0; r < pass.rows(); r += Pass::height) {
                    dense_tile<vec<T, lanes>, Pass::height, decltype(tile)::value, group, line_length, Buffer::stride>(
                        weights, has_bias(bias) ? bias + neuron : bias, activation,
                        row_view<T, Inputs, Stride>{in.data + r * Stride}, out.data + r * Buffer::stride + neuron);
                }
            });
        });
    }
}

template <class Pass, class T, size_t Inputs, size_t Neurons, class Activation, size_t Group, size_t Stride,
          class Buffer>
NETBAKE_INLINE constexpr row_view<T, Neurons, Buffer::stride> dense(
    Pass pass, const dense_layer<T, Inputs, Neurons, Activation, Group>& layer, row_view<T, Inputs, Stride> in,
    Buffer& out) noexcept {
    if constexpr (Pass::height == 1 || is_short<Activation>) {
        multiply_rows(pass, layer, layer.bias, layer.activation, in, out);
    } else {
        multiply_rows(pass, layer, layer.bias, purelin{}, in, out);
        constexpr size_t lanes = smaller(Pass::lanes, packing{Inputs, Neurons, 1, sizeof(T)}.line_length(Neurons));
        for (T* row = out.data; row != out.data + pass.rows() * Buffer::stride; row += Buffer::stride) {
            for (size_t n = 0; n < Neurons; n += lanes)
                store(row + n, layer.activation.value(load<vec<T, lanes>>(row + n)));
        }
    }
    return {out.data};
}

/// Keeps the first Count lanes, and puts `other` in the rest.
template <size_t Count, class V, size_t... K>
NETBAKE_INLINE constexpr V fill_beyond(V v, [[maybe_unused]] lane<V> other, std::index_sequence<K...>) noexcept {
    if constexpr (Count == sizeof...(K)) {
        return v;
    } else {
        return shuffle<(K < Count ? K : K + sizeof...(K))...>(v, other - V{});
    }
}

/// Subtracts each row's largest value first, so that nothing overflows.
template <class Pass, class T, size_t Width, size_t Stride, class Buffer>
NETBAKE_INLINE constexpr row_view<T, Width, Buffer::stride> softmax(Pass pass, row_view<T, Width, Stride> in,
                                                                    Buffer& out) noexcept {
    constexpr size_t lanes = smaller(Pass::lanes, packing{1, Width, 1, sizeof(T)}.line_length(Width));
    constexpr size_t whole = (Width - 1) / lanes * lanes;
    using V = vec<T, lanes>;
    const auto greater = [](V a, V b) NETBAKE_INLINE { return limit<true>(a, b); };
    for (size_t r = 0; r < pass.rows(); ++r) {
        const T* s = in.data + r * Stride;
        T* y = out.data + r * Buffer::stride;
        const V present = fill_beyond<Width - whole>(splat<V>(1), T{}, lane_numbers<V>{});
        const V last = fill_beyond<Width - whole>(input_group < V, lanes, Width - whole,
                                                  Stride % lanes == 0 > (s + whole), s[0], lane_numbers<V>{});
        V peak = last;
        for (size_t i = 0; i != whole; i += lanes) peak = greater(peak, load<V>(s + i));
        peak = across_lanes(peak, greater, lane_numbers<V>{});
        V total = decay(last - peak) * present;
        store(y + whole, total);
        for (size_t i = 0; i != whole; i += lanes) {
            store(y + i, decay(load<V>(s + i) - peak));
            total += load<V>(y + i);
        }
        const T share = T(1) / lane_sum(total);
        for (size_t i = 0; i <= whole; i += lanes) store(y + i, load<V>(y + i) * share);
    }
    return {out.data};
}

template <class Network, class T>
NETBAKE_INLINE constexpr void run_one(const Network& network, const T* x, T* y) noexcept {
    if (__builtin_is_constant_evaluated()) {
        network(row_pass<T, 1, 1, 1, true>{}, x, y);
    } else {
        network(row_pass<T, native_lanes<T>>{}, x, y);
    }
}

/// Runs as many rows as fill whole tiles, and returns how many that was. A block of tiles shares each panel while it
/// is in the cache, and is as tall as 96 KiB of buffers allow.
template <class Network, class T>
inline size_t run_by_rows(const Network& network, const T* x, T* y, size_t rows) noexcept {
    size_t done = 0;
    if constexpr (native_lanes<T> > 1) {
        constexpr size_t height = register_count == 32 ? 6 : 3;
        constexpr size_t most_tiles = larger(smaller(98304 / (Network::buffered * sizeof(T)), 24) / height, 1);
        while (rows - done >= height) {
            const row_pass<T, native_lanes<T>, height, most_tiles> pass{smaller((rows - done) / height, most_tiles)};
            network(pass, x + done * Network::inputs, y + done * Network::outputs);
            done += pass.rows();
        }
    }
    return done;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
