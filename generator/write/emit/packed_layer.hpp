#pragma once

#include "emit/program.hpp"

namespace netbake::generator {

/// The kernels' name for an activation's formula.
std::string formula_name(activation function, precision arithmetic, bool is_rough = false);

/// The type and the numbers of a dense layer as the kernels take it. `number` is what the source calls the arithmetic.
constant packed_layer(const dense_op& op, layer_shape shape, precision arithmetic, std::string_view number);

}  // namespace netbake::generator
