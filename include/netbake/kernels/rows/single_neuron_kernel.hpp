#ifndef NETBAKE_KERNELS_ROWS_SINGLE_NEURON_KERNEL_HPP
#define NETBAKE_KERNELS_ROWS_SINGLE_NEURON_KERNEL_HPP

/// The product for a layer of one neuron, which is the last layer of most models.

#include "sum.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// A single neuron's weights lie side by side, so whole vectors of them meet whole vectors of inputs.
struct single_neuron_kernel {
    template <class Pass, class Layer, class In, class Start, class Finish, class T = typename Pass::number>
    NETBAKE_INLINE static constexpr void multiply(Pass pass, Layer layer, In in, Start start, Finish finish) noexcept {
        using V = vec<T, reading_lanes<Pass, In>>;
        for (size_t r = 0; r < pass.rows(); ++r) {
            const auto add = [&](V sum, auto i)
                                 NETBAKE_INLINE { return sum + load<V>(layer.weights + i) * read_at<V>(in, r, i); };
            finish(sum_over<In::width>(start(V{}, 0), add), r, 0);  // the bias is padded with zeros
        }
    }
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
