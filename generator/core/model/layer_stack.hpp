#pragma once

/// Converts between a graph and the flat form in which a chain of dense layers is trained and declared as a type.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/graph.hpp"
#include "model/logarithms.hpp"

namespace netbake::generator {

/// A graph that is one chain of dense layers, in the form that trainers, typed networks and the model file share.
struct layer_stack {
    std::vector<layer_shape> layers{};
    std::vector<double> parameters{};  ///< layer after layer: the rows of weights, then the biases
    std::optional<affine_op> input_scaling{};
    std::optional<affine_op> output_scaling{};
    log_columns logs{};  ///< outside the scalings
};

/// Whether the graph is only dense layers, between optional scalings, and with no logarithms.
bool is_layer_stack(const graph& network);

/// Throws if it is not, logarithms apart. A layer may also read only some values, and then gets weights of 0 for the
/// others.
layer_stack to_layer_stack(const graph& given);

graph to_graph(const layer_stack& stack);

inline bool ends_in_softmax(std::span<const layer_shape> layers) {
    return layers.back().function == activation::softmax;
}

/// "3-10-1"
std::string layer_sizes(std::span<const layer_shape> layers);

/// "input<3>, dense<10, tansig>", with a prefix on each of the library's names.
std::string typed_layers(std::span<const layer_shape> layers, std::string_view prefix = "");

}  // namespace netbake::generator
