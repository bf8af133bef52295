#pragma once

/// The pass that trades accuracy for speed, within a tolerance.

#include <optional>
#include <span>

#include "input_box.hpp"
#include "program/program.hpp"

namespace netbake::generator {

/// Where a tolerance must hold: on the data and near it or, with no data, throughout the box.
struct tolerance_goal {
    double tolerance = 0;
    const graph& reference;
    const input_box& box;
    std::span<const double> data;  ///< row-major

    /// The largest error that a search finds there.
    double worst_error(const program& code) const;
};

/// A float program with the shortcuts that save the most time and keep the goal. None if even the program as it is
/// misses the goal, or leaves no margin for an error that the search did not find.
std::optional<program> trade_accuracy(const program& code, const tolerance_goal& goal);

}  // namespace netbake::generator
