// Finding the rows whose inputs repeat those of another row, exactly or but for a little noise.
#pragma once

#include <cstddef>
#include <vector>

#include "model/dataset.hpp"

namespace netbake::generator {

/// The different points that a table's inputs take, numbered in the order in which they first come.
struct input_points {
    std::vector<std::size_t> point_of_row{};
    std::vector<std::size_t> first_row{};  ///< of each point

    std::size_t count() const { return first_row.size(); }
};

/// Rows with equal inputs are one point.
input_points exact_points(const dataset& data);

/// Joins the points that huddle together with empty space around them, as repeated readings of one setting do. Points
/// that are close only because the table is dense stay apart. The time is linear in the rows.
input_points join_near_points(const dataset& data, input_points exact);

/// One input's value in each of these rows.
std::vector<double> input_values(const dataset& data, std::size_t input, const std::vector<std::size_t>& rows);

}  // namespace netbake::generator
