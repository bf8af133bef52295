#include "table/layout.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"
#include "table/header_row.hpp"
#include "table/limits.hpp"
#include "table/numeric_names.hpp"

namespace netbake::generator::tables {
namespace {

constexpr std::string_view default_name_stem = "column";

void check_size(const preview& top, const std::string& table_name) {
    if (top.rows.empty()) {
        throw error(table_name + ": the table is empty", "it needs a line for each sample, such as 1.5,20,0.3");
    }
    if (top.usual_size > max_columns) {
        throw error(fmt::format("{}: the table has more than {} columns", table_name, max_columns),
                    "a table has one row for each sample; check that it is not transposed");
    }
}

void note_title(layout& found, const preview_row& first_row) {
    found.notes.push_back(
        fmt::format("the table starts on line {}; what stands above it is taken for a title", first_row.line));
}

void name_columns(layout& found, cell_list names, std::size_t width) {
    names.resize(std::max(width, filled_width(names)));

    // pandas and R write nothing over their row labels. pandas reads that back as "Unnamed: 0", and may save it so.
    const bool has_columns_to_label = found.has_header() && names.size() > 1;
    if (has_columns_to_label && (names.front().empty() || names.front() == "Unnamed: 0")) {
        found.index_columns = 1;
        found.notes.emplace_back("the first column has no name, so it is taken for row labels and left out");
        names.erase(names.begin());
    }
    for (std::size_t column = 0; column < names.size(); ++column) {
        if (names[column].empty()) names[column] = default_name(column);
    }
    found.names = std::move(names);
}

/// Returns how many of the preview's rows are not data.
std::size_t start_below_header(layout& found, const preview& top, header_row header) {
    const preview_row& row = top.rows[header.row];
    found.header_line = row.line;
    found.lines_above_data = row.last_line;
    if (header.row > 0) note_title(found, row);
    if (are_column_numbers(header.names)) {
        found.notes.push_back(fmt::format("line {} is taken for a header that numbers the columns", row.line));
    }
    name_columns(found, std::move(header.names), top.width);
    return header.row + 1;
}

/// Likewise for a table that has no header.
std::size_t start_below_titles(layout& found, const preview& top) {
    const std::size_t title_rows = count_title_rows(top);
    const preview_row& row = top.rows[title_rows];
    if (title_rows > 0) {
        found.lines_above_data = row.line - 1;
        note_title(found, row);
    }
    if (are_column_numbers(row.cells)) {
        found.notes.push_back(
            fmt::format("line {} is taken for a sample; if it numbers the columns, delete it", row.line));
    }
    name_columns(found, {}, top.width);
    return title_rows;
}

/// Rows of another width are left for the table's reader to refuse, in their turn.
void keep_first_rows(layout& found, std::span<preview_row> rows) {
    for (preview_row& row : rows) {
        if (!has_width(row.cells, found.cells_in_row())) continue;
        if (found.index_columns > 0) row.cells.erase(row.cells.begin());
        row.cells.resize(found.names.size());
        found.first_rows.push_back(std::move(row));
    }
}

/// Spreadsheets that write 1.040 after 987 save with semicolons or tabs. But so do many programs with tabs, and a few
/// rows of theirs can easily have three decimals in every fraction.
bool may_group_with_points(const layout& found) {
    constexpr std::size_t fewest_rows_with_tabs = 20;
    if (found.between == separator::tab) return found.first_rows.size() >= fewest_rows_with_tabs;
    return found.between == separator::semicolon;
}

/// Takes the mark of most of the numbers in which it cannot stand between thousands. Any with the other mark will be
/// refused, so the majority only decides which cell is blamed.
void find_decimal_mark(layout& found) {
    std::size_t points = 0;
    std::size_t commas = 0;
    bool has_whole_number = false;
    for (const preview_row& row : found.first_rows) {
        for (const std::string& cell : row.cells) {
            if (is_missing(cell) || !number_in(cell)) continue;
            const decimal_mark mark = mark_in(cell);
            if (mark == decimal_mark::unknown) has_whole_number = true;
            if (may_be_thousands(cell)) continue;
            if (mark == decimal_mark::point) ++points;
            if (mark == decimal_mark::comma) ++commas;
        }
    }
    found.points_may_be_thousands = has_whole_number && may_group_with_points(found);
    if (points + commas > 0) found.mark = points >= commas ? decimal_mark::point : decimal_mark::comma;
}

}  // namespace

layout find_layout(line_reader& lines) {
    preview top = take_preview(lines);
    check_size(top, lines.name());

    layout found;
    found.between = top.between;
    found.row_bytes = std::max(top.bytes / top.rows.size(), std::size_t{1});
    std::optional<header_row> header = find_header(top);
    const std::size_t rows_above_data =
        header ? start_below_header(found, top, std::move(*header)) : start_below_titles(found, top);
    keep_first_rows(found, std::span(top.rows).subspan(rows_above_data));
    find_decimal_mark(found);

    if (!found.has_header() && starts_with_numeric_names(found.first_rows)) {
        throw error(lines.place(found.first_rows.front().line) +
                        ": these numbers are unlike those below them, so this line may be a header or a sample",
                    "start the table with a header that has a letter in each name");
    }
    return found;
}

std::string default_name(std::size_t column) { return fmt::format("{}{}", default_name_stem, column + 1); }

std::optional<std::size_t> default_position(std::string_view name) {
    if (!name.starts_with(default_name_stem)) return std::nullopt;
    const std::string_view digits = name.substr(default_name_stem.size());
    const std::optional<std::size_t> number = to_number<std::size_t>(digits);
    if (!number || digits.starts_with('0')) return std::nullopt;
    return *number - 1;
}

}  // namespace netbake::generator::tables
