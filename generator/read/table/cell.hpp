#pragma once

/// What the text of one cell means.

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace netbake::generator::tables {

/// A cell is a `number` if it was meant as one, even if it cannot be read: "1,234.5" is no word.
enum class cell_kind { missing, number, word };

enum class decimal_mark { unknown, point, comma };

bool is_missing(std::string_view cell);
cell_kind kind_of(std::string_view cell);

/// The value of a cell with either decimal mark and no other. One too large for a double is infinite.
std::optional<double> number_in(std::string_view cell);

inline bool is_whole(double value) { return value == std::trunc(value); }

/// The mark that a number holds, or `unknown` for one that has none.
decimal_mark mark_in(std::string_view number);

/// Whether the mark in a number such as 1,234 or 1.234 might stand between thousands.
bool may_be_thousands(std::string_view number);

/// What surrounds the number in "12 mm" or "$12", or nothing if the cell is not of that form.
std::optional<std::string> unit_of(std::string_view cell);

/// The one spelling of a class number, whether it was written 3, 3.0 or 3e0.
std::string class_label(double number);

}  // namespace netbake::generator::tables
