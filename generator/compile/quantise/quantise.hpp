#pragma once

/// The pass from a float program to an integer one, whose scales are all fixed beforehand.
/// No sum can overflow, whatever the inputs, and no value saturates for inputs within the box.

#include <span>

#include "input_box.hpp"
#include "program/program.hpp"

namespace netbake::generator {

/// The biases make up for the weights' rounding on the `typical` rows, which are row-major.
/// Throws if the program is no chain of layers, or has weights too large for the width.
program quantise(const program& code, integer_width width, const input_box& box, std::span<const double> typical);

}  // namespace netbake::generator
