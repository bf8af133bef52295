#pragma once

/// Reads a table that itself decides what its columns hold, and what their categories are.

#include <optional>
#include <string>

#include "table/column_match.hpp"
#include "table/dataset.hpp"
#include "table/table_reader.hpp"

namespace netbake::generator::tables {

/// The targets that the user named, or else the last column, with all other columns that are not ignored as inputs.
column_selection select_columns(const table_reader& table, const column_choice& choice);

/// Reads all rows. With `task::classify`, a target of whole numbers gets categories as a text column does. The numbers
/// in the column to split by are only names, so none of them is taken for a sentinel.
dataset read_inferred_columns(table_reader& table, const column_selection& selection, std::optional<task> kind,
                              const std::optional<std::string>& split_by = {});

}  // namespace netbake::generator::tables
