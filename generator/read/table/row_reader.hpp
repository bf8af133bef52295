#pragma once

/// The second stage of reading a table: lines into cells. Quotes follow RFC 4180, and libcsv parses all
/// but the plainest.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/line_reader.hpp"
#include "table/row_tally.hpp"

namespace netbake::generator::tables {

/// What stands between cells. The value is the character itself, where it is one.
enum class separator : char {
    tab = '\t',
    semicolon = ';',
    bar = '|',
    comma = ',',
    spaces = ' ',  ///< aligned columns: any run of blanks
    gaps = 1,      ///< aligned columns whose cells may hold a space: a tab, or two blanks or more
    none = '\n'    ///< one column: no line holds this character
};

/// The lines that hold nothing, between two rows or at an end of the table.
struct empty_lines {
    row_tally blank;            ///< with at most spaces on them
    row_tally with_separators;  ///< such as ",,"

    bool any() const { return blank.count + with_separators.count > 0; }
};

/// Splits lines into cells without the blanks around them. It passes over lines that hold nothing, but counts them.
class row_reader {
public:
    row_reader(line_reader& lines, separator between) : lines_(lines), between_(between) {}

    /// Moves to the next row, if there is one. The cells of the last one are then gone.
    bool next();

    std::span<const std::string_view> cells() const { return cells_; }

    /// Where the row begins. A quoted cell may carry it over several lines.
    std::size_t line() const { return line_; }

    /// What the last call of `next` passed over.
    const empty_lines& skipped() const { return skipped_; }

    /// Whether a quote is misplaced or never closed. That is no error here, where the separator may be only a trial.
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
    std::string unquoted_;                    ///< the cells of a row with quotes, end to end
    std::vector<std::size_t> unquoted_ends_;  ///< and where each of them ends
    std::size_t line_ = 0;
    empty_lines skipped_;
    bool has_broken_quotes_ = false;
};

/// How many cells there are up to the last one that is not empty. `Cells` is a vector or a span of text.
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
