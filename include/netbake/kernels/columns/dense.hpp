#ifndef NETBAKE_KERNELS_COLUMNS_DENSE_HPP
#define NETBAKE_KERNELS_COLUMNS_DENSE_HPP

/// The step of a dense layer, in a pass by columns. It repeats single weights across a vector, so one product serves
/// every order of packing, and the layer's kernel plays no part.

#include "../packing.hpp"
#include "../rows/dense.hpp"
#include "../tiles.hpp"
#include "add_column.hpp"
#include "pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Runs all the rows through Count neurons from `first` on. Their first line is at `weights`, and the next Step on.
template <class Product, size_t Count, size_t Group, size_t Step, class Pass, class T, size_t Inputs, class Start,
          class Finish>
NETBAKE_INLINE inline void multiply_neurons(Pass pass, const T* weights, size_t first, column_view<T, Inputs> in,
                                            Start start, Finish finish) noexcept {
    using V = vec<T>;
    constexpr size_t vectors = Pass::vectors;
    for (size_t top = 0; top < pass.rows(); top += Pass::height) {
        const size_t neuron = opaque_index<(Pass::most_tiles > 1)>(first);
        V sums[Count][vectors]{};
        NETBAKE_UNROLL
        for (size_t k = 0; k < Count * vectors; ++k) sums[k / vectors][k % vectors] = start(neuron + k / vectors) - V{};
        for_each_tile<Inputs, larger(Group, 2)>([&](auto count, size_t i) NETBAKE_INLINE {
            NETBAKE_UNROLL
            for (size_t k = 0; k < decltype(count)::value; ++k) {
                const T* const line = weights + (i / Group + k / Group) * Step + k % Group;
                const auto weight = [line](size_t n) NETBAKE_INLINE { return line[n * Group]; };
                add_column<Product>(sums, weight, in.data + top * Inputs + (i + k) * Pass::height);
            }
        });
        NETBAKE_UNROLL
        for (size_t k = 0; k < Count * vectors; ++k) {
            finish(sums[k / vectors][k % vectors], neuron + k / vectors, top, k % vectors * lanes_in<V>);
        }
    }
}

/// How many of a panel's neurons to take at a time: as many as there are registers for, in even shares. Beyond ten,
/// the addresses of their weights no longer fit in registers.
constexpr size_t neurons_at_a_time(size_t neurons, size_t vectors) noexcept {
    const size_t most = smaller(register_count / vectors - 2, 10);
    const size_t even = divide_up(neurons, divide_up(neurons, most));
    return neurons % even == 1 ? even - 1 : even;  // a rest of one joins the last share
}

/// Calls finish(start(n) + W in, n, top, r) for each neuron n, and each vector of rows, r rows into the tile at `top`.
template <class Product = plain_product, class Pass, class Layer, class In, class Start, class Finish>
NETBAKE_INLINE inline void multiply_columns(Pass pass, Layer layer, In in, Start start, Finish finish) noexcept {
    constexpr size_t group = Layer::group;
    constexpr size_t in_panel = packing_of<Layer>.panel_width() / group;
    for_each_tile<Layer::neurons, in_panel>([&](auto panel, size_t first) NETBAKE_INLINE {
        constexpr size_t neurons = decltype(panel)::value;
        constexpr size_t step = packing_of<Layer>.step(neurons == in_panel ? 0 : Layer::neurons * group - 1);
        const auto* const weights = layer.weights + first * group * packing_of<Layer>.lines();
        for_each_tile<neurons, neurons_at_a_time(neurons, Pass::vectors), 1>([&](auto count, size_t n) NETBAKE_INLINE {
            multiply_neurons<Product, decltype(count)::value, group, step>(pass, weights + n * group, first + n, in,
                                                                           start, finish);
        });
    });
}

template <class Pass, class Layer, class Activation, class T, size_t Inputs, class Buffer>
NETBAKE_INLINE inline auto dense(Pass pass, Layer layer, Activation activation, column_view<T, Inputs> in,
                                 Buffer& out) noexcept {
    const auto bias = [&](size_t n) NETBAKE_INLINE { return layer.bias[n]; };
    multiply_columns(pass, layer, in, bias, [&](vec<T> net_input, size_t n, size_t top, size_t r) NETBAKE_INLINE {
        if constexpr (is_short<Activation>) net_input = activation.value(net_input);
        store(out.data + top * Layer::neurons + n * Pass::height + r, net_input);
    });
    if constexpr (!is_short<Activation>)
        activate_rows<vec<T>>(activation, out.data, 1, Layer::neurons * pass.rows(), 0);
    return column_view<T, Layer::neurons>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
