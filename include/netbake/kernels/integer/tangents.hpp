#pragma once

/// The tangents of a quantised first layer.

#include "../tangents/dense.hpp"
#include "layer.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// The weights from one input to a vector of neurons, as floats.
template <class V, class Words, size_t Inputs, size_t Terms>
NETBAKE_INLINE constexpr V weights_from(quantised_layer<Words, Inputs, Terms, true> layer, size_t input,
                                        size_t neuron) noexcept {
    const auto words = weights_from<bits_of<V>>(layer.words, input / Terms, neuron);
    const V integers = as_floats<V>(integer_product<Terms>::term(words, input % Terms));
    return integers * load<V>(layer.unit + neuron) * layer.gain[input];
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
