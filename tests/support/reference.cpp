#include "support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "support/exact_functions.hpp"

namespace netbake::testing {
namespace {

using namespace generator;
using row = std::vector<double>;

double activate(activation kind, double s, std::optional<double> alpha) {
    return static_cast<double>(exact_function_named(facts_of(kind).name)(s, alpha));
}

row softmax(row y) {
    const double peak = std::ranges::max(y);
    double total = 0;
    for (double& value : y) total += value = std::exp(value - peak);
    for (double& value : y) value /= total;
    return y;
}

row compute(const input_op&, const row& x, const row&, std::size_t) { return x; }

row compute(const dense_op& op, const row& x, const row&, std::size_t width) {
    row y(width);
    for (std::size_t n = 0; n < width; ++n) {
        double sum = op.bias.empty() ? 0 : op.bias[n];
        for (std::size_t i = 0; i < x.size(); ++i) sum += op.weights[n * x.size() + i] * x[i];
        y[n] = activate(op.function, sum, op.alpha);
    }
    return op.function == activation::softmax ? softmax(y) : y;
}

row compute(const affine_op& op, const row& x, const row&, std::size_t width) {
    row y(width);
    for (std::size_t i = 0; i < width; ++i) y[i] = (x[i] - op.offset[i]) * op.gain[i] + op.shift[i];
    return y;
}

row compute(const activation_op& op, row x, const row&, std::size_t) {
    for (double& value : x) value = activate(op.function, value, op.alpha);
    return op.function == activation::softmax ? softmax(x) : x;
}

double apply(const function_op& op, double s) {
    if (op.kind == function::clip) return std::min(std::max(s, op.low), op.high);
    if (op.kind == function::log_softmax) return std::log(s);
    return static_cast<double>(exact_function_named(facts_of(op.kind).name)(s, {}));
}

row compute(const function_op& op, row x, const row&, std::size_t) {
    if (op.kind == function::log_softmax) x = softmax(x);
    for (double& value : x) value = apply(op, value);
    return x;
}

row compute(const norm_op& op, row x, const row&, std::size_t width) {
    double mean = 0, variance = 0;
    for (const double value : x) mean += op.centres ? value / static_cast<double>(width) : 0;
    for (const double value : x) variance += (value - mean) * (value - mean) / static_cast<double>(width);
    for (double& value : x) value = (value - mean) / std::sqrt(variance + op.epsilon);
    return x;
}

double combine(pairing kind, double a, double b) {
    switch (kind) {
    case pairing::add: return a + b;
    case pairing::subtract: return a - b;
    case pairing::multiply: return a * b;
    case pairing::divide: return a / b;
    case pairing::maximum: return std::isunordered(a, b) ? std::nan("") : std::max(a, b);
    case pairing::minimum: return std::isunordered(a, b) ? std::nan("") : std::min(a, b);
    case pairing::greater: return a > b ? 1 : 0;
    case pairing::greater_or_equal: break;
    }
    return a >= b ? 1 : 0;
}

row compute(const pairwise_op& op, row x, const row& other, std::size_t width) {
    for (std::size_t i = 0; i < width; ++i) x[i] = combine(op.kind, x[i], other[i]);
    return x;
}

row compute(const pick_op& op, const row& x, const row&, std::size_t) {
    row y;
    for (const std::size_t from : op.from) y.push_back(x[from]);
    return y;
}

row compute(const join_op&, row x, const row& other, std::size_t) {
    x.insert(x.end(), other.begin(), other.end());
    return x;
}

row compute(const constant_op& op, const row&, const row&, std::size_t) { return op.values; }

}  // namespace

std::vector<double> reference_outputs(const graph& network, std::span<const double> inputs) {
    std::vector<double> outputs;
    for (; !inputs.empty(); inputs = inputs.subspan(network.input_count())) {
        const auto x = inputs.first(network.input_count());
        std::vector<row> values{row(x.begin(), x.end())};
        for (const node& each : std::span(network.nodes).subspan(1)) {
            const std::vector<node_id> from = each.operands.empty() ? std::vector<node_id>{0} : each.operands;
            values.push_back(std::visit(
                [&](const auto& op) { return compute(op, values[from.front()], values[from.back()], each.width); },
                each.op));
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

graph network_of_every_step() {
    graph net = with_random_layers(graph(5), {{19, activation::leaky_relu}});
    std::get<dense_op>(net.nodes.back().op).alpha = 0.2;
    const node_id trunk = net.output();
    const auto then = [&](node_id operand, const operation& op) {
        return net.add(op, {operand}, net.nodes[operand].width);
    };
    const node_id normed = then(then(trunk, norm_op{1e-3, true}), activation_op{activation::elu, 0.5});
    const node_id gate = then(then(trunk, norm_op{1e-2, false}), function_op{function::gelu_tanh});
    net.add(pairwise_op{pairing::add}, {trunk, net.add(pairwise_op{pairing::multiply}, {normed, gate}, 19)}, 19);
    net = with_random_layers(net, {{5}});
    const node_id head = net.add(pairwise_op{pairing::add}, {net.output(), 0}, 5);
    const node_id positive = then(then(head, function_op{function::abs}), affine_op::uniform(5, 2, 0.5));
    std::vector<node_id> parts{then(head, activation_op{activation::softmax}),
                               then(head, function_op{function::clip, -0.5, 0.7}), net.add(pick_op{{4, 0, 0}}, {0}, 3),
                               net.add(constant_op{{1.5, -2}}, {}, 2)};
    for (const function kind : {function::exp, function::erf, function::log_softmax})
        parts.push_back(then(head, function_op{kind}));
    for (const function kind : {function::log, function::sqrt, function::reciprocal})
        parts.push_back(then(positive, function_op{kind}));
    node_id all = head;
    for (const node_id part : parts)
        all = net.add(join_op{}, {all, part}, net.nodes[all].width + net.nodes[part].width);
    return net;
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
