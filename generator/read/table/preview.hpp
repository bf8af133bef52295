#pragma once

/// The top of a table, split with the separator that explains it best. The rest of the layout is worked out from it.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "table/cell.hpp"
#include "table/row_reader.hpp"

namespace netbake::generator::tables {

using cell_list = std::vector<std::string>;

struct preview_row {
    cell_list cells;  ///< none where the row's quotes are broken
    std::size_t line = 0;
    std::size_t last_line = 0;  ///< a later one where a quoted cell spans lines
    bool follows_empty_line = false;
};

struct preview {
    separator between = separator::none;
    std::vector<preview_row> rows{};  ///< titles, header and data alike
    std::size_t usual_size = 0;       ///< how many cells most rows have, counting those of trailing separators
    std::size_t width = 0;            ///< and not counting them
    std::size_t bytes = 0;

    /// The rows that are surely data, whatever stands above the table.
    std::span<const preview_row> lower_half() const { return std::span(rows).subspan(rows.size() / 2); }
};

/// Leaves the reader anywhere, to be rewound. An empty table gives no rows.
preview take_preview(line_reader& lines);

/// Counts the numbers and words in one column of these rows.
cell_counts count_cells(std::span<const preview_row> rows, std::size_t column);

}  // namespace netbake::generator::tables
