#pragma once

/// The graph says what a model computes for one row of inputs, and nothing about how. Every reader makes one.
/// Each node yields a row of numbers from the rows of its operands. Below, x is a node's operand and y its result.

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include <netbake/layer_shape.hpp>

#include "model/functions.hpp"
#include "model/precision.hpp"

namespace netbake::generator {

/// The row of values that the caller passes in.
struct input_op {};

/// y = function(W x + bias). The weight from input i to neuron n is weights[n * inputs + i].
struct dense_op {
    std::vector<double> weights;
    std::vector<double> bias;  ///< empty in a bias-free layer
    activation function = activation::purelin;
    std::optional<double> alpha{};  ///< of leaky_relu or elu, where it is not the usual one
};

/// y = (x - offset) * gain + shift, for each value. The offset stays apart from the shift because
/// subtracting it first keeps the digits of an input that is far from zero.
struct affine_op {
    std::vector<double> offset;
    std::vector<double> gain;
    std::vector<double> shift;

    static affine_op uniform(std::size_t width, double gain, double shift);

    bool only_subtracts() const;
};

/// The map that undoes another. A column that the map flattens comes back as the map's offset.
affine_op inverse(const affine_op& map);

/// An activation that follows no dense layer.
struct activation_op {
    activation function = activation::purelin;
    std::optional<double> alpha{};

    bool operator==(const activation_op&) const = default;
};

/// A function that imported models use, and that training does not.
struct function_op {
    function kind = function::clip;
    double low = -HUGE_VAL;  ///< of clip
    double high = HUGE_VAL;  ///< likewise

    bool operator==(const function_op&) const = default;
};

/// y = (x - mean) / sqrt(variance + epsilon), over the row. RMS norm takes the mean to be 0.
struct norm_op {
    double epsilon = 0;
    bool centres = true;
};

enum class pairing { add, subtract, multiply, divide, maximum, minimum, greater, greater_or_equal };

/// Combines two operands of the same width, value by value. A comparison gives 1 where it holds, and 0 where it does
/// not. The maximum and the minimum are NaN where either operand is.
struct pairwise_op {
    pairing kind = pairing::add;
};

/// y[k] = x[from[k]]: a slice, a reordering or a broadcast.
struct pick_op {
    std::vector<std::size_t> from;
};

/// Two operands, one after the other.
struct join_op {};

/// The same values for every row. It has no operand.
struct constant_op {
    std::vector<double> values;
};

using operation = std::variant<input_op, dense_op, affine_op, activation_op, function_op, norm_op, pairwise_op, pick_op,
                               join_op, constant_op>;
using node_id = std::size_t;

struct node {
    operation op;
    std::vector<node_id> operands;
    std::size_t width = 0;  ///< how many values it yields
};

/// What a model computes for one row. Nodes follow their operands: the first is the input, the last the output.
struct graph {
    std::vector<node> nodes;

    explicit graph(std::size_t input_count = 0) : nodes{{input_op{}, {}, input_count}} {}

    std::size_t input_count() const { return nodes.front().width; }
    std::size_t output_count() const { return nodes.back().width; }
    node_id output() const { return nodes.size() - 1; }

    node_id add(operation op, std::vector<node_id> operands, std::size_t width);

    /// Adds a node that takes the current output.
    void append(operation op, std::size_t width) { add(std::move(op), {output()}, width); }
};

inline layer_shape shape_of(const graph& network, const node& dense) {
    const auto& op = std::get<dense_op>(dense.op);
    return {network.nodes[dense.operands.front()].width, dense.width, op.function, !op.bias.empty()};
}

std::vector<layer_shape> dense_shapes(const graph& network);

/// How many nodes read each node on the way to the output, which itself has the caller as its reader.
std::vector<std::size_t> count_readers(const graph& network);

void drop_unread_nodes(graph& network);

/// The reference interpreter: one node's values for row-major inputs, in double. Every processor gives the same bits.
std::vector<double> evaluate_node(const graph& network, node_id wanted, std::span<const double> inputs);

inline std::vector<double> evaluate(const graph& network, std::span<const double> inputs) {
    return evaluate_node(network, network.output(), inputs);
}

}  // namespace netbake::generator
