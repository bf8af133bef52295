#include "support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

namespace netbake::testing {
namespace {

using namespace generator;
using row = std::vector<double>;

double activate(activation kind, double s) {
    if (std::isnan(s)) return s;
    const double not_minus_infinity = std::max(s, std::numeric_limits<double>::lowest());
    switch (kind) {
    case activation::tansig: return std::tanh(s);
    case activation::logsig: return 1 / (1 + std::exp(-s));
    case activation::bipolar: return std::tanh(s / 2);
    case activation::relu: return std::max(s, 0.0);
    case activation::leaky_relu: return s < 0 ? 0.01 * s : s;
    case activation::elu: return s < 0 ? std::expm1(s) : s;
    case activation::silu: return not_minus_infinity / (1 + std::exp(-s));
    case activation::gelu: return not_minus_infinity / 2 * std::erfc(-s / std::numbers::sqrt2);
    case activation::softplus: return std::max(s, 0.0) + std::log1p(std::exp(-std::abs(s)));
    case activation::purelin:
    case activation::softmax: break;
    }
    return s;
}

row softmax(row y) {
    const double peak = std::ranges::max(y);
    double total = 0;
    for (double& value : y) total += value = std::exp(value - peak);
    for (double& value : y) value /= total;
    return y;
}

row compute(const input_op&, const row& x, std::size_t) { return x; }

row compute(const dense_op& op, const row& x, std::size_t width) {
    row y(width);
    for (std::size_t n = 0; n < width; ++n) {
        double sum = op.bias.empty() ? 0 : op.bias[n];
        for (std::size_t i = 0; i < x.size(); ++i) sum += op.weights[n * x.size() + i] * x[i];
        y[n] = activate(op.function, sum);
    }
    return op.function == activation::softmax ? softmax(y) : y;
}

row compute(const affine_op& op, const row& x, std::size_t width) {
    row y(width);
    for (std::size_t i = 0; i < width; ++i) y[i] = (x[i] - op.offset[i]) * op.gain[i] + op.shift[i];
    return y;
}

}  // namespace

std::vector<double> reference_outputs(const graph& network, std::span<const double> inputs) {
    std::vector<double> outputs;
    for (; !inputs.empty(); inputs = inputs.subspan(network.input_count())) {
        const auto x = inputs.first(network.input_count());
        std::vector<row> values{row(x.begin(), x.end())};
        for (const node& each : std::span(network.nodes).subspan(1)) {
            const row& operand = values[each.operands.front()];
            values.push_back(std::visit([&](const auto& op) { return compute(op, operand, each.width); }, each.op));
        }
        outputs.insert(outputs.end(), values.back().begin(), values.back().end());
    }
    return outputs;
}

std::vector<double> reference_slopes(const graph& network, std::span<const double> inputs) {
    const std::size_t width = network.input_count(), outputs = network.output_count();
    std::vector<double> slopes(inputs.size() * outputs);
    for (std::size_t at = 0; at < inputs.size(); ++at) {
        const std::size_t r = at / width, i = at % width;
        const double step = 0x1p-22 * std::max(1.0, std::abs(inputs[at]));
        row x(&inputs[r * width], &inputs[r * width] + width);
        x[i] = inputs[at] + step;
        const row above = reference_outputs(network, x);
        x[i] = inputs[at] - step;
        const row below = reference_outputs(network, x);
        for (std::size_t k = 0; k < outputs; ++k)
            slopes[(r * outputs + k) * width + i] = (above[k] - below[k]) / (2 * step);
    }
    return slopes;
}

std::vector<double> random_values(std::size_t count, std::uint64_t seed, double size) {
    std::mt19937_64 random(seed);
    std::vector<double> values(count);
    for (double& value : values) value = static_cast<float>((static_cast<double>(random()) * 0x1p-63 - 1) * size);
    return values;
}

graph with_random_layers(graph network, const std::vector<layer_choice>& layers) {
    for (const auto& [neurons, function, has_bias] : layers) {
        const std::size_t inputs = network.output_count(), seed = 2 * network.nodes.size();
        network.append(dense_op{random_values(inputs * neurons, seed, 2 / std::sqrt(static_cast<double>(inputs))),
                                random_values(has_bias ? neurons : 0, seed + 1), function},
                       neurons);
    }
    return network;
}

double largest_difference(std::span<const double> got, std::span<const double> expected) {
    constexpr double mismatch = std::numeric_limits<double>::infinity();
    if (got.size() != expected.size()) return mismatch;
    double largest = 0;
    for (std::size_t k = 0; k < got.size(); ++k) {
        if (got[k] == expected[k] || (std::isnan(got[k]) && std::isnan(expected[k]))) continue;
        if (!std::isfinite(got[k]) || !std::isfinite(expected[k])) return mismatch;
        largest = std::max(largest, std::abs(got[k] - expected[k]) / std::max(1.0, std::abs(expected[k])));
    }
    return largest;
}

}  // namespace netbake::testing
