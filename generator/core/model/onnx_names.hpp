#pragma once

/// The ONNX operators that are exactly one of the graph's operations, and need no attribute. The ONNX reader and writer
/// both go by these tables, so one line here makes a new activation or function import and export.

#include <array>

#include "model/graph.hpp"
#include "support/choices.hpp"

namespace netbake::generator {

/// Each acts on one value at a time.
inline constexpr auto onnx_activations = std::to_array<named<activation>>({
    {"Relu", activation::relu},
    {"Sigmoid", activation::logsig},
    {"Sin", activation::sine},
    {"Softplus", activation::softplus},
    {"Tanh", activation::tansig},
});

/// Likewise.
inline constexpr auto onnx_functions = std::to_array<named<function>>({
    {"Abs", function::abs},
    {"Erf", function::erf},
    {"Exp", function::exp},
    {"Log", function::log},
    {"Reciprocal", function::reciprocal},
    {"Sqrt", function::sqrt},
});

}  // namespace netbake::generator
