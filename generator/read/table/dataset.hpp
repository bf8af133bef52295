#pragma once

/// Reads a table into the numbers that a network sees. This header and input_stream.hpp are the folder's interface.
///
/// Each stage takes what the one above it gives:
///
///   line_reader    bytes into lines of UTF-8
///   row_reader     lines into cells
///   table_reader   cells into rows of data, by the `layout` that the top of the file shows
///   row_store      complete rows into a dataset, but for those that hold a sentinel
///
/// For a new model the table decides what each column holds (inferred_columns.hpp). For a model that exists, the model
/// does (column_match.hpp, model_rows.hpp). Where the text allows two readings, the reader throws an `error` that
/// names the place and how to settle it.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/dataset.hpp"
#include "table/missing_values.hpp"
#include "table/table_source.hpp"

namespace netbake::generator {

enum class task { regress, classify };

/// What the user has said about a table's columns. Each is given by its name, or by its number from 1.
struct column_choice {
    std::vector<std::string> targets{};  ///< the last column where empty
    std::vector<std::string> ignored{};
    std::optional<task> kind{};  ///< where unset, a text target is classified
    missing_values missing{};
    /// The training rows, for a table that is held out beside them. They show where each column's readings lie.
    const dataset* training = nullptr;

    // These two are for a new model.
    std::vector<std::string> kept{};        ///< inputs even if they only count rows or time
    std::optional<std::string> split_by{};  ///< no input, but the dataset's `label_of_row`
};

/// Whether the caller wants the targets that a table may hold beside a model's inputs.
enum class targets_are { required, optional, unread };

/// Reads a table to train a new model on.
dataset read_training_table(const table_source& source, const column_choice& choice);

/// Likewise for several tables with the same columns, in any order. The first says which is the last column.
dataset read_training_tables(std::span<const table_source> sources, const column_choice& choice);

/// Reads the columns that an existing model takes and gives. Optional targets that the table lacks stay empty.
dataset read_table_for(const model& known, const table_source& source, targets_are targets,
                       const column_choice& choice = {});

}  // namespace netbake::generator
