#pragma once

/// Tells whether a float can carry a model's inputs and outputs at all, however well the work between them is done.
/// It cannot where their values are far from zero beside their spread, as Unix times are, or are beyond its range.

#include <span>

#include "input_box.hpp"

namespace netbake::generator {

/// `data` is row-major and within the box. It may be empty.
bool needs_doubles(const model& source, const input_box& box, std::span<const double> data);

}  // namespace netbake::generator
