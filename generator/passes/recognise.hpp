#pragma once

#include "model/graph.hpp"

namespace netbake::generator {

/// Replaces GELU, SiLU and layer norm, however they are spelled out in smaller steps, by their own nodes.
/// Constants may be off by the rounding of `number_type`.
graph recognise_functions(graph network, precision number_type);

}  // namespace netbake::generator
