#pragma once

#include <span>

#include "../activations.hpp"
#include "../kernels/functions/exponential.hpp"
#include "../layer_shape.hpp"
#include "maths.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// SplitMix64 (Steele, Lea and Flood 2014): the same numbers on every machine, and at compile time.
struct random_stream {
    std::uint64_t state;

    constexpr std::uint64_t next() noexcept {
        std::uint64_t mixed = state += 0x9E3779B97F4A7C15;
        mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
        return mixed ^ (mixed >> 31);
    }
    /// Uniform between -1 and 1, and never 0.
    constexpr double symmetric() noexcept { return static_cast<double>((next() >> 11) | 1) * 0x1p-52 - 1; }
};

/// Nguyen-Widrow: spreads the neurons' active regions evenly over the box that the inputs fill.
template <class T, class Ranges>
constexpr void spread_neurons(layer_shape layer, Ranges range_of, random_stream& random, T* parameters) noexcept {
    const auto half_width = [&](size_t i) { return range_of(i).high / 2 - range_of(i).low / 2; };
    size_t varying = 0;
    for (size_t i = 0; i < layer.inputs; ++i) varying += half_width(i) > 0 ? 1U : 0U;
    fill(parameters, 0, layer.parameter_count());
    if (varying == 0) return;

    const auto neurons = static_cast<double>(layer.neurons);
    const double length = 0.7 * activation_facts(layer.function).active_range /
                          kernels::exponential(-logarithm(neurons) / static_cast<double>(varying));
    for (size_t n = 0; n < layer.neurons; ++n) {
        // The direction is drawn twice, first to measure it, so that it needs no storage.
        random_stream preview = random;
        double squares = 0;
        double side = 0;
        for (size_t i = 0; i < varying; ++i) {
            const double component = preview.symmetric();
            squares += component * component;
            if (i == 0) side = component > 0 ? 1 : -1;
        }
        const double scale = length / square_root(squares);
        double bias = layer.neurons == 1 ? 0 : length * (2 * static_cast<double>(n) / (neurons - 1) - 1) * side;
        for (size_t i = 0; i < layer.inputs; ++i) {
            if (!(half_width(i) > 0)) continue;
            const double weight = scale * random.symmetric() / half_width(i);
            parameters[n * layer.inputs + i] = static_cast<T>(weight);
            bias -= weight * (range_of(i).low / 2 + range_of(i).high / 2);
        }
        parameters[layer.weight_count() + n] = static_cast<T>(bias);
    }
}

template <class T>
constexpr void initialize(std::span<const layer_shape> layers, std::span<const value_range> input_ranges,
                          std::uint64_t seed, T* parameters) noexcept {
    random_stream random{seed};
    for (size_t l = 0; l < layers.size(); parameters += layers[l++].parameter_count()) {
        const layer_shape layer = layers[l];
        const bool is_sigmoid = activation_facts(layer.function).active_range > 0;
        if (is_sigmoid && layer.has_bias) {
            const auto range_of = [&](size_t i) {
                if (l == 0) return input_ranges.empty() ? value_range{} : input_ranges[i];
                const function_facts& before = activation_facts(layers[l - 1].function);
                return before.active_range > 0 ? before.range : value_range{};
            };
            spread_neurons(layer, range_of, random, parameters);
            continue;
        }
        const bool rectifies = activation_facts(layer.function).is_rectifier;
        const double reach = rectifies ? square_root(6 / static_cast<double>(layer.inputs)) : 1;
        const size_t drawn = rectifies ? layer.weight_count() : layer.parameter_count();
        for (size_t k = 0; k < layer.parameter_count(); ++k) {
            parameters[k] = k < drawn ? static_cast<T>(reach * random.symmetric()) : T{};
        }
    }
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
