#pragma once

/// The shape of a layer as a plain value, which typed networks, the trainers and the generator all share.

#include <cstddef>
#include <span>

#include "activation_enum.hpp"

namespace netbake {

/// A dense layer without its values. Its parameters are one row of weights for each neuron, then the biases.
struct layer_shape {
    std::size_t inputs = 0;
    std::size_t neurons = 0;
    activation function = activation::purelin;
    bool has_bias = true;

    constexpr std::size_t weight_count() const noexcept { return inputs * neurons; }
    constexpr std::size_t parameter_count() const noexcept { return weight_count() + (has_bias ? neurons : 0); }
};

constexpr std::size_t count_parameters(std::span<const layer_shape> layers) noexcept {
    std::size_t count = 0;
    for (const layer_shape& layer : layers) count += layer.parameter_count();
    return count;
}

/// The smallest and largest values that an input or an output takes.
struct value_range {
    double low = -1;
    double high = 1;

    friend constexpr bool operator==(const value_range&, const value_range&) = default;
};

}  // namespace netbake
