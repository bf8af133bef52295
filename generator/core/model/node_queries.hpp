#pragma once

/// Small questions about a graph's nodes, for code that looks for patterns in it.

#include <optional>
#include <span>
#include <variant>

#include "model/graph.hpp"

namespace netbake::generator {

/// The node's operation if it is of this kind, or else null.
template <class Operation>
const Operation* operation_at(const graph& network, node_id id) {
    return std::get_if<Operation>(&network.nodes[id].op);
}

/// Whether the node ends in this activation, with or without a dense layer before it.
bool ends_in(const graph& network, node_id id, activation kind);

bool is_function(const graph& network, node_id id, function kind);
bool is_pairing(const graph& network, node_id id, pairing kind);

/// The node of one value that this node repeats. A node of one value counts as repeating itself.
std::optional<node_id> repeated_value(const graph& network, node_id id);

/// Whether the node gives its operand's values as they are, and in their order.
bool is_identity(const graph& network, node_id id);

/// The number that fills the list, if one does.
std::optional<double> uniform_value(std::span<const double> values);

/// slope x + intercept
struct line {
    double slope = 1;
    double intercept = 0;
};

/// The scaling as one line, if it treats every value alike.
std::optional<line> as_uniform_line(const affine_op& scaling);

/// Whether two numbers differ by no more than a product of a few constants does when a file stores those in this type.
bool are_equal_as_stored(double a, double b, precision number_type);

}  // namespace netbake::generator
