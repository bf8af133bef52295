#pragma once

/// Which of a model's inputs can reach its outputs. MATLAB, for one, removes inputs that were constant in training,
/// and what a table holds for those is of no consequence.

#include <vector>

#include "model/graph.hpp"

namespace netbake::generator::tables {

/// A flag for each input value. It is false only where the graph leaves the value out; a weight of 0 still uses it.
std::vector<bool> used_inputs(const graph& network);

}  // namespace netbake::generator::tables
