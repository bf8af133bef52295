#pragma once

/// Makes sure that a graph's numbers can be written in a precision. Both functions throw, and name the layer, if one
/// is not finite or is too large.

#include "model/graph.hpp"
#include "passes/simplify.hpp"

namespace netbake::generator {

/// For a graph that is written as it stands.
void check_fits(const graph& network, precision number_type);

/// Checks the graph both before and after `simplify`, whose folding can make a weight larger.
graph checked_and_simplified(const graph& network, precision number_type, const layer_test& keeps_weights = {});

}  // namespace netbake::generator
