#pragma once

/// Counting the rows of some kind, for a note that gives their number and points to the first.

#include <cstddef>
#include <string>

namespace netbake::generator::tables {

struct row_tally {
    std::size_t count = 0;
    std::size_t first_line = 0;
    std::size_t first_column = 0;  ///< of the cell that made the first row count, if one did

    void add(std::size_t line, std::size_t column = 0) { add(row_tally{1, line, column}); }

    void add(const row_tally& more) {
        if (more.count == 0) return;
        if (count == 0 || more.first_line < first_line) {
            first_line = more.first_line;
            first_column = more.first_column;
        }
        count += more.count;
    }

    /// "on line 5", or "the first on line 5" where there are several.
    std::string where() const { return (count > 1 ? "the first on line " : "on line ") + std::to_string(first_line); }
};

}  // namespace netbake::generator::tables
