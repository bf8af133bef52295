#pragma once

/// The model's column names and labels, from the names and labels in the file.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"
#include "onnx/interpreter.hpp"

namespace netbake::generator::importing {

/// Refuses a name that is too long, or is not UTF-8.
std::string checked_name(std::string_view name);

/// A tensor "action" has the columns "action_0", "action_1" and so on, or "action" if it is one number.
std::vector<column> columns_of(std::string_view name, std::size_t width);

/// A column for each value of the row, or none where the names of the graph's inputs say nothing about a table.
std::vector<column> input_columns(std::span<const row_part> inputs);

/// The labels of a tensor that is a label or a map, as a table spells them. Refuses two that are alike.
std::vector<std::string> labels_of(const tensor& output);

}  // namespace netbake::generator::importing
