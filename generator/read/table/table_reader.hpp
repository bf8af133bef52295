#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "support/error.hpp"
#include "table/layout.hpp"

namespace netbake::generator::tables {

/// The rows of data in a table, one at a time, each checked to have a cell for every column.
class table_reader {
public:
    explicit table_reader(const std::filesystem::path& path);
    table_reader(const table_reader&) = delete;
    table_reader& operator=(const table_reader&) = delete;

    const layout& shape() const { return shape_; }
    const std::string& name() const { return lines_.name(); }

    /// A guess from the file's size, on the high side; 0 for a pipe.
    std::size_t expected_rows() const { return lines_.file_size() / shape_.row_bytes * 9 / 8; }

    bool next();
    std::size_t line() const { return rows_.line(); }
    std::string_view text(std::size_t column) const { return rows_.cells()[shape_.index_columns + column]; }

    /// The row's first cell that holds anything, be it a row label or in a column that is not read.
    std::string_view first_text() const;

    /// The finite number in a cell, or NaN for a missing one. Anything else is an error.
    double number(std::size_t column);

    /// `column 3 ("pressure")`
    std::string describe(std::size_t column) const;

    /// `pump.csv:14: column 3 ("pressure") holds "1.2.5", ` and then the problem.
    error bad_cell(std::size_t line, std::size_t column, std::string_view cell, std::string_view problem,
                   std::string hint) const;
    error bad_cell(std::size_t column, std::string_view problem, std::string hint) const;
    error word_among_numbers(std::size_t line, std::size_t column, std::string_view word) const;
    error number_with_unit(std::size_t line, std::size_t column, std::string_view cell) const;

private:
    error ragged_row() const;
    error unreadable_number(std::size_t column) const;
    double unusual_number(std::size_t column);
    void check_decimal_mark(std::size_t column);

    line_reader lines_;
    layout shape_;
    row_reader rows_;
    std::size_t first_data_line_ = 0;
};

}  // namespace netbake::generator::tables
