#ifndef NETBAKE_KERNELS_ROWS_SMALL_KERNEL_HPP
#define NETBAKE_KERNELS_ROWS_SMALL_KERNEL_HPP

/// The simplest product. Each of the other kernels buys speed on some shape, and a small layer needs none of that.

#include "pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// For a layer with a few inputs and a few vectors of neurons. Each input has a line of weights, one for each neuron.
struct small_kernel {
    template <class Pass, class Layer, class In, class Start, class Finish, class T = typename Pass::number>
    NETBAKE_INLINE static constexpr void multiply(Pass pass, Layer layer, In in, Start start, Finish finish) noexcept {
        using V = vec<T, row_lanes<Pass, Layer::neurons>>;
        constexpr size_t line = round_up(Layer::neurons, covering_bytes(Layer::neurons * sizeof(T)) / sizeof(T));
        for (size_t r = 0; r < pass.rows(); ++r) {
            NETBAKE_UNROLL
            for (size_t n = 0; n < Layer::neurons; n += lanes_in<V>) {
                V sums[2]{start(V{}, n), -V{}};  // they take turns, which halves the wait
                NETBAKE_UNROLL
                for (size_t i = 0; i < Layer::inputs; ++i)
                    sums[i % 2] += load<V>(layer.weights + i * line + n) * in.data[r * In::stride + i];
                finish(sums[0] + sums[1], r, n);
            }
        }
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
