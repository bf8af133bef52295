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

    const rows& operand(std::size_t k = 0) const { return values[current.operands[k]]; }

    rows operator()(const input_op&) const { return values.front(); }

    rows operator()(const dense_op& op) const {
        const layer_shape shape{network.nodes[current.operands[0]].width, current.width, op.function, !op.bias.empty()};
        return run_layer(shape, op.weights.data(), shape.has_bias ? op.bias.data() : nullptr, operand());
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

std::vector<double> evaluate(const graph& network, std::span<const double> inputs) {
    std::vector<double> outputs;
    outputs.reserve(inputs.size() / network.input_count() * network.output_count());
    while (!inputs.empty()) {
        const auto part = inputs.first(std::min(inputs.size(), rows_at_once * network.input_count()));
        std::vector<rows> values{rows(part.begin(), part.end())};
        for (const node& current : std::span(network.nodes).subspan(1)) {
            values.push_back(std::visit(node_evaluator{network, current, values}, current.op));
        }
        outputs.insert(outputs.end(), values.back().begin(), values.back().end());
        inputs = inputs.subspan(part.size());
    }
    return outputs;
}

}  // namespace netbake::generator
