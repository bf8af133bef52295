#ifndef NETBAKE_KERNELS_TANGENTS_DENSE_HPP
#define NETBAKE_KERNELS_TANGENTS_DENSE_HPP

/// The tangents of a dense layer: its product without the bias, times the slopes of its activation.

#include "../groups.hpp"
#include "../packing.hpp"
#include "../tiles.hpp"
#include "blocks.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The weights from one input to a vector of neurons.
template <class V, class Layer>
NETBAKE_INLINE constexpr V weights_from(Layer layer, size_t input, size_t neuron) noexcept {
    constexpr packing order = packing_of<Layer>;
    if constexpr (Layer::group == 1 || lanes_in<V> == 1) {
        return load<V>(layer.weights + order.index(neuron, input));
    } else {
        // Clear the weights of the other inputs in each group, and then sum the groups.
        const V wanted =
            repeat_group<V, Layer::group>(one_among_zeros<lane<V>> + 16 - input % Layer::group, lane_numbers<V>{});
        constexpr size_t last_vector = (order.line_width() - 1) / lanes_in<V> * lanes_in<V>;
        V groups[Layer::group]{};
        NETBAKE_UNROLL
        for (size_t c = 0; c < Layer::group; ++c) {
            const size_t position = smaller(neuron * Layer::group + c * lanes_in<V>, last_vector);
            groups[c] =
                load<V>(layer.weights + order.start(position) + input / Layer::group * order.step(position)) * wanted;
        }
        return merge_groups<Layer::group>(groups, 0, lane_numbers<V>{});
    }
}

template <class V, class Pass, class Layer, class In, class Finish>
NETBAKE_INLINE constexpr void multiply_tangents(Pass pass, Layer layer, In in, Finish finish) noexcept {
    Layer::kernel::multiply(pass, layer, in, [](auto zeros, size_t) NETBAKE_INLINE { return zeros; }, finish);
}

/// W times a unit row is that input's weights, so the first layer needs no product.
template <class V, class Pass, class Layer, size_t Inputs, class Finish>
NETBAKE_INLINE constexpr void multiply_tangents(Pass /*pass*/, Layer layer, unit_rows<Inputs> in,
                                                Finish finish) noexcept {
    for_each_item<divide_up(Layer::neurons, lanes_in<V>), 4>([&](size_t c) NETBAKE_INLINE {
        const size_t n = c * lanes_in<V>;
        for_each_item<Pass::height * Pass::most_tiles, Pass::height>(
            [&](size_t r) NETBAKE_INLINE { finish(weights_from<V>(layer, in.first + r, n), r, n); });
    });
}

/// Stores W in. If there are `gains`, which are one padded row, each tangent is multiplied by them.
template <class Pass, class Layer, class In, class Buffer, class... Gains>
NETBAKE_INLINE constexpr auto dense_tangents(Pass pass, Layer layer, In in, Buffer& out, Gains... gains) noexcept {
    static_assert((Gains::is_padded && ...));
    using V = vec<typename Pass::number, row_lanes<Pass, Layer::neurons>>;
    multiply_tangents<V>(pass, layer, in, [&](V sum, size_t r, size_t n) NETBAKE_INLINE {
        store(out.data + r * Buffer::stride + n, (sum * ... * load<V>(gains.data + n)));
    });
    return row_view<lane<V>, Layer::neurons, Buffer::stride, true>{out.data};
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
