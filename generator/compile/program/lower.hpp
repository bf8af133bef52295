#pragma once

/// The one lowering: from a graph to a floating-point program that computes the same, but for rounding.

#include "model/graph.hpp"
#include "program/program.hpp"

namespace netbake::generator {

/// Simplifies the graph first. Throws, naming the layer, if a number does not fit the precision.
program lower(const graph& network, precision number_type, code_style style);

}  // namespace netbake::generator
