#include "quantise/dynamic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/rows.hpp"
#include "quantise/round_weights.hpp"

namespace netbake::generator {
namespace {

/// Keeps a layer of zeros from being divided by zero.
constexpr double least_size = 1e-20;

std::vector<double> column_peaks(std::span<const double> rows, std::size_t width) {
    std::vector<double> peaks;
    for (const auto [low, high] : column_ranges(rows, width)) peaks.push_back(std::max(-low, high));
    return peaks;
}

/// Gives each input and its weights the same size, the root of their product, so that they share the rounding error.
std::vector<double> balancing_gains(std::span<const double> weights, std::span<const double> inputs,
                                    std::size_t width) {
    const std::vector<double> input_sizes = column_peaks(inputs, width);
    const std::vector<double> weight_sizes = column_peaks(weights, width);
    const double total = std::inner_product(input_sizes.begin(), input_sizes.end(), weight_sizes.begin(), 0.0);
    // An input that the typical rows hardly move is not taken to stay that small.
    const double least_product = std::max(total / static_cast<double>(width) / 10, least_size);

    std::vector<double> gains(width);
    for (std::size_t i = 0; i < width; ++i) {
        const double product = std::max(input_sizes[i] * weight_sizes[i], least_product);
        gains[i] = rounded_to_float(weight_sizes[i] / std::sqrt(product));
    }
    return gains;
}

}  // namespace

dynamic_encoding encode_dynamically(const float_encoding& layer, int bits, std::span<const double> inputs,
                                    bool are_bounded) {
    const std::size_t neurons = layer.bias.size();
    const std::size_t width = layer.weights.size() / neurons;
    const std::vector<double> gains =
        are_bounded ? std::vector(width, 1.0) : balancing_gains(layer.weights, inputs, width);
    dynamic_encoding encoded{.bits = bits, .weights = {}, .unit = {}, .bias = layer.bias, .input_gain = gains};
    const weight_limits limits = weight_limits::of(bits, encoded.input_reach() + 1, 0x1p31);

    std::vector<double> mean_inputs = column_means(inputs, width);
    for (std::size_t i = 0; i < width; ++i) mean_inputs[i] *= gains[i];

    std::vector<double> weights(width);
    for (std::size_t n = 0; n < neurons; ++n) {
        for (std::size_t i = 0; i < width; ++i)
            weights[i] = gains[i] == 0 ? 0 : layer.weights[n * width + i] / gains[i];
        encoded.unit.push_back(std::max(least_unit(weights, limits), least_size));
        encoded.bias[n] += round_weights(weights, encoded.unit.back(), limits, mean_inputs, encoded.weights);
    }
    return encoded;
}

}  // namespace netbake::generator
