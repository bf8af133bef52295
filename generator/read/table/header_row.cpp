#include "table/header_row.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace netbake::generator::tables {
namespace {

/// How well a row would serve as the header, from worst to best.
enum class header_grade {
    none,
    partial,  ///< names with gaps or repeats, as in a row that groups the columns
    complete  ///< a name of its own over every column
};

std::size_t count_filled(const cell_list& cells) {
    return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, ""));
}

bool is_word(const std::string& cell) { return kind_of(cell) == cell_kind::word; }
bool has_decimal_mark(const std::string& cell) { return mark_in(cell) != decimal_mark::unknown; }

/// How many of the first cells are 0, 1, 2 and so on.
std::size_t count_column_numbers(std::span<const std::string> cells) {
    std::size_t count = 0;
    while (count < cells.size() && cells[count] == std::to_string(count)) ++count;
    return count;
}

/// Whether a cell comes again further down its column, as a category does and a name does not.
bool recurs_below(const preview& top, std::size_t row, std::size_t column) {
    const std::string& cell = top.rows[row].cells[column];
    return std::ranges::any_of(std::span(top.rows).subspan(row + 1), [&](const preview_row& below) {
        return column < below.cells.size() && below.cells[column] == cell;
    });
}

class header_finder {
public:
    explicit header_finder(const preview& top) : top_(top) {
        for (std::size_t column = 0; column < top.width; ++column) {
            if (count_cells(top.lower_half(), column).is_numeric()) numeric_columns_.push_back(column);
        }
    }

    /// Of rows with the same grade the first wins, so that a row of units is refused as data and not taken for names.
    /// But an empty line ends a title, so the first row after one wins over those before it.
    std::optional<header_row> find() const {
        std::optional<header_row> best;
        header_grade best_grade = header_grade::none;
        bool has_passed_empty_line = false;
        for (std::size_t row = 0; row < top_.rows.size(); ++row) {
            cell_list names = lined_up(row);
            if (!best && (is_numbered_by_pandas(names) || stands_over_index(names, row))) {
                return header_row{row, std::move(names)};
            }
            if (is_data(row)) break;

            if (top_.rows[row].follows_empty_line) has_passed_empty_line = true;
            const header_grade grade = grade_of(names);
            const bool wins_tie = grade == best_grade && grade != header_grade::none && has_passed_empty_line;
            if (grade > best_grade || wins_tie) {
                best = header_row{row, std::move(names)};
                best_grade = grade;
                has_passed_empty_line = false;
            }
            // In a table of nothing but text, the rows below would pass for names too.
            if (!has_numbers() && best_grade == header_grade::complete) break;
        }
        return best;
    }

private:
    bool has_numbers() const { return !numeric_columns_.empty(); }

    /// What a row holds where the rows below hold numbers.
    cell_counts count_over_numbers(const cell_list& cells) const {
        cell_counts counts;
        for (const std::size_t column : numeric_columns_) {
            if (column < cells.size() && !is_missing_number(cells[column])) counts.add(cells[column]);
        }
        return counts;
    }

    /// Whether a row is surely data: mostly filled, with numbers where they belong or else with words that recur.
    bool is_data(std::size_t row) const {
        const cell_list& cells = top_.rows[row].cells;
        const bool is_mostly_filled = cells.size() >= top_.width && 2 * count_filled(cells) > top_.width;
        if (!is_mostly_filled) return false;
        if (has_numbers()) {
            const cell_counts counts = count_over_numbers(cells);
            return counts.numbers > 0 && counts.words == 0;
        }
        for (std::size_t column = 0; column < top_.width; ++column) {
            if (!recurs_below(top_, row, column)) return false;
        }
        return true;
    }

    header_grade grade_of(const cell_list& names) const {
        if (std::ranges::all_of(names, is_missing)) return header_grade::none;
        const cell_counts counts = count_over_numbers(names);
        if (has_numbers() && counts.words <= counts.numbers) return header_grade::none;

        const std::size_t width = filled_width(names);
        if (names.size() < top_.width || width > top_.usual_size) return header_grade::none;

        const std::size_t index_columns = names.front().empty() ? 1 : 0;
        const std::size_t filled = count_filled(names);
        const bool is_lone_cell = filled == 1 && top_.width > index_columns + 1;
        if (is_lone_cell) return header_grade::none;

        const auto used = std::span(names).first(width);
        const bool are_distinct = std::set<std::string_view>(used.begin(), used.end()).size() == width;
        const bool names_every_column = width >= top_.width && index_columns + filled == width;
        return are_distinct && names_every_column ? header_grade::complete : header_grade::partial;
    }

    /// pandas names columns 0, 1, 2 and so on, and those that were added later have words. A row of data could begin
    /// so too, so there has to be an index below, or else three columns that mostly hold fractions.
    bool is_numbered_by_pandas(const cell_list& names) const {
        if (top_.width == 0 || !has_width(names, top_.width)) return false;
        const bool has_index = names.front().empty();
        const auto labels = std::span(names).first(top_.width).subspan(has_index ? 1 : 0);
        const std::size_t numbered = count_column_numbers(labels);
        if (numbered < 2 || !std::ranges::all_of(labels.subspan(numbered), is_word)) return false;
        if (has_index) return counts_rows_from(1);

        const auto holds_fractions = [&](const preview_row& row) {
            return row.cells.size() >= numbered &&
                   std::ranges::all_of(std::span(row.cells).first(numbered), has_decimal_mark);
        };
        const auto rows = top_.lower_half();
        return numbered >= 3 && 2 * std::ranges::count_if(rows, holds_fractions) > std::ssize(rows);
    }

    /// Above an index, an empty cell opens the header, even if the names are years or wavelengths.
    bool stands_over_index(const cell_list& names, std::size_t row) const {
        if (top_.width < 2 || !has_width(names, top_.width)) return false;
        const bool lacks_only_first_name = names.front().empty() && count_filled(names) + 1 == top_.width;
        return lacks_only_first_name && has_index_below(row);
    }

    bool has_index_below(std::size_t row) const {
        constexpr std::size_t fewest_rows = 3;  // data begin with 1, 2 too often
        return row + fewest_rows < top_.rows.size() && counts_rows_from(row + 1);
    }

    /// Whether the first column counts up from 0 or 1, from this row on.
    bool counts_rows_from(std::size_t first_row) const {
        const auto rows = std::span(top_.rows).subspan(first_row);
        if (rows.empty() || rows.front().cells.empty()) return false;
        std::size_t expected = rows.front().cells.front() == "0" ? 0 : 1;
        for (const preview_row& row : rows) {
            if (row.cells.empty() || row.cells.front() != std::to_string(expected)) return false;
            ++expected;
        }
        return true;
    }

    /// A row's cells as names for the columns. NumPy puts a # before them, and R writes nothing over its row numbers.
    cell_list lined_up(std::size_t row) const {
        cell_list names = top_.rows[row].cells;
        const bool has_cell_too_many = names.size() == top_.usual_size + 1;
        const bool has_cell_too_few = names.size() > 1 && names.size() + 1 == top_.width;
        if (has_cell_too_many && (names.front() == "#" || names.front() == "%")) {
            names.erase(names.begin());
        } else if (has_cell_too_few && has_index_below(row)) {
            names.insert(names.begin(), "");
        }
        return names;
    }

    const preview& top_;
    std::vector<std::size_t> numeric_columns_;
};

/// Whether a row of data begins with this word.
bool is_category_below(const preview& top, const std::string& word) {
    return std::ranges::any_of(
        top.rows, [&](const preview_row& row) { return filled_width(row.cells) > 1 && row.cells.front() == word; });
}

/// A title opens with a word, and is either that cell alone, or of another width and set apart from the table.
/// There has to be a row below it.
bool is_title(const preview& top, std::size_t row) {
    const cell_list& cells = top.rows[row].cells;
    if (cells.empty() || !is_word(cells.front()) || is_missing_number(cells.front())) return false;

    // "red,," is a row with gaps if other rows begin with "red".
    const bool is_one_cell = filled_width(cells) == 1 && top.width > 1;
    if (is_one_cell) return cells.size() < top.width || !is_category_below(top, cells.front());

    const bool is_comment = cells.front().starts_with('#') || cells.front().starts_with('%');
    const bool stands_apart = is_comment || top.rows[row + 1].follows_empty_line;
    return stands_apart && !has_width(cells, top.width);
}

}  // namespace

std::optional<header_row> find_header(const preview& top) { return header_finder(top).find(); }

std::size_t count_title_rows(const preview& top) {
    std::size_t count = 0;
    while (count + 1 < top.rows.size() && is_title(top, count)) ++count;
    return count;
}

bool are_column_numbers(const cell_list& cells) {
    return cells.size() > 1 && count_column_numbers(cells) == cells.size();
}

}  // namespace netbake::generator::tables
