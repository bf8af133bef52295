#pragma once

/// Starting weights. The facts of a layer's activation choose one of three rules:
///
/// - A sigmoid layer with biases follows Nguyen and Widrow (1990), as the toolbox's `initnw` does.
/// - A rectifier layer follows He and others (2015).
/// - Any other layer is uniform between -1 and 1.

#include <cstdint>
#include <span>

#include "../activations.hpp"
#include "../kernels/functions/exponential.hpp"
#include "../layer_shape.hpp"
#include "maths.hpp"
#include "random_stream.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The box that a layer's inputs fill: a range for each, or one that they all share.
struct input_box {
    std::span<const value_range> ranges{};
    value_range shared{};

    constexpr value_range range(size_t i) const noexcept { return ranges.empty() ? shared : ranges[i]; }

    // Each end is halved first, so that a huge range does not overflow.
    constexpr double half_width(size_t i) const noexcept { return range(i).high / 2 - range(i).low / 2; }
    constexpr double middle(size_t i) const noexcept { return range(i).low / 2 + range(i).high / 2; }

    constexpr bool varies(size_t i) const noexcept { return half_width(i) > 0; }
};

/// The box that a layer's outputs fill. Those of any layer but a sigmoid are taken to lie between -1 and 1.
constexpr input_box box_after(layer_shape layer) noexcept {
    const function_facts facts = activation_facts(layer.function);
    return {.shared = facts.active_range > 0 ? facts.range : value_range{}};
}

/// The length of the vector that the next `count` numbers of a stream make. The stream is a copy, so the caller can
/// draw the same numbers again and need not store them.
constexpr double length_of_next(random_stream random, size_t count) noexcept {
    double squares = 0;
    for (size_t i = 0; i < count; ++i) {
        const double component = random.symmetric();
        squares += component * component;
    }
    return square_root(squares);
}

/// The sign of the next number of a stream, likewise.
constexpr double sign_of_next(random_stream random) noexcept { return random.symmetric() > 0 ? 1 : -1; }

/// Nguyen-Widrow: gives each neuron a random direction, and spreads their active regions evenly over the box.
/// A constant input gets a weight of 0.
template <class T>
constexpr void spread_neurons(layer_shape layer, input_box box, random_stream& random, T* parameters) noexcept {
    fill(parameters, 0, layer.parameter_count());
    size_t dimensions = 0;
    for (size_t i = 0; i < layer.inputs; ++i) {
        if (box.varies(i)) ++dimensions;
    }
    if (dimensions == 0) return;

    // Along each dimension there is room for neurons^(1 / dimensions) active regions. Nguyen and Widrow's factor
    // widens each, so that neighbours overlap.
    constexpr double overlap_factor = 0.7;
    const auto neurons = static_cast<double>(layer.neurons);
    const double share_of_box = kernels::exponential(-logarithm(neurons) / static_cast<double>(dimensions));
    const double weight_length = overlap_factor * activation_facts(layer.function).active_range / share_of_box;
    const bool is_periodic = activation_facts(layer.function).is_periodic;

    for (size_t n = 0; n < layer.neurons; ++n) {
        const double position = layer.neurons == 1 ? 0 : 2 * static_cast<double>(n) / (neurons - 1) - 1;
        const double net_input_at_middle = weight_length * position * sign_of_next(random);
        // Waves of one frequency add up to no other, so the neurons of a periodic layer get evenly rising ones.
        const double frequency_share = is_periodic ? static_cast<double>(n + 1) / neurons : 1;
        const double stretch = weight_length * frequency_share / length_of_next(random, dimensions);
        double bias = net_input_at_middle;
        for (size_t i = 0; i < layer.inputs; ++i) {
            if (!box.varies(i)) continue;
            const double weight = stretch * random.symmetric() / box.half_width(i);
            parameters[n * layer.inputs + i] = static_cast<T>(weight);
            bias -= weight * box.middle(i);
        }
        parameters[layer.weight_count() + n] = static_cast<T>(bias);
    }
}

template <class T>
constexpr void draw_uniform(double limit, random_stream& random, T* values, size_t count) noexcept {
    for (size_t k = 0; k < count; ++k) values[k] = static_cast<T>(limit * random.symmetric());
}

template <class T>
constexpr void initialize_layer(layer_shape layer, input_box box, random_stream& random, T* parameters) noexcept {
    const function_facts& facts = activation_facts(layer.function);
    if (facts.active_range > 0 && layer.has_bias) {
        spread_neurons(layer, box, random, parameters);
    } else if (facts.is_rectifier) {
        // He's variance is 2 / inputs, and numbers uniform in ±limit have a variance of limit^2 / 3.
        const double limit = square_root(6 / static_cast<double>(layer.inputs));
        draw_uniform(limit, random, parameters, layer.weight_count());
        if (layer.has_bias) fill(parameters + layer.weight_count(), 0, layer.neurons);
    } else {
        draw_uniform(1, random, parameters, layer.parameter_count());
    }
}

/// Sets every parameter of a network. `input_ranges` has one range for each input, or is empty for -1...1.
template <class T>
constexpr void initialize(std::span<const layer_shape> layers, std::span<const value_range> input_ranges,
                          std::uint64_t seed, T* parameters) noexcept {
    random_stream random{seed};
    input_box box{.ranges = input_ranges};
    for (const layer_shape layer : layers) {
        initialize_layer(layer, box, random, parameters);
        parameters += layer.parameter_count();
        box = box_after(layer);
    }
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
