#pragma once

/// Where a table lies in its file, and how it is written. Columns count from 0 here, after any row label.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/cell.hpp"
#include "table/preview.hpp"

namespace netbake::generator::tables {

struct layout {
    separator between = separator::none;
    decimal_mark mark = decimal_mark::unknown;
    bool points_may_be_thousands = false;  ///< while the mark is unknown, 1.234 could be above a thousand
    std::size_t header_line = 0;           ///< 0 where there is no header
    std::size_t lines_above_data = 0;      ///< those of the titles and the header
    std::size_t index_columns = 0;         ///< 1 where each row opens with a row label, which is no part of the data
    std::vector<std::string> names;        ///< of the columns after that one
    std::vector<preview_row> first_rows;   ///< of data, with one cell for each name
    std::size_t row_bytes = 1;             ///< on average
    std::vector<std::string> notes;        ///< what the user should be told about this reading

    bool has_header() const { return header_line != 0; }
    std::size_t cells_in_row() const { return index_columns + names.size(); }
};

/// Works out the layout from the top of the table, and leaves the reader anywhere in it.
layout find_layout(line_reader& lines);

/// The name of a column that has none: "column1" for column 0.
std::string default_name(std::size_t column);

/// The column that has this default name, if it is one.
std::optional<std::size_t> default_position(std::string_view name);

}  // namespace netbake::generator::tables
