#include "quantise/fixed_layer.hpp"

#include <algorithm>
#include <cmath>

namespace netbake::generator {
namespace {

/// The tiled kernels carry an 8-bit neuron's sum times 256, beside its neighbour's, in 32 bits. A 16-bit neuron's sum
/// must fit them once it has lost `sum_shift` bits.
double largest_sum(fixed_point_format format) {
    const auto largest = static_cast<double>(largest_of(32));
    return format.outer_bits == 8 ? largest / 257 : std::ldexp(largest, format.sum_shift);
}

/// A little under 2^31, so that rounding a factor up cannot overflow it.
constexpr double largest_factor = 0x1.fp30;

/// A scaled sum is below 2^30, so adding a bias of this size cannot overflow.
constexpr double largest_bias = 0x1p29;

}  // namespace

fixed_layer::fixed_layer(const chain_layer& layer, std::span<const integer_scale> inputs,
                         std::span<const double> mean_inputs, fixed_point_format format, int input_bits)
    : weights_(layer.weights),
      bias_(layer.bias),
      mean_inputs_(layer.inputs),
      limits_(weight_limits::of(format.outer_bits, std::ldexp(1, input_bits - 1), largest_sum(format))),
      factor_of_one_(std::ldexp(1, fixed_point_format::factor_bits + format.sum_shift)) {
    for (std::size_t i = 0; i < layer.inputs; ++i) {
        const auto [unit, zero] = inputs[i];
        if (unit != 0) mean_inputs_[i] = (mean_inputs[i] - zero) / unit;
        for (std::size_t n = 0; n < layer.neurons(); ++n) {
            double& weight = weights_[n * layer.inputs + i];
            bias_[n] += weight * zero;
            weight *= unit;
        }
    }
}

std::span<const double> fixed_layer::weights_of(std::size_t n) const {
    return std::span(weights_).subspan(n * mean_inputs_.size(), mean_inputs_.size());
}

double fixed_layer::least_net_unit(std::size_t n, double zero) const {
    const double for_the_factor = least_unit(weights_of(n), limits_) * factor_of_one_ / largest_factor;
    return std::max(for_the_factor, std::abs(bias_[n] - zero) / largest_bias);
}

fixed_encoding fixed_layer::encode(std::span<const net_input_scale> scales) const {
    fixed_encoding encoded;
    for (std::size_t n = 0; n < bias_.size(); ++n) {
        const net_input_scale& scale = scales[n];
        double factor = std::max(std::ceil(least_unit(weights_of(n), limits_) / scale.unit * factor_of_one_), 1.0);
        if (const auto shift = scale.ramp_shift) factor = 32 * std::ceil(std::max(factor - *shift, 0.0) / 32) + *shift;
        encoded.factor.push_back(static_cast<std::int32_t>(factor));

        const double weight_unit = scale.unit * factor / factor_of_one_;
        const double lost = round_weights(weights_of(n), weight_unit, limits_, mean_inputs_, encoded.weights);
        // The half makes up for the shift after the factor, which rounds down.
        const double bias = std::rint((bias_[n] + lost - scale.zero) / scale.unit + 0.5);
        encoded.bias.push_back(static_cast<std::int32_t>(std::clamp(bias, -2 * largest_bias, 2 * largest_bias - 1)));
    }
    return encoded;
}

}  // namespace netbake::generator
