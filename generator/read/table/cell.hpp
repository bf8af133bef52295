#pragma once

/// What the text of one cell means. Cells come without the blanks around them.

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace netbake::generator::tables {

/// A cell is a `number` if it was meant as one, even if it cannot be read: "1,234.5" is no word.
enum class cell_kind { missing, number, word };

enum class decimal_mark { unknown, point, comma };

/// Whether the cell is empty, or one of the ways in which programs write "no value".
bool is_missing(std::string_view cell);

/// Likewise among numbers, where Python's "None" cannot be a category.
bool is_missing_number(std::string_view cell);

cell_kind kind_of(std::string_view cell);

/// The double nearest to a cell that has either decimal mark and no other mark. So a number that is too large for a
/// double gives infinity, and one that is too small gives 0.
std::optional<double> number_in(std::string_view cell);

inline bool is_whole(double value) { return value == std::trunc(value); }

/// The mark that a number holds, or `unknown` for one that has none.
decimal_mark mark_in(std::string_view number);

/// Whether the mark in a number such as 1,234 or 1.234 might stand between thousands.
bool may_be_thousands(std::string_view number);

/// What surrounds the digits in "12 mm" or "$12". It is empty for "1,234.5", and nothing where there are no digits.
std::optional<std::string> unit_of(std::string_view cell);

/// The one spelling of a class number, whether it was written 3, 3.0 or 3e0.
std::string class_label(double number);

/// How many numbers and words there are among some cells.
struct cell_counts {
    std::size_t numbers = 0;
    std::size_t words = 0;

    void add(std::string_view cell);
    bool is_empty() const { return numbers + words == 0; }
    bool is_numeric() const { return numbers > 0 && numbers >= words; }
};

}  // namespace netbake::generator::tables
