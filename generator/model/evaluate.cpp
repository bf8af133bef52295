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
        const layer_shape shape = shape_of(network, current);
        return run_layer(shape, op.weights.data(), shape.has_bias ? op.bias.data() : nullptr, operand(), number_type);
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

std::vector<double> evaluate(const graph& network, std::span<const double> inputs, precision number_type) {
    std::vector<double> outputs;
    outputs.reserve(inputs.size() / network.input_count() * network.output_count());
    while (!inputs.empty()) {
        const auto part = inputs.first(std::min(inputs.size(), rows_at_once * network.input_count()));
        std::vector<rows> values{rows(part.begin(), part.end())};
        for (const node& current : std::span(network.nodes).subspan(1)) {
            values.push_back(std::visit(node_evaluator{network, current, values, number_type}, current.op));
            if (number_type == precision::f32)
                std::ranges::transform(values.back(), values.back().begin(), rounded_to_float);
        }
        outputs.insert(outputs.end(), values.back().begin(), values.back().end());
        inputs = inputs.subspan(part.size());
    }
    return outputs;
}

}  // namespace netbake::generator
