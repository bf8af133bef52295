#pragma once

/// Gives a float layer a dynamic encoding, in which it multiplies in integers and scales each row as it comes.

#include <span>
#include <vector>

#include <netbake/layer_shape.hpp>

#include "program/constants.hpp"

namespace netbake::generator {

/// How the values of one input of a layer lie in typical rows.
struct input_spread {
    value_range range;  ///< all of a layer's inputs are within theirs in nearly every row, seen or not
    double mean = 0;
    double variance = 0;
};

/// From two or more typical row-major inputs of this layer. No input of any row is outside `limits`.
std::vector<input_spread> spreads_of(const float_encoding& layer, std::span<const double> inputs, value_range limits);

/// `bits` is 8 or 16. `inputs` are the spreads of the `typical` rows.
dynamic_encoding encode_dynamically(const float_encoding& layer, int bits, std::span<const input_spread> inputs,
                                    std::span<const double> typical);

/// Turns a row of inputs into the layer's integers, and returns its excess. Tangents take no shift, and always have the
/// excess of their own peak.
double round_inputs(const dynamic_encoding& layer, std::span<double> row, bool are_tangents);

}  // namespace netbake::generator
