#include "integer/layer.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"

namespace netbake::generator {

// An 8-bit sum is carried times 256 beside its neighbour's, in 32 bits. A 16-bit sum must fit them over 256.
layer_rounding::layer_rounding(integer_width width, int input_bits, std::vector<double> means)
    : is_8_bits_(width == integer_width::int8),
      tile_(format_of(width).tile),
      means_(std::move(means)),
      largest_weight_(is_8_bits_ ? 127 : 32767),
      largest_total_(std::floor((0x1p31 - 1) * (is_8_bits_ ? 1.0 / 257 : 256) / std::ldexp(1, input_bits - 1))),
      factor_of_one_(is_8_bits_ ? 0x1p24 : 0x1p32) {}

/// Rounding adds at most a half to each weight, and at most doubles it.
double layer_rounding::least_unit(const real_neuron& neuron) const {
    double peak = 0, total = 0;
    for (const double weight : neuron.weights) peak = std::max(peak, std::abs(weight)), total += std::abs(weight);
    const double room = std::max(largest_total_ - static_cast<double>(means_.size()) / 2, largest_total_ / 2);
    return std::max(peak / largest_weight_, total / room);
}

double layer_rounding::least_step(const real_neuron& neuron, double zero) const {
    return std::max(least_unit(neuron) * factor_of_one_ / 0x1.fp30, std::abs(neuron.bias - zero) / 0x1p29);
}

layer_rounding::whole_neuron layer_rounding::rounded(const real_neuron& neuron, integer_scale scale) const {
    double factor = std::max(std::ceil(least_unit(neuron) / scale.step * factor_of_one_), 1.0);
    if (scale.shift) factor = 32 * std::ceil(std::max(factor - *scale.shift, 0.0) / 32) + *scale.shift;
    const double unit = scale.step * factor / factor_of_one_;
    whole_neuron whole{.weights = {}, .factor = static_cast<std::int32_t>(factor)};
    double bias = neuron.bias, total = 0;
    for (std::size_t i = 0; i < means_.size(); ++i) {
        const double weight = std::rint(neuron.weights[i] / unit);
        whole.weights.push_back(static_cast<std::int32_t>(weight));
        bias += (neuron.weights[i] - weight * unit) * means_[i];
        total += std::abs(weight);
    }
    // The half makes up for the kernel's shift, which rounds down.
    bias = std::rint((bias - scale.zero) / scale.step + 0.5);
    if (!(total <= largest_total_ && std::abs(bias) < 0x1p30)) throw error("a neuron's sum could overflow");
    whole.bias = static_cast<std::int32_t>(bias);
    return whole;
}

std::vector<std::uint32_t> layer_rounding::words(std::span<const real_neuron> neurons,
                                                 std::span<const integer_scale> scales) const {
    const std::size_t inputs = (means_.size() + tile_ - 1) / tile_ * tile_;
    std::vector<std::uint32_t> stream;
    for (std::size_t top = 0; top < neurons.size(); top += tile_) {
        std::vector<whole_neuron> tile(tile_);
        for (std::size_t n = 0; n < tile_; ++n) {
            if (top + n < neurons.size()) tile[n] = rounded(neurons[top + n], scales[top + n]);
            tile[n].weights.resize(inputs);
        }
        const auto half = [&](std::size_t side, std::size_t i) -> std::uint32_t {
            return static_cast<std::uint16_t>(
                is_8_bits_ ? tile[2 * side].weights[i] + 256 * tile[2 * side + 1].weights[i] : tile[side].weights[i]);
        };
        for (std::size_t i = 0; i < inputs; i += 2) {
            for (const std::size_t side : {0U, 1U}) stream.push_back(half(side, i) | half(side, i + 1) << 16);
        }
        for (const whole_neuron& each : tile)
            stream.insert(stream.end(),
                          {static_cast<std::uint32_t>(each.factor), static_cast<std::uint32_t>(each.bias)});
    }
    return stream;
}

}  // namespace netbake::generator
