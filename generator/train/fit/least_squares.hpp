// Linear least squares for any shape of table, whose columns may be constant or collinear.
#pragma once

#include <cstddef>
#include <vector>

#include "fit/rows.hpp"

namespace netbake::generator {

/// The weights W that minimise |targets - W inputs|^2, and of those the smallest. There is no bias, so each column
/// should have a mean of 0, and all about the same spread. The weight from input i to target t is at t * inputs + i.
/// Takes at least one row.
std::vector<double> least_squares(const row_set& rows);

}  // namespace netbake::generator
