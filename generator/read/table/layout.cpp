#include "table/layout.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/name_matching.hpp"
#include "table/limits.hpp"
#include "table/numeric_names.hpp"

namespace netbake::generator::tables {
namespace {

using cell_list = std::vector<std::string>;

std::size_t count_filled(const cell_list& cells) {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
}

bool is_comment(const sample_row& row) {
    return !row.cells.empty() && (row.cells.front().starts_with('#') || row.cells.front().starts_with('%'));
}

/// Tells names from data by comparing a row with the lower half of the sample.
class header_finder {
public:
    explicit header_finder(const sample& top) : top_(top), lower_(lower_half(top)) {
        for (std::size_t column = 0; column < top.width; ++column) {
            is_numeric_.push_back(count_cells(lower_, column).is_numeric());
        }
    }

    struct header {
        std::size_t row;
        cell_list names;
    };

    /// The best row of names above the first row of data. Of equals, the first after the last empty row.
    std::optional<header> find() const {
        std::optional<header> best;
        int best_grade = 0;
        bool in_new_block = false;
        for (std::size_t row = 0; row < top_.rows.size(); ++row) {
            cell_list names = as_names(row);
            if (!best && (are_column_numbers(names) || stands_over_index(names, row)))
                return header{row, std::move(names)};
            if (is_data(top_.rows[row].cells, row)) break;
            in_new_block |= top_.rows[row].follows_empty_row;
            const int grade = grade_names(names);
            if (grade > best_grade || (grade > 0 && grade == best_grade && in_new_block)) {
                best = header{row, std::move(names)};
                best_grade = grade;
                in_new_block = false;
            }
            if (!has_numbers() && best_grade == complete) break;
        }
        return best;
    }

private:
    static constexpr int complete = 2;

    bool has_numbers() const { return std::ranges::find(is_numeric_, true) != is_numeric_.end(); }

    /// What a row holds where the rows below hold numbers.
    cell_counts over_numbers(const cell_list& cells) const {
        cell_counts counts;
        for (std::size_t column = 0; column < std::min(cells.size(), top_.width); ++column) {
            if (is_numeric_[column]) counts.add(cells[column]);
        }
        return counts;
    }

    bool is_data(const cell_list& cells, std::size_t row) const {
        if (cells.size() < top_.width || 2 * count_filled(cells) <= top_.width) return false;
        if (has_numbers()) return over_numbers(cells).numbers > 0 && over_numbers(cells).words == 0;
        for (std::size_t column = 0; column < top_.width; ++column) {
            const auto repeats = [&](const sample_row& other) {
                return column < other.cells.size() && other.cells[column] == cells[column];
            };
            if (std::ranges::none_of(std::span(top_.rows).subspan(row + 1), repeats)) return false;
        }
        return true;
    }

    /// 2 for a name of its own over every column, 1 for names with gaps or repeats, 0 for no header.
    int grade_names(const cell_list& names) const {
        const cell_counts counts = over_numbers(names);
        if (has_numbers() && counts.words <= counts.numbers) return 0;
        const std::size_t width = filled_width(names);
        if (names.size() < top_.width || width > top_.usual_size || width == 0) return 0;
        const std::size_t index = names.front().empty() ? 1 : 0;
        if (count_filled(names) < 2 && top_.width > 1 + index) return 0;
        const std::set<std::string_view> distinct(names.begin(), names.begin() + static_cast<std::ptrdiff_t>(width));
        return width >= top_.width && distinct.size() == width && count_filled(names) + index == width ? complete : 1;
    }

    /// pandas names columns 0, 1, 2 and so on. A row of data could begin so too, hence the further evidence.
    bool are_column_numbers(const cell_list& names) const {
        if (!has_width(names, top_.width) || names.empty()) return false;
        const std::size_t first = names.front().empty() ? 1 : 0;
        std::size_t end = first;
        while (end < top_.width && names[end] == std::to_string(end - first)) ++end;
        const auto is_word = [](const std::string& name) { return kind_of(name) == cell_kind::word; };
        if (end - first < 2 || !std::ranges::all_of(std::span(names).subspan(end, top_.width - end), is_word))
            return false;
        if (first == 1) return counts_rows(1);
        const auto has_fraction = [&](const sample_row& row) {
            return row.cells.size() >= end &&
                   std::ranges::all_of(std::span(row.cells).first(end),
                                       [](const auto& cell) { return mark_in(cell) != decimal_mark::unknown; });
        };
        return end >= 3 && 2 * std::ranges::count_if(lower_, has_fraction) > std::ssize(lower_);
    }

    /// Above an index that counts the rows, an empty cell opens the header, even if the names are years or wavelengths.
    bool stands_over_index(const cell_list& names, std::size_t row) const {
        return top_.width > 1 && has_width(names, top_.width) && names.front().empty() &&
               count_filled(names) + 1 == top_.width && row + 3 < top_.rows.size() && counts_rows(row + 1);
    }

    /// Whether the first column counts up from 0 or 1, from this row on.
    bool counts_rows(std::size_t first_row) const {
        const auto rows = std::span(top_.rows).subspan(first_row);
        if (rows.empty() || rows.front().cells.empty()) return false;
        std::size_t expected = rows.front().cells.front() == "0" ? 0 : 1;
        return std::ranges::all_of(rows, [&](const sample_row& row) {
            return !row.cells.empty() && row.cells.front() == std::to_string(expected++);
        });
    }

    /// Lines a row up with the columns: NumPy puts a # before the names, and R writes nothing over its row numbers.
    cell_list as_names(std::size_t row) const {
        cell_list names = top_.rows[row].cells;
        if (names.size() == top_.usual_size + 1 && (names.front() == "#" || names.front() == "%")) {
            names.erase(names.begin());
        } else if (names.size() > 1 && names.size() + 1 == top_.width && row + 3 < top_.rows.size() &&
                   counts_rows(row + 1)) {
            names.insert(names.begin(), "");
        }
        return names;
    }

    const sample& top_;
    std::span<const sample_row> lower_;
    std::vector<bool> is_numeric_;
};

/// How many rows stand above a table that has no header. Whatever might be data is left to be read, or refused.
std::size_t count_title_rows(const sample& top) {
    std::size_t count = 0;
    for (; count + 1 < top.rows.size(); ++count) {
        const sample_row& row = top.rows[count];
        if (row.cells.empty() || kind_of(row.cells.front()) != cell_kind::word) break;
        const bool stands_apart = top.rows[count + 1].follows_empty_row || is_comment(row);
        const bool is_one_cell = filled_width(row.cells) == 1 && top.width > 1;
        if (!is_one_cell && !(stands_apart && !has_width(row.cells, top.width))) break;
    }
    return count;
}

void name_columns(layout& found, cell_list names, std::size_t width) {
    names.resize(std::max(width, filled_width(names)));
    if (found.header_line != 0 && names.size() > 1 && (names.front().empty() || names.front() == "Unnamed: 0")) {
        found.index_columns = 1;
        found.notes.emplace_back("the first column has no name, so it is taken for row labels and left out");
        names.erase(names.begin());
    }
    for (std::size_t column = 0; column < names.size(); ++column) {
        if (names[column].empty()) names[column] = default_name(column);
    }
    found.names = std::move(names);
}

void keep_data_rows(layout& found, std::span<sample_row> rows) {
    for (sample_row& row : rows) {
        if (!has_width(row.cells, found.index_columns + found.names.size())) continue;
        if (found.index_columns > 0) row.cells.erase(row.cells.begin());
        row.cells.resize(found.names.size());
        found.rows.push_back(std::move(row));
    }
}

/// Takes the mark of most of the numbers in which it cannot stand between thousands.
void find_decimal_mark(layout& found) {
    std::size_t points = 0;
    std::size_t commas = 0;
    bool has_whole_number = false;
    for (const sample_row& row : found.rows) {
        for (const std::string& cell : row.cells) {
            if (is_missing(cell) || !number_in(cell)) continue;
            const decimal_mark mark = mark_in(cell);
            if (mark == decimal_mark::unknown) {
                has_whole_number = true;
            } else if (!may_be_thousands(cell)) {
                ++(mark == decimal_mark::point ? points : commas);
            }
        }
    }
    // Spreadsheets that write 1.040 after 987 save with semicolons or tabs. A few rows with tabs are too little to go
    // on.
    const bool may_be_grouped =
        found.between == separator::semicolon || (found.between == separator::tab && found.rows.size() >= 20);
    found.points_may_be_thousands = may_be_grouped && has_whole_number;
    if (points + commas > 0) found.mark = points >= commas ? decimal_mark::point : decimal_mark::comma;
}

}  // namespace

std::string default_name(std::size_t column) { return fmt::format("column{}", column + 1); }

std::optional<std::size_t> default_position(std::string_view name) {
    const std::string_view digits = name.substr(name.find_last_not_of("0123456789") + 1);
    std::size_t number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number > 0 && name == default_name(number - 1) ? std::optional(number - 1) : std::nullopt;
}

void cell_counts::add(std::string_view cell) {
    const cell_kind kind = kind_of(cell);
    if (kind != cell_kind::missing) ++(kind == cell_kind::number ? numbers : words);
}

cell_counts count_cells(std::span<const sample_row> rows, std::size_t column) {
    cell_counts counts;
    for (const sample_row& row : rows) {
        if (column < row.cells.size()) counts.add(row.cells[column]);
    }
    return counts;
}

layout find_layout(line_reader& lines) {
    sample top = take_sample(lines);
    if (top.rows.empty()) {
        throw error(lines.name() + ": the table is empty", "it needs a line for each sample, such as 1.5,20,0.3");
    }
    if (top.usual_size > max_columns) {
        throw error(fmt::format("{}: the table has more than {} columns", lines.name(), max_columns),
                    "a table has one row for each sample; check that it is not transposed");
    }

    layout found;
    found.between = top.between;
    found.row_bytes = std::max(top.bytes / top.rows.size(), std::size_t{1});
    auto header = header_finder(top).find();
    const std::size_t title_rows = header ? header->row : count_title_rows(top);
    const std::size_t first_data_row = title_rows + (header ? 1 : 0);
    found.header_line = header ? top.rows[title_rows].line : 0;
    found.lines_above_data = header ? found.header_line : top.rows[title_rows].line - 1;
    if (title_rows > 0) {
        found.notes.push_back(fmt::format("the table starts on line {}; what stands above it is taken for a title",
                                          top.rows[title_rows].line));
    }
    name_columns(found, header ? std::move(header->names) : cell_list{}, top.width);
    keep_data_rows(found, std::span(top.rows).subspan(first_data_row));
    find_decimal_mark(found);
    if (!header && starts_with_numeric_names(found.rows)) {
        throw error(lines.place(found.rows.front().line) +
                        ": these numbers are unlike those below them, so this line may be a header or a sample",
                    "start the table with a header that has a letter in each name");
    }
    return found;
}

}  // namespace netbake::generator::tables
