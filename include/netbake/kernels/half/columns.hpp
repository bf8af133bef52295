#pragma once

/// A layer of halves in a pass by columns. That repeats single weights across a vector, and to widen each by itself
/// would cost as much as its products. So a panel at a time is widened on the stack, and serves all the rows.

#include "../columns/dense.hpp"
#include "layer.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

template <class Pass, class Kernel, size_t Inputs, size_t Neurons, class In, class Start, class Finish>
NETBAKE_INLINE inline void multiply_columns(Pass pass, half_layer<Kernel, Inputs, Neurons> layer, In in, Start start,
                                            Finish finish) noexcept {
    using V = vec<float>;
    constexpr size_t panel_width = packing_of<decltype(layer)>.panel_width();
    alignas(V) float floats[Inputs * panel_width];
    for_each_tile<Neurons, panel_width>([&](auto count, size_t first) NETBAKE_INLINE {
        constexpr size_t neurons = decltype(count)::value;
        constexpr size_t step = padded_width(neurons, sizeof(float));
        NETBAKE_UNROLL_BY_4
        for (size_t k = 0; k < Inputs * step; k += lanes_in<V>) {
            store(floats + k, load<V>(layer.weights + (first * Inputs + k)));
        }
        const auto from_zero = [&](size_t) NETBAKE_INLINE { return 0.0F; };
        const auto scale = [&](V sum, size_t n, size_t top, size_t r)
                               NETBAKE_INLINE { finish(sum * layer.unit + start(n), n, top, r); };
        for_each_tile<neurons, neurons_at_a_time(neurons, Pass::vectors), 1>([&](auto some, size_t n) NETBAKE_INLINE {
            multiply_neurons<plain_product, decltype(some)::value, 1, step>(pass, floats + n, first + n, in, from_zero,
                                                                            scale);
        });
    });
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
