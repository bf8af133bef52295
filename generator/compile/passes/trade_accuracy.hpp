#pragma once

#include <functional>

#include "model/graph.hpp"

namespace netbake::generator {

/// Only the C++ kernels can multiply a float network in integers.
enum class shortcut_set { activations, all };

/// The network with the shortcuts that save the most time while `error_of` it stays within the budget.
/// `inputs` are typical rows.
graph trade_accuracy(graph network, std::span<const double> inputs, const std::function<double(const graph&)>& error_of,
                     double budget, shortcut_set allowed);

}  // namespace netbake::generator
