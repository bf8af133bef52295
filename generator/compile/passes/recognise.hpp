#pragma once

#include "model/graph.hpp"

namespace netbake::generator {

/// Replaces GELU, SiLU and layer norm, however they are spelled out in smaller steps, by their own nodes.
/// Constants may be off by the rounding of `number_type`.
graph recognise_functions(graph network, precision number_type);

/// Replaces a last logsig neuron whose p is given as (1 - p, p) by a softmax layer, which can be trained.
graph recognise_two_classes(graph network);

}  // namespace netbake::generator
