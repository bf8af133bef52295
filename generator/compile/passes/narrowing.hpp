#pragma once

#include "model/graph.hpp"

namespace netbake::generator {

/// The layer with its weights rounded to integers, `terms` of them to a 32-bit word, so that no sum can overflow.
/// `inputs` are typical row-major inputs of this layer.
dense_op narrowed(dense_op layer, layer_shape shape, std::size_t terms, std::span<const double> inputs,
                  bool are_bounded);

}  // namespace netbake::generator
