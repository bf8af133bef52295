#pragma once

/// The third stage of reading a table: its rows of data, their numbers, and the messages about cells that are wrong.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/layout.hpp"
#include "table/missing_values.hpp"
#include "table/row_tally.hpp"

namespace netbake::generator::tables {

/// Columns of a table, counting from 0 after any row label.
using positions = std::vector<std::size_t>;

/// Goes through the rows of data once, in constant memory, and checks that each has a cell for every column.
class table_reader {
public:
    /// Finds the layout, and stops before the first row of data.
    table_reader(const table_source& source, missing_values missing);
    table_reader(const table_reader&) = delete;
    table_reader& operator=(const table_reader&) = delete;

    const layout& shape() const { return shape_; }
    const missing_values& missing() const { return missing_; }
    const std::string& name() const { return lines_.name(); }

    /// An estimate from the file's size, on the high side; 0 for a pipe.
    std::size_t expected_rows() const;

    /// Of the table's bytes, once `next` has returned false.
    std::uint32_t checksum() const { return lines_.checksum(); }
    void skip_checksum() { lines_.skip_checksum(); }

    /// Moves to the next row that holds anything, if there is one. What follows is about that row.
    bool next();

    /// The empty lines just above the row or, after the last row, at the end of the table.
    const empty_lines& skipped() const { return rows_.skipped(); }

    std::size_t line() const { return rows_.line(); }
    std::string_view text(std::size_t column) const { return rows_.cells()[shape_.index_columns + column]; }

    /// The row's first cell that holds anything, be it a row label or in a column that is not read.
    std::string_view first_text() const;

    /// The finite number in a cell, or NaN for a missing one. Anything else is an error.
    double number(std::size_t column) {
        const double value = written_number(column);
        return is_named_missing(value) ? std::numeric_limits<double>::quiet_NaN() : value;
    }

    /// Whether a cell among categories holds a number that the user has named as missing.
    bool holds_named_missing(std::size_t column) const;

    /// "pump.csv:14"
    std::string place(std::size_t line) const { return lines_.place(line); }

    /// The number by which the user knows a column: from 1, and counting any row label.
    std::size_t column_number(std::size_t column) const { return shape_.index_columns + column + 1; }

    /// `column 3 ("pressure")`
    std::string describe(std::size_t column) const;

    /// `2 rows with a missing value, the first on line 5 in column 3 ("mass")`
    std::string describe_incomplete(const row_tally& rows) const;

    /// `pump.csv:14: column 3 ("pressure") holds "1.2.5", ` and then the problem.
    error bad_cell(std::size_t line, std::size_t column, std::string_view cell, std::string_view problem,
                   std::string hint) const;

    /// Likewise for a cell of the current row.
    error bad_cell(std::size_t column, std::string_view problem, std::string hint) const;

    error word_among_numbers(std::size_t line, std::size_t column, std::string_view word) const;
    error number_with_unit(std::size_t line, std::size_t column, std::string_view cell) const;

private:
    bool is_named_missing(double value) const {
        return std::ranges::find(missing_.named, value) != missing_.named.end();
    }
    double written_number(std::size_t column);
    double number_in_any_form(std::size_t column);
    void check_decimal_mark(std::size_t column);
    error unreadable_number(std::size_t column) const;
    error ragged_row() const;
    const char* hint_for_ragged_row(bool is_long) const;

    line_reader lines_;
    layout shape_;
    row_reader rows_;
    missing_values missing_;
    std::size_t first_data_line_ = 0;
};

/// Nearly every cell is a plain number with the table's own decimal mark, which needs no further checks.
/// This runs for each of them, so it is inline.
inline double table_reader::written_number(std::size_t column) {
    const std::string_view cell = text(column);
    if (shape_.mark == decimal_mark::point) {
        const std::optional<double> value = to_number<double>(cell);
        if (value && std::isfinite(*value)) return *value;
    } else if (shape_.mark == decimal_mark::comma) {
        const std::optional<double> value = number_in(cell);
        if (value && std::isfinite(*value) && cell.find('.') == std::string_view::npos) return *value;
    } else {
        // So far the table holds only whole numbers, which are quicker to read as such.
        const std::optional<int> whole = to_number<int>(cell);
        const bool may_be_minus_zero = whole == 0 && cell.size() > 1;
        if (whole && !may_be_minus_zero) return *whole;
    }
    return number_in_any_form(column);
}

}  // namespace netbake::generator::tables
