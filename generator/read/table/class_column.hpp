#pragma once

#include <optional>

#include "table/dataset.hpp"
#include "table/table_reader.hpp"

namespace netbake::generator::tables {

/// A model that ends in softmax and has no labels takes them from the table's one column of classes: the numbers from
/// 0, or else one label for each output, in order. Gives nothing, and reads nothing, for any other model or table.
std::optional<dataset> read_with_class_column(const model& known, table_reader& table, targets_are targets,
                                              const column_choice& choice);

}  // namespace netbake::generator::tables
