#pragma once

/// Makes one dataset of several tables that have the same columns.

#include <span>
#include <string>
#include <vector>

#include "model/dataset.hpp"

namespace netbake::generator {

/// The rows of each part in turn. Columns are matched by name and keep the first part's order, and a column has the
/// categories of all the parts. `names` are those of the parts' files, for the errors and the notes.
dataset join_tables(std::vector<dataset> parts, std::span<const std::string> names);

}  // namespace netbake::generator
