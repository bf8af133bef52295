#pragma once

#include <cstddef>
#include <span>

#include "model/model.hpp"
#include "table/sample.hpp"

namespace netbake::generator::tables {

/// How many inputs come before the targets, in rows whose cells at `positions` are a model's inputs and targets.
/// All do, unless another place fits the training ranges, or the model's predictions, far better.
std::size_t place_of_targets(const model& known, std::span<const column> inputs, std::span<const column> outputs,
                             std::span<const sample_row> rows, std::span<const std::size_t> positions);

}  // namespace netbake::generator::tables
