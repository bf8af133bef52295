#pragma once

#include "functions/exponential.hpp"
#include "functions/magnitude.hpp"
#include "functions/purelin.hpp"
#include "functions/traits.hpp"
#include "row_pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Stores activation(W in + bias).
template <class Pass, class Layer, class Activation, class In, class Buffer>
NETBAKE_INLINE constexpr void weigh_rows(Pass pass, const Layer& layer, Activation activation, In in,
                                         Buffer& out) noexcept {
    const auto bias = [&](auto v, size_t n) NETBAKE_INLINE { return load<decltype(v)>(layer.bias + n); };
    multiply_rows(pass, layer, in, bias, [&](auto net_input, size_t r, size_t n) NETBAKE_INLINE {
        store(out.data + r * Buffer::stride + n, activation.value(net_input));
    });
}

/// A function of its own, so that the formula's constants have all the registers.
template <class V, class Activation, class T>
NETBAKE_APART void activate_rows(Activation activation, T* row, size_t rows, size_t width, size_t stride) noexcept {
    for (; rows > 0; --rows, row += stride) {
        for (size_t n = 0; n < width; n += lanes_in<V>) store(row + n, activation.value(load<V>(row + n)));
    }
}

/// The lanes that cover a row of Width values with the least padding.
template <class Pass, size_t Width, class T = typename Pass::number>
inline constexpr size_t row_lanes = smaller(Pass::lanes, packing{1, Width, 1, sizeof(T)}.step(0));

template <class Pass, class Layer, class T, size_t Inputs, size_t Stride, bool Sparse, class Buffer>
NETBAKE_INLINE constexpr auto dense(Pass pass, const Layer& layer, row_view<T, Inputs, Stride, Sparse> in,
                                    Buffer& out) noexcept {
    using Activation = decltype(layer.activation);
    constexpr size_t neurons = Layer::layout.neurons;
    if constexpr ((Pass::height == 1 && !Pass::is_scalar_code) || is_short<Activation>) {
        weigh_rows(pass, layer, layer.activation, in, out);
    } else {
        weigh_rows(pass, layer, purelin{}, in, out);
        activate_rows<vec<T, row_lanes<Pass, neurons>>>(layer.activation, out.data, pass.rows(), neurons,
                                                        Buffer::stride);
    }
    return row_view<T, neurons, Buffer::stride, std::is_same_v<Activation, relu>>{out.data};
}

/// Subtracts each row's largest value first, so that nothing overflows.
template <class Pass, class T, size_t Width, size_t Stride, bool Sparse, class Buffer>
NETBAKE_INLINE constexpr row_view<T, Width, Buffer::stride> softmax(Pass pass, row_view<T, Width, Stride, Sparse> in,
                                                                    Buffer& out) noexcept {
    constexpr size_t lanes = row_lanes<Pass, Width>;
    constexpr size_t whole = (Width - 1) / lanes * lanes;
    using V = vec<T, lanes>;
    const auto greater = [](V a, V b) NETBAKE_INLINE { return lane_max(a, b); };
    for (size_t r = 0; r < pass.rows(); ++r) {
        const T* s = in.data + r * Stride;
        T* y = out.data + r * Buffer::stride;
        const V present = fill_beyond<Width - whole>(splat<V>(1), T{}, lane_numbers<V>{});
        const V rest = last_values<V, Width, Stride>(s);
        const V last = fill_beyond<Width - whole>(rest, s[0], lane_numbers<V>{});
        V peak = last;
        for (size_t i = 0; i != whole; i += lanes) peak = greater(peak, load<V>(s + i));
        peak = across_lanes(peak, greater, lane_numbers<V>{});
        V total = exponential(last - peak) * present;
        store(y + whole, total);
        for (size_t i = 0; i != whole; i += lanes) {
            store(y + i, exponential(load<V>(s + i) - peak));
            total += load<V>(y + i);
        }
        const T share = T(1) / lane_sum(total);
        for (size_t i = 0; i <= whole; i += lanes) store(y + i, load<V>(y + i) * share);
    }
    return {out.data};
}

template <class Network, class S, class T = typename Network::number>
NETBAKE_INLINE constexpr void run_one(const Network& network, const S* x, S* y) noexcept {
    if (is_constant_evaluated()) {
        network(row_pass<T, 1, 1, 1, true>{}, x, y);
    } else {
        network(row_pass<T, native_lanes<T>>{}, x, y);
    }
}

/// Runs the rows that fill whole tiles of a pass, and steps past them.
template <class Pass, class Network, class T>
NETBAKE_INLINE inline void run_tiles(const Network& network, const T*& x, T*& y, size_t& rows) noexcept {
    while (rows >= Pass::height) {
        const Pass pass{smaller(rows / Pass::height, Pass::most_tiles)};
        network(pass, x, y);
        x += pass.rows() * Network::inputs, y += pass.rows() * Network::outputs, rows -= pass.rows();
    }
}

/// The tiles of a block share each panel while it is in the cache. A block is as tall as 96 KiB of buffers allow.
template <class Network, class S, class T = typename Network::number>
inline void run_by_rows(const Network& network, const S* x, S* y, size_t rows) noexcept {
    if constexpr (native_lanes<T> > 1) {
        constexpr size_t most_tiles = larger(smaller(98304 / (Network::buffered * sizeof(T)), 24) / 6, 1);
        run_tiles<row_pass<T, native_lanes<T>, 6, most_tiles>>(network, x, y, rows);
        run_tiles<row_pass<T, native_lanes<T>, 2>>(network, x, y, rows);
    }
    run_tiles<row_pass<T, native_lanes<T>>>(network, x, y, rows);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
