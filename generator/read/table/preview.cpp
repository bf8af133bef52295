/// Each separator is tried on the top of the table, and the one that leaves the fewest rows of another width wins.

#include "table/preview.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <utility>

#include "table/limits.hpp"

namespace netbake::generator::tables {
namespace {

/// A preview has enough rows to outvote any title, and is small enough to be split once for each separator. It ends at
/// `most_rows`, or in a wide table once it has both `enough_bytes` and `enough_rows`.
constexpr std::size_t most_rows = 1000;
constexpr std::size_t enough_bytes = std::size_t{256} << 10;
constexpr std::size_t enough_rows = 16;

/// Of separators that fit equally well the first wins, so those that are least likely inside a cell come first.
constexpr std::array candidates{separator::tab,    separator::semicolon, separator::bar, separator::comma,
                                separator::spaces, separator::gaps,      separator::none};

bool is_full(const preview& top) {
    return top.rows.size() == most_rows || (top.bytes >= enough_bytes && top.rows.size() >= enough_rows);
}

/// The commonest number of cells in the lower half; of equals, the commonest of all, and then the first.
std::size_t find_usual_size(const preview& top) {
    if (top.rows.empty()) return 0;
    std::map<std::size_t, std::size_t> in_lower_half;
    std::map<std::size_t, std::size_t> in_all;
    for (const preview_row& row : top.lower_half()) ++in_lower_half[row.cells.size()];
    for (const preview_row& row : top.rows) ++in_all[row.cells.size()];
    const auto votes_for = [&](const preview_row& row) {
        return std::pair(in_lower_half[row.cells.size()], in_all[row.cells.size()]);
    };
    return std::ranges::max_element(top.rows, {}, votes_for)->cells.size();
}

preview split_with(line_reader& lines, separator between) {
    preview top{.between = between};
    lines.rewind();
    row_reader rows(lines, between);
    while (!is_full(top) && rows.next()) {
        // One cell past the limit is enough to refuse the table.
        const std::size_t kept = rows.has_broken_quotes() ? 0 : std::min(rows.cells().size(), max_columns + 1);
        const auto cells = rows.cells().first(kept);
        top.rows.push_back({.cells = {cells.begin(), cells.end()},
                            .line = rows.line(),
                            .last_line = lines.line(),
                            .follows_empty_line = rows.skipped().any()});
        top.bytes = lines.bytes_passed();
    }
    top.usual_size = find_usual_size(top);
    for (const preview_row& row : top.lower_half()) {
        if (row.cells.size() == top.usual_size) top.width = std::max(top.width, filled_width(row.cells));
    }
    return top;
}

bool is_number(const std::string& cell) { return number_in(cell).has_value(); }
bool has_number(const preview_row& row) { return std::ranges::any_of(row.cells, is_number); }
bool is_all_numbers(const preview_row& row) { return !row.cells.empty() && std::ranges::all_of(row.cells, is_number); }

/// Whether a cell holds a separator that cannot be a decimal comma.
bool holds_other_separator(const preview_row& row) {
    return std::ranges::any_of(row.cells, [](const std::string& cell) {
        return cell.find_first_of(",;|") != std::string::npos && kind_of(cell) == cell_kind::word;
    });
}

bool holds_for_most_rows(const preview& top, bool (*test)(const preview_row&)) {
    const auto rows = top.lower_half();
    return 2 * std::ranges::count_if(rows, test) > std::ssize(rows);
}

/// Whether the separator is found in most rows and could be what divides them.
bool is_plausible(const preview& top) {
    switch (top.between) {
    case separator::none: return holds_for_most_rows(top, is_all_numbers);
    case separator::spaces:
    case separator::gaps: return top.usual_size > 1 && !holds_for_most_rows(top, holds_other_separator);
    default: return top.usual_size > 1;
    }
}

bool fits(const preview& top, const preview_row& row) {
    // Every line fits one column, so below the line that may be a header it has to be a number.
    if (top.between == separator::none && row.line > top.rows.front().line) return is_all_numbers(row);
    return row.cells.size() == top.usual_size || has_width(row.cells, top.width);
}

/// How many rows speak against the separator, which has to be plausible.
std::size_t count_misfits(const preview& top) {
    const auto is_misfit = [&](const preview_row& row) { return !fits(top, row); };

    // What stands above the first row that fits may be a title. But if that row is data, the header did not fit.
    const auto first_fit = std::ranges::find_if_not(top.rows, is_misfit);
    auto misfits = static_cast<std::size_t>(std::count_if(first_fit, top.rows.end(), is_misfit));
    if (first_fit != top.rows.begin() && has_number(*first_fit)) ++misfits;

    // A separator that sets no number apart starts with half of the rows against it.
    if (std::ranges::none_of(top.lower_half(), has_number)) misfits += top.lower_half().size();
    return misfits;
}

/// In "1,5 2,5" the commas are decimal marks, although every row has as many.
bool has_decimal_commas(const preview& by_comma, const preview& by_spaces) {
    if (by_comma.between != separator::comma || by_spaces.between != separator::spaces) return false;
    const auto spans_two_columns = [](const std::string& cell) {
        const bool joins_numbers = cell.find(' ') != std::string::npos && kind_of(cell) == cell_kind::number;
        return joins_numbers || cell.find("  ") != std::string::npos;
    };
    return is_all_numbers(by_spaces.rows.back()) || std::ranges::any_of(by_comma.rows.back().cells, spans_two_columns);
}

}  // namespace

preview take_preview(line_reader& lines) {
    preview best;
    std::size_t fewest_misfits = std::numeric_limits<std::size_t>::max();
    for (const separator between : candidates) {
        preview trial = split_with(lines, between);
        if (!is_plausible(trial)) continue;
        const std::size_t misfits = count_misfits(trial);
        const bool wins_tie = misfits == fewest_misfits && has_decimal_commas(best, trial);
        if (misfits >= fewest_misfits && !wins_tie) continue;
        best = std::move(trial);
        fewest_misfits = misfits;
        if (misfits == 0 && between != separator::comma) break;  // only commas can still lose a tie
    }
    // Where nothing is plausible, commas give one column of text, or the likeliest message.
    if (best.rows.empty()) return split_with(lines, separator::comma);
    return best;
}

cell_counts count_cells(std::span<const preview_row> rows, std::size_t column) {
    cell_counts counts;
    for (const preview_row& row : rows) {
        if (column < row.cells.size()) counts.add(row.cells[column]);
    }
    return counts;
}

}  // namespace netbake::generator::tables
