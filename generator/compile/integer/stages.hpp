#pragma once

/// A chain of layers, taken apart for rounding, with the ranges that its values cover.

#include <array>
#include <cmath>

#include "model/graph.hpp"

namespace netbake::generator {

/// A dense layer without its activation, and the steps on each side of it.
struct stage {
    std::vector<node> before;  ///< scalings and picks
    node layer;
    graph function{1};  ///< of one value; empty for a linear layer or a softmax
    activation kind = activation::purelin;
    std::vector<double> input_means{};
    std::vector<value_range> ranges{};  ///< of the net inputs

    bool needs_table() const { return function.output() > 0 && kind != activation::relu; }
    /// Level on the left, and the identity on the right.
    bool ends_straight() const {
        const auto* const only = function.output() == 1 ? std::get_if<function_op>(&function.nodes.back().op) : nullptr;
        const bool bends = kind == activation::silu || kind == activation::gelu || kind == activation::softplus ||
                           kind == activation::elu || (only != nullptr && only->kind == generator::function::gelu_tanh);
        return bends && std::abs(signature().front()) < 4;
    }
    /// Layers whose functions agree here share a table.
    std::vector<double> signature() const { return evaluate(function, std::array{-1e6, -3.0, -1.0, 0.5, 2.0, 1e6}); }
};

[[noreturn]] void refuse_graph();

/// Returns the steps that follow the last layer.
std::vector<node> split_into_stages(const graph& network, std::vector<stage>& stages);

/// Takes row-major inputs.
void calibrate(std::span<stage> stages, std::vector<double> rows, std::size_t width);

}  // namespace netbake::generator
