#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "table/row_reader.hpp"

namespace netbake::generator::tables {

struct sample_row {
    std::vector<std::string> cells;
    std::size_t line = 0;
    bool follows_empty_row = false;
};

/// The top of a file, from which its layout is worked out.
struct sample {
    separator between = separator::none;
    std::vector<sample_row> rows;
    std::size_t usual_size = 0;  ///< the cells in most rows, with trailing separators
    std::size_t width = 0;       ///< and without them
    std::size_t bytes = 0;
};

/// The rows that are surely data, whatever stands above the table.
inline std::span<const sample_row> lower_half(const sample& top) {
    return std::span(top.rows).subspan(top.rows.size() / 2);
}

/// Splits the top of the file with the separator that explains it best.
sample take_sample(line_reader& lines);

}  // namespace netbake::generator::tables
