#ifndef NETBAKE_KERNELS_LAYER_HPP
#define NETBAKE_KERNELS_LAYER_HPP

/// A Layer is a light description of a dense layer, which points to its arrays and is passed by value. It has `inputs`
/// and `neurons`, a `bias` padded with zeros to 64 bytes, and the `kernel` that multiplies by its weights:
///
///     Layer::kernel::multiply(pass, layer, in, start, finish)
///
/// For each row r of a pass by rows, and each vector V of neurons from n on, that calls
///
///     finish(start(V{}, n) + W in, r, n)
///
/// V has `row_lanes` lanes for the layer's neurons. What its lanes beyond the last neuron hold means nothing.
/// `kernel_for` in detail/plan.hpp chooses the kernel. integer/layer.hpp has the other kind of Layer.

#include "rows/pass.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// A dense layer's arrays. Its Kernel calls finish(start(V{}, n) + W in, r, n) for each row r and vector of neurons n.
template <class Kernel, class T, size_t Inputs, size_t Neurons, size_t Group = 1>
struct dense_layer {
    using kernel = Kernel;
    static constexpr size_t inputs = Inputs;
    static constexpr size_t neurons = Neurons;
    static constexpr size_t group = Group;  ///< how many inputs have their weights side by side for each neuron
    const T* weights;
    const T* bias;
};

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels

#endif
