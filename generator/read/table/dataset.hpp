#pragma once

/// Reads a table into the numbers that a network sees.

#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>

#include "model/dataset.hpp"

namespace netbake::generator {

enum class task { regress, classify };

struct column_choice {
    std::vector<std::string> targets;  ///< the last column where empty
    std::vector<std::string> ignored;
    std::optional<task> kind;  ///< classify a text target where unset
};

enum class targets_are { required, optional };

/// Reads a table to train a new model on.
dataset read_training_table(const std::filesystem::path& table, const column_choice& choice);

/// Reads the columns that an existing model takes and gives. Optional targets that the table lacks stay empty.
dataset read_table_for(const model& known, const std::filesystem::path& table, targets_are targets,
                       const column_choice& choice = {});

/// From row-major inputs to outputs.
using row_function = std::function<std::vector<double>(std::span<const double>)>;

/// Writes the model's prediction for each row of the table as CSV, in constant memory. Returns notes for the user.
std::vector<std::string> write_predictions(const model& known, const std::filesystem::path& table, std::FILE* out,
                                           const row_function& in_place_of_model = {});

}  // namespace netbake::generator
