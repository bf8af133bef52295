#pragma once

/// A model that ends in softmax has an output for each class, but a table has one column of classes. An imported model
/// may have no labels to tie the two together, and then takes them from the table.

#include <optional>

#include "table/dataset.hpp"
#include "table/table_reader.hpp"

namespace netbake::generator::tables {

/// The outputs are the classes numbered from 0, or else the column's labels in order, if there is one for each output.
/// Gives nothing, and reads nothing, for any other model, or a table that has no such column.
std::optional<dataset> read_with_class_column(const model& known, table_reader& table, targets_are targets,
                                              const column_choice& choice);

}  // namespace netbake::generator::tables
