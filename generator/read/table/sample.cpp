#include "table/sample.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <span>
#include <tuple>

#include "table/cell.hpp"
#include "table/limits.hpp"

namespace netbake::generator::tables {
namespace {

constexpr std::size_t most_rows = 1000;
constexpr std::size_t enough_rows = 16;
constexpr std::size_t enough_bytes = std::size_t{256} << 10;

/// The commonest size in the lower half; of equals, the commonest of all, and then the first.
std::size_t usual_size(const sample& top) {
    std::map<std::size_t, std::pair<std::size_t, std::size_t>> votes;
    for (const sample_row& row : lower_half(top)) ++votes[row.cells.size()].first;
    for (const sample_row& row : top.rows) ++votes[row.cells.size()].second;
    const auto votes_for = [&](const sample_row& row) { return votes[row.cells.size()]; };
    return top.rows.empty() ? 0 : std::ranges::max_element(top.rows, {}, votes_for)->cells.size();
}

sample split_with(line_reader& lines, separator between) {
    sample top{.between = between, .rows = {}};
    lines.rewind();
    row_reader rows(lines, between);
    while (top.rows.size() < most_rows && (top.bytes < enough_bytes || top.rows.size() < enough_rows) && rows.next()) {
        auto cells = rows.cells().first(std::min(rows.cells().size(), max_columns + 1));
        if (rows.has_broken_quotes()) cells = {};
        top.rows.push_back({{cells.begin(), cells.end()}, rows.line(), rows.follows_empty_row()});
        top.bytes = lines.bytes_passed();
    }
    top.usual_size = usual_size(top);
    for (const sample_row& row : lower_half(top)) {
        if (row.cells.size() == top.usual_size) top.width = std::max(top.width, filled_width(row.cells));
    }
    return top;
}

bool is_number(const std::string& cell) { return number_in(cell).has_value(); }
bool has_number(const sample_row& row) { return std::ranges::any_of(row.cells, is_number); }
bool is_all_numbers(const sample_row& row) { return !row.cells.empty() && std::ranges::all_of(row.cells, is_number); }

/// Whether the separator is found in most rows and could be what divides them.
bool is_plausible(const sample& top) {
    const auto most_rows_are = [rows = lower_half(top)](auto test) {
        return 2 * std::ranges::count_if(rows, test) > std::ssize(rows);
    };
    const auto holds_separator = [](const std::string& cell) {
        return cell.find_first_of(",;|") != std::string::npos && kind_of(cell) == cell_kind::word;
    };
    switch (top.between) {
    case separator::none: return most_rows_are(is_all_numbers);
    case separator::spaces:
    case separator::gaps:
        return top.usual_size > 1 &&
               !most_rows_are([&](const sample_row& row) { return std::ranges::any_of(row.cells, holds_separator); });
    default: return top.usual_size > 1;
    }
}

/// The rows of the table that have another width, and one more if the line that could be its header has.
/// A separator that sets no number apart starts with half of the rows against it.
std::size_t count_misfits(const sample& top) {
    if (!is_plausible(top)) return std::numeric_limits<std::size_t>::max();
    const auto misfits = [&](const sample_row& row) {
        if (top.between == separator::none && row.line > top.rows.front().line) return !is_all_numbers(row);
        return row.cells.size() != top.usual_size && !has_width(row.cells, top.width);
    };
    const auto first = std::ranges::find_if_not(top.rows, misfits);
    const bool misses_header = first != top.rows.begin() && has_number(*first);
    const std::size_t handicap = std::ranges::any_of(lower_half(top), has_number) ? 0 : lower_half(top).size();
    return static_cast<std::size_t>(std::count_if(first, top.rows.end(), misfits)) + (misses_header ? 1 : 0) + handicap;
}

/// In "1,5 2,5" the commas are decimal marks, although every row has as many.
bool has_decimal_commas(const sample& by_comma, const sample& by_spaces) {
    const auto is_torn = [](const std::string& cell) {
        return kind_of(cell) == cell_kind::number && cell.find(' ') != std::string::npos;
    };
    const auto has_run_of_blanks = [](const std::string& cell) { return cell.find("  ") != std::string::npos; };
    const auto& cells = by_comma.rows.back().cells;
    return by_comma.between == separator::comma && by_spaces.between == separator::spaces &&
           (is_all_numbers(by_spaces.rows.back()) || std::ranges::any_of(cells, is_torn) ||
            std::ranges::any_of(cells, has_run_of_blanks));
}

}  // namespace

sample take_sample(line_reader& lines) {
    using enum separator;
    sample best;
    std::size_t fewest = std::numeric_limits<std::size_t>::max();
    for (const separator between : {tab, semicolon, bar, comma, spaces, gaps, none}) {  // of equals, the first wins
        sample top = split_with(lines, between);
        const std::size_t misfits = count_misfits(top);
        const bool wins_tie = misfits == fewest && !best.rows.empty() && has_decimal_commas(best, top);
        if (misfits >= fewest && !wins_tie) continue;
        best = std::move(top);
        fewest = misfits;
        if (fewest == 0 && between != comma) break;
    }
    return best.rows.empty() ? split_with(lines, comma) : best;
}

}  // namespace netbake::generator::tables
