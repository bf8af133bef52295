// The reference interpreter: what a graph computes, in double. Every stated error is measured against it.

#include "model/dense_product.hpp"
#include "model/graph.hpp"
#include "model/row_math.hpp"
#include "model/rows.hpp"

namespace netbake::generator {
namespace {

using math = row_math<double>;
using rows = math::rows;

/// Computes one node for a block of rows, given the earlier nodes' values.
struct node_evaluator {
    const graph& network;
    const node& current;
    const std::vector<rows>& values;
    std::size_t row_count;

    const rows& operand(std::size_t k = 0) const { return values[current.operands[k]]; }
    std::size_t operand_width(std::size_t k = 0) const { return network.nodes[current.operands[k]].width; }

    rows activate(const activation_op& op, rows net_inputs) const {
        if (op.function == activation::softmax) return math::softmax(std::move(net_inputs), current.width);
        return math::apply(op, std::move(net_inputs));
    }

    rows operator()(const input_op&) const { return values.front(); }

    rows operator()(const dense_op& op) const {
        return activate({op.function, op.alpha}, dense_product(op.weights, op.bias, operand_width(), operand()));
    }

    rows operator()(const activation_op& op) const { return activate(op, operand()); }

    rows operator()(const function_op& op) const {
        if (op.kind == function::log_softmax) return math::log_softmax(operand(), current.width);
        return math::apply(op, operand());
    }

    rows operator()(const affine_op& op) const { return math::scale(op.offset, op.gain, op.shift, operand()); }
    rows operator()(const norm_op& op) const { return math::normalise(op, operand(), current.width); }
    rows operator()(const pairwise_op& op) const { return math::combine(op.kind, operand(0), operand(1)); }
    rows operator()(const pick_op& op) const { return math::pick(op.from, operand(), operand_width()); }
    rows operator()(const constant_op& op) const { return math::repeat(op.values, row_count); }

    rows operator()(const join_op&) const {
        return math::join(operand(0), operand_width(0), operand(1), operand_width(1));
    }
};

}  // namespace

std::vector<double> evaluate_node(const graph& network, node_id wanted, std::span<const double> inputs) {
    std::size_t values_per_row = 0;
    for (const node& each : network.nodes) values_per_row += each.width;

    return map_blocks(inputs, network.input_count(), values_per_row, [&](std::span<const double> block) {
        const std::size_t row_count = block.size() / network.input_count();
        std::vector<rows> values{rows(block.begin(), block.end())};
        for (const node& current : std::span(network.nodes).subspan(1, wanted)) {
            values.push_back(std::visit(node_evaluator{network, current, values, row_count}, current.op));
        }
        return std::move(values.back());
    });
}

}  // namespace netbake::generator
