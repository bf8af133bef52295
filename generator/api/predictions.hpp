#pragma once

/// Runs a model on each row of a table, and prints its outputs as it goes.

#include <cstdio>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "predictions/prediction_writer.hpp"
#include "table/dataset.hpp"

namespace netbake::generator {

/// From one row of inputs or more to as many rows of outputs, both row-major.
using row_function = std::function<std::vector<double>(std::span<const double>)>;

struct prediction_options {
    column_choice columns{};  ///< the targets and other columns that are no inputs
    prediction_format format = prediction_format::csv;
    row_function compute{};  ///< where empty, the model's graph is evaluated in double
};

/// Writes a row for each row of the table, in constant memory. Returns notes for the user.
std::vector<std::string> write_predictions(const model& known, const table_source& table, std::FILE* out,
                                           const prediction_options& options = {});

}  // namespace netbake::generator
