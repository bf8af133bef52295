#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "table/cell.hpp"
#include "table/sample.hpp"

namespace netbake::generator::tables {

/// Where a table lies in its file, and how it is written.
struct layout {
    separator between = separator::none;
    decimal_mark mark = decimal_mark::unknown;
    bool points_may_be_thousands = false;  ///< while the mark is unknown, 1.234 could be above a thousand
    std::size_t header_line = 0;           ///< 0 where there is no header
    std::size_t lines_above_data = 0;
    std::size_t index_columns = 0;   ///< 1 where each row opens with a row label, which is no part of the data
    std::vector<std::string> names;  ///< of the columns after that one
    std::vector<sample_row> rows;    ///< the first rows of data, with one cell for each name
    std::size_t row_bytes = 1;       ///< on average
    std::vector<std::string> notes;
};

/// Works out the layout from the top of the file.
layout find_layout(line_reader& lines);

/// The name of a column that has none, counting from 0.
std::string default_name(std::size_t column);

/// The column that has this default name, if it is one.
std::optional<std::size_t> default_position(std::string_view name);

/// How many cells of each kind a column has.
struct cell_counts {
    std::size_t numbers = 0;
    std::size_t words = 0;

    void add(std::string_view cell);
    bool is_empty() const { return numbers + words == 0; }
    bool is_numeric() const { return numbers > 0 && numbers >= words; }
};

cell_counts count_cells(std::span<const sample_row> rows, std::size_t column);

}  // namespace netbake::generator::tables
