#pragma once

/// Which inputs matter to a model, and how its outputs respond to each.
///
/// An input's importance is found by permutation (Breiman, 2001): it takes its value from another row, and the error is
/// measured again. Its response is its partial dependence (Friedman, 2001): it is swept across its range in each of
/// some typical rows, and the outputs are averaged.

#include <cstddef>
#include <span>
#include <vector>

#include "fit/rows.hpp"
#include "model/model.hpp"
#include "report/content.hpp"

namespace netbake::generator {

/// The value at a share of the way along a range, or along its logarithm.
double value_between(value_range range, double share, bool is_logarithmic);

/// Rows without targets, drawn evenly within the model's input ranges, which it must have.
row_set rows_within_ranges(const model& known);

/// For each of these targets. Takes at least one row. Rows without targets are judged against the model's own outputs.
input_influence measure_influence(const model& known, sample_rows rows, std::span<const std::size_t> targets);

}  // namespace netbake::generator
