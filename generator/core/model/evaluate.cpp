#include <algorithm>
#include <numeric>

#include "engine/engine.hpp"
#include "model/formulas.hpp"

namespace netbake::generator {
namespace {

using rows = std::vector<double>;

void take_log_softmax(std::span<double> row) {
    const double peak = std::ranges::max(row);
    double total = 0;
    for (double& value : row) total += std::exp(value -= peak);
    for (double& value : row) value -= std::log(total);
}

/// Computes one node for some rows, given the earlier nodes' values.
struct node_evaluator {
    const graph& network;
    const node& current;
    const std::vector<rows>& values;
    precision number_type;

    const rows& operand(std::size_t k = 0) const { return values[current.operands[k]]; }

    rows operator()(const input_op&) const { return values.front(); }

    rows operator()(const dense_op& op) const {
        layer_shape shape = shape_of(network, current);
        if (op.cheap.is_rough || op.alpha) shape.function = activation::purelin;
        const rows rounded = op.cheap.terms > 1 ? rounded_inputs(op.cheap, operand()) : rows{};
        rows out = run_layer(shape, op.weights.data(), shape.has_bias ? op.bias.data() : nullptr,
                             rounded.empty() ? operand() : rounded, number_type);
        if (op.cheap.is_rough) activate_roughly(op.function, out);
        return op.alpha ? applied(activation_op{op.function, op.alpha}, std::move(out)) : out;
    }

    rows operator()(const affine_op& op) const {
        rows out = operand();
        for (double* row = out.data(); row != out.data() + out.size(); row += current.width) {
            for (std::size_t i = 0; i < current.width; ++i) row[i] = (row[i] - op.offset[i]) * op.gain[i] + op.shift[i];
        }
        return out;
    }

    rows operator()(const activation_op& op) const {
        if (op.function != activation::softmax) return applied(op, operand());
        return by_rows([](std::span<double> row) {
            take_log_softmax(row);
            for (double& value : row) value = std::exp(value);
        });
    }

    rows operator()(const function_op& op) const {
        return op.kind == function::log_softmax ? by_rows(take_log_softmax) : applied(op, operand());
    }

    rows operator()(const norm_op& op) const {
        return by_rows([&](std::span<double> row) {
            const auto count = static_cast<double>(row.size());
            const double mean = op.centres ? std::accumulate(row.begin(), row.end(), 0.0) / count : 0;
            for (double& value : row) value -= mean;
            const double spread =
                std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / count + op.epsilon);
            for (double& value : row) value /= spread;
        });
    }

    rows operator()(const pairwise_op& op) const {
        return paired([&](double a, double b) -> double {
            switch (op.kind) {
            case pairing::add: return a + b;
            case pairing::subtract: return a - b;
            case pairing::multiply: return a * b;
            case pairing::divide: return a / b;
            case pairing::maximum: return a < b || std::isnan(b) ? b : a;
            case pairing::minimum: return b < a || std::isnan(b) ? b : a;
            case pairing::greater: return a > b;
            case pairing::greater_or_equal: break;
            }
            return a >= b;
        });
    }

    rows operator()(const pick_op& op) const {
        return gathered([&](std::size_t r, std::size_t k) { return at(0, r, op.from[k]); });
    }

    rows operator()(const join_op&) const {
        const std::size_t first = width_of(0);
        return gathered([&](std::size_t r, std::size_t k) { return k < first ? at(0, r, k) : at(1, r, k - first); });
    }

    rows operator()(const constant_op& op) const {
        return gathered([&](std::size_t, std::size_t k) { return op.values[k]; });
    }

private:
    std::size_t width_of(std::size_t k) const { return network.nodes[current.operands[k]].width; }
    double at(std::size_t k, std::size_t r, std::size_t i) const { return operand(k)[r * width_of(k) + i]; }

    static rows applied(const auto& op, rows out) {
        with_formula<double>(op, [&](auto formula) {
            for (double& value : out) value = formula.value(value);
        });
        return out;
    }

    rows by_rows(auto change) const {
        rows out = operand();
        for (std::size_t first = 0; first < out.size(); first += current.width)
            change(std::span(out).subspan(first, current.width));
        return out;
    }

    rows paired(auto combine) const {
        rows out = operand();
        std::ranges::transform(out, operand(1), out.begin(), combine);
        return out;
    }

    rows gathered(auto value) const {
        rows out(values.front().size() / network.input_count() * current.width);
        for (std::size_t k = 0; k < out.size(); ++k) out[k] = value(k / current.width, k % current.width);
        return out;
    }
};

}  // namespace

std::vector<double> evaluate_node(const graph& network, node_id wanted, std::span<const double> inputs,
                                  precision number_type) {
    std::vector<double> outputs;
    outputs.reserve(inputs.size() / network.input_count() * network.nodes[wanted].width);
    std::size_t row_size = 0;
    for (const node& each : network.nodes) row_size += each.width;
    const std::size_t part_rows = std::clamp<std::size_t>((std::size_t{1} << 24) / row_size, 1, rows_at_once);
    while (!inputs.empty()) {
        const auto part = inputs.first(std::min(inputs.size(), part_rows * network.input_count()));
        std::vector<rows> values;
        const auto keep = [&](rows computed) {
            if (number_type == precision::f32) std::ranges::transform(computed, computed.begin(), rounded_to_float);
            values.push_back(std::move(computed));
        };
        keep({part.begin(), part.end()});
        for (const node& current : std::span(network.nodes).subspan(1, wanted)) {
            keep(std::visit(node_evaluator{network, current, values, number_type}, current.op));
        }
        outputs.insert(outputs.end(), values.back().begin(), values.back().end());
        inputs = inputs.subspan(part.size());
    }
    return outputs;
}

}  // namespace netbake::generator
