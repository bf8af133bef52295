#pragma once

#include <functional>

#include "model/graph.hpp"

namespace netbake::generator {

/// The network with the shortcuts that save the most time while `error_of` it stays within the budget.
/// `inputs` are typical rows.
graph trade_accuracy(graph network, std::span<const double> inputs, const std::function<double(const graph&)>& error_of,
                     double budget);

}  // namespace netbake::generator
