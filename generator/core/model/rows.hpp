#pragma once

/// Summaries of row-major values, in which each row has `width` of them.

#include <cstddef>
#include <span>
#include <vector>

#include <netbake/layer_shape.hpp>

namespace netbake::generator {

/// Takes at least one row.
std::vector<value_range> column_ranges(std::span<const double> values, std::size_t width);

std::vector<double> column_means(std::span<const double> values, std::size_t width);

/// Evenly spaced rows, so that a long or sorted table is neither slow nor lopsided.
std::vector<double> thin_out(std::span<const double> values, std::size_t width, std::size_t most_rows);

}  // namespace netbake::generator
