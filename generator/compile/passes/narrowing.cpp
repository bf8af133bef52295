#include "passes/narrowing.hpp"

#include <algorithm>
#include <cmath>
#include <netbake/kernels/narrow.hpp>
#include <numeric>

#include "model/rows.hpp"

namespace netbake::generator {
namespace {

std::vector<double> column_peaks(std::span<const double> rows, std::size_t width) {
    std::vector<double> peaks(width);
    for (; !rows.empty(); rows = rows.subspan(width)) {
        for (std::size_t i = 0; i < width; ++i) peaks[i] = std::max(peaks[i], std::abs(rows[i]));
    }
    return peaks;
}

/// Gives each input and its weights the same size, the root of their product, so that they share the rounding error.
/// An input that the typical rows hardly move is not taken to stay that small.
std::vector<double> balancing_gains(const dense_op& layer, std::size_t width, std::span<const double> inputs) {
    const std::vector<double> sizes = column_peaks(inputs, width);
    std::vector<double> gains = column_peaks(layer.weights, width);
    const double mean = std::inner_product(sizes.begin(), sizes.end(), gains.begin(), 0.0) / static_cast<double>(width);
    for (std::size_t i = 0; i < width; ++i) {
        gains[i] = rounded_to_float(gains[i] / std::sqrt(std::max({sizes[i] * gains[i], mean / 10, 1e-20})));
    }
    return gains;
}

}  // namespace

dense_op narrowed(dense_op layer, layer_shape shape, std::size_t terms, std::span<const double> inputs,
                  bool are_bounded) {
    const std::vector<double> gains =
        are_bounded ? std::vector(shape.inputs, 1.0) : balancing_gains(layer, shape.inputs, inputs);
    const std::vector<double> means = column_means(inputs, shape.inputs);
    const double largest_integer = terms == 2 ? 32767 : 127;
    // Rounding adds at most a half to each weight.
    const double largest_total = 0x1p31 / (kernels::input_reach(terms) + 1) - static_cast<double>(shape.inputs) / 2;

    layer.bias.resize(shape.neurons);
    layer.cheap = {
        .is_rough = layer.cheap.is_rough, .terms = terms, .has_bounded_inputs = are_bounded, .input_gain = gains};
    for (std::size_t n = 0; n < shape.neurons; ++n) {
        double* const weights = &layer.weights[n * shape.inputs];
        double peak = 1e-20, total = 0;
        for (std::size_t i = 0; i < shape.inputs; ++i) {
            const double size = gains[i] == 0 ? 0 : std::abs(weights[i] / gains[i]);
            peak = std::max(peak, size), total += size;
        }
        const double step = layer.cheap.step.emplace_back(std::max(peak / largest_integer, total / largest_total));
        for (std::size_t i = 0; i < shape.inputs; ++i) {
            const double unit = step * gains[i], rounded = unit == 0 ? 0 : std::rint(weights[i] / unit) * unit;
            layer.bias[n] += (weights[i] - rounded) * means[i];
            weights[i] = rounded;
        }
    }
    return layer;
}

}  // namespace netbake::generator
