#include <algorithm>

#include "engine/engine.hpp"
#include "model/graph.hpp"

namespace netbake::generator {
namespace {

using rows = std::vector<double>;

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
        if (op.cheap.is_rough) shape.function = activation::purelin;
        const rows rounded = op.cheap.terms > 1 ? rounded_inputs(op.cheap, operand()) : rows{};
        rows out = run_layer(shape, op.weights.data(), shape.has_bias ? op.bias.data() : nullptr,
                             rounded.empty() ? operand() : rounded, number_type);
        if (op.cheap.is_rough) activate_roughly(op.function, out);
        return out;
    }

    rows operator()(const affine_op& op) const {
        rows out = operand();
        for (double* row = out.data(); row != out.data() + out.size(); row += current.width) {
            for (std::size_t i = 0; i < current.width; ++i) row[i] = (row[i] - op.offset[i]) * op.gain[i] + op.shift[i];
        }
        return out;
    }
};

}  // namespace

std::vector<double> evaluate_node(const graph& network, node_id wanted, std::span<const double> inputs,
                                  precision number_type) {
    std::vector<double> outputs;
    outputs.reserve(inputs.size() / network.input_count() * network.nodes[wanted].width);
    while (!inputs.empty()) {
        const auto part = inputs.first(std::min(inputs.size(), rows_at_once * network.input_count()));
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
