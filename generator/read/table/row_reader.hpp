#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/line_reader.hpp"

namespace netbake::generator::tables {

/// What stands between cells. `spaces` is any run of blanks, and `gaps` a tab or two blanks or more.
enum class separator : char {
    tab = '\t',
    semicolon = ';',
    bar = '|',
    comma = ',',
    spaces = ' ',
    gaps = 1,
    none = '\n'
};

/// Splits lines into trimmed cells, and passes over empty rows.
class row_reader {
public:
    row_reader(line_reader& lines, separator between) : lines_(lines), between_(between) {}

    /// Moves to the next row. The cells of the last one are then gone.
    bool next();

    std::span<const std::string_view> cells() const { return cells_; }
    std::size_t line() const { return line_; }
    bool follows_empty_row() const { return follows_empty_row_; }
    bool has_broken_quotes() const { return has_broken_quotes_; }

private:
    bool is_aligned() const { return between_ == separator::spaces || between_ == separator::gaps; }
    void split(std::string_view line);
    void split_at_character(std::string_view line);
    void split_at_blanks(std::string_view line);
    void split_quoted(std::string_view line);

    line_reader& lines_;
    separator between_;
    std::vector<std::string_view> cells_;
    std::string unquoted_;
    std::vector<std::size_t> unquoted_ends_;
    std::size_t line_ = 0;
    bool follows_empty_row_ = false;
    bool has_broken_quotes_ = false;
};

/// How many cells there are up to the last one that is not empty.
template <class Cells>
std::size_t filled_width(const Cells& cells) {
    std::size_t width = cells.size();
    while (width > 0 && cells[width - 1].empty()) --width;
    return width;
}

/// Whether a row has this many cells, apart from trailing separators.
template <class Cells>
bool has_width(const Cells& cells, std::size_t width) {
    return filled_width(cells) <= width && width <= cells.size();
}

}  // namespace netbake::generator::tables
