#pragma once

/// Helpers for row-major values, in which each row has `width` of them.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include <netbake/layer_shape.hpp>

namespace netbake::generator {

/// The smallest range that holds both.
constexpr value_range hull(value_range a, value_range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

/// Takes at least one row.
std::vector<value_range> column_ranges(std::span<const double> values, std::size_t width);

std::vector<double> column_means(std::span<const double> values, std::size_t width);

/// Evenly spaced rows, so that a long or sorted table is neither slow nor lopsided.
std::vector<double> thin_out(std::span<const double> values, std::size_t width, std::size_t most_rows);

using row_transform = std::function<std::vector<double>(std::span<const double>)>;

/// Joins the results of `transform` on one block of rows after another. The blocks are short enough that the
/// `values_per_row` which it works with stay in the cache, so a long table takes little memory.
std::vector<double> map_blocks(std::span<const double> values, std::size_t width, std::size_t values_per_row,
                               const row_transform& transform);

}  // namespace netbake::generator
