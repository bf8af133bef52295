#pragma once

/// Tells a table's header and titles from its data, by comparing the first rows with those further down.

#include <cstddef>
#include <optional>

#include "table/preview.hpp"

namespace netbake::generator::tables {

struct header_row {
    std::size_t row = 0;  ///< among the preview's; those above it are titles
    cell_list names;      ///< lined up with the columns
};

/// The best row of names above the first row of data, if there is one.
std::optional<header_row> find_header(const preview& top);

/// How many rows stand above a table that has no header. Whatever might be data is left to be read, or refused.
std::size_t count_title_rows(const preview& top);

/// Whether the cells are 0, 1, 2 and so on, which is what pandas calls columns that have no names.
bool are_column_numbers(const cell_list& cells);

}  // namespace netbake::generator::tables
