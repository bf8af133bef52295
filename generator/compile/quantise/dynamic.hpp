#pragma once

/// Gives a float layer a dynamic encoding, in which it multiplies in integers and scales each row as it comes.

#include <span>

#include "program/constants.hpp"

namespace netbake::generator {

/// `inputs` are typical row-major inputs of this layer. `bits` is 8 or 16. Bounded inputs are all within -1 to 1.
dynamic_encoding encode_dynamically(const float_encoding& layer, int bits, std::span<const double> inputs,
                                    bool are_bounded);

}  // namespace netbake::generator
