#pragma once

/// Tables as the numbers that a network sees.

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator {

enum class task { regress, classify };

/// Complete rows in the user's units, row-major, with categories and labels spread over values of 0 and 1.
struct dataset {
    std::vector<column> input_columns;
    std::vector<column> target_columns;
    std::size_t rows = 0;
    std::vector<double> inputs;
    std::vector<double> targets;
    std::vector<std::string> notes;  ///< what the user should be told, such as how many rows were left out
};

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
