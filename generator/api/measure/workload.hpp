#pragma once

/// Keeps measurements that run a model many times quick, however large the table or the model. The work is counted,
/// not timed, so that every machine gives the same figures.

#include <cstddef>

#include "fit/rows.hpp"
#include "model/graph.hpp"

namespace netbake::generator {

/// Multiply-adds in about a second of one core.
inline constexpr std::size_t work_budget = 5'000'000'000;

/// Roughly what it takes to measure the error on one row, in multiply-adds.
std::size_t work_per_row(const graph& network);

/// All the rows, or else `most` of them from all over the table.
row_set sample_of_rows(const graph& network, sample_rows rows, std::size_t most);

}  // namespace netbake::generator
