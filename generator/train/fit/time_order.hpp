// Telling rows that follow one another in time from rows that are only sorted, or written by nested loops.
#pragma once

#include <cstddef>
#include <optional>

#include "fit/copies.hpp"
#include "model/dataset.hpp"

namespace netbake::generator {

/// Whether some target is much nearer to that of the next row than to those of distant ones.
bool has_drifting_target(const dataset& data, const input_points& points);

/// The first input that wanders up and down in small steps, if a target also stays close to its value in the row
/// before. A row's neighbours then give its target away. Rows that repeat the point before them are passed over.
std::optional<std::size_t> drifting_input(const dataset& data, const input_points& points);

}  // namespace netbake::generator
