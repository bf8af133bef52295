#include "table/table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator::tables {
namespace {

constexpr const char* plain_numbers = "write the numbers without thousands marks, and with one kind of decimal mark";
constexpr const char* correct_the_cell = "correct the cell, or leave it empty to skip the row";

const char* name_of(decimal_mark mark) { return mark == decimal_mark::comma ? "comma" : "point"; }

}  // namespace

table_reader::table_reader(const table_source& source, missing_values missing)
    : lines_(source), shape_(find_layout(lines_)), rows_(lines_, shape_.between), missing_(std::move(missing)) {
    lines_.rewind();
    lines_.start_streaming();
    for (std::size_t passed = 0; passed < shape_.lines_above_data; ++passed) lines_.next();
}

std::size_t table_reader::expected_rows() const {
    const std::size_t rows = lines_.total_bytes() / shape_.row_bytes;
    return rows + rows / 8;  // later rows may be shorter than the first
}

bool table_reader::next() {
    if (!rows_.next()) return false;
    if (first_data_line_ == 0) first_data_line_ = line();
    if (rows_.has_broken_quotes()) {
        throw error(place(line()) + ": a quote in this row is misplaced or never closed",
                    "put a quote at each end of the cell, and write a quote inside it twice");
    }
    if (!has_width(rows_.cells(), shape_.cells_in_row())) throw ragged_row();
    return true;
}

std::string_view table_reader::first_text() const {
    for (const std::string_view cell : rows_.cells()) {
        if (!cell.empty()) return cell;
    }
    return {};
}

bool table_reader::holds_named_missing(std::size_t column) const {
    if (missing_.named.empty()) return false;
    const std::optional<double> value = number_in(text(column));
    return value && is_named_missing(*value);
}

double table_reader::number_in_any_form(std::size_t column) {
    const std::string_view cell = text(column);
    const std::optional<double> value = number_in(cell);
    if (!value) {
        if (is_missing_number(cell)) return std::numeric_limits<double>::quiet_NaN();
        throw unreadable_number(column);
    }
    if (std::isinf(*value)) throw bad_cell(column, "which is not a finite number below 1.8e308", correct_the_cell);
    check_decimal_mark(column);
    return *value;
}

/// The first mark that is beyond doubt settles it for the whole table.
void table_reader::check_decimal_mark(std::size_t column) {
    const std::string_view cell = text(column);
    const decimal_mark mark = mark_in(cell);
    if (mark == decimal_mark::unknown || mark == shape_.mark) return;
    if (shape_.mark != decimal_mark::unknown) {
        throw bad_cell(column, fmt::format("but other numbers in the table have a decimal {}", name_of(shape_.mark)),
                       plain_numbers);
    }
    const bool mark_may_group = mark == decimal_mark::comma || shape_.points_may_be_thousands;
    if (mark_may_group && may_be_thousands(cell)) {
        throw bad_cell(column, fmt::format("where the {} may mark decimals or thousands", name_of(mark)),
                       fmt::format("remove thousands marks; if it marks decimals, write this cell as {}0", cell));
    }
    shape_.mark = mark;
}

std::string table_reader::describe(std::size_t column) const {
    if (!shape_.has_header()) return fmt::format("column {}", column_number(column));
    return fmt::format("column {} ({})", column_number(column), in_quotes(shape_.names[column]));
}

std::string table_reader::describe_incomplete(const row_tally& rows) const {
    return fmt::format("{} with a missing value, {} in {}", counted(rows.count, "row"), rows.where(),
                       describe(rows.first_column));
}

error table_reader::bad_cell(std::size_t line, std::size_t column, std::string_view cell, std::string_view problem,
                             std::string hint) const {
    return error(fmt::format("{}: {} holds {}, {}", place(line), describe(column), in_quotes(cell), problem),
                 std::move(hint));
}

error table_reader::bad_cell(std::size_t column, std::string_view problem, std::string hint) const {
    return bad_cell(line(), column, text(column), problem, std::move(hint));
}

error table_reader::unreadable_number(std::size_t column) const {
    const std::optional<std::string> unit = unit_of(text(column));
    if (!unit) return word_among_numbers(line(), column, text(column));
    if (!unit->empty()) return number_with_unit(line(), column, text(column));
    return bad_cell(
        column, "which has thousands marks or is no single number",
        fmt::format("{}; leave out a column of dates or codes with {}", plain_numbers, option_text("ignore")));
}

error table_reader::word_among_numbers(std::size_t line, std::size_t column, std::string_view word) const {
    std::string hint = correct_the_cell;
    if (line != first_data_line_) {
        hint += "; if the column holds categories, start each with a letter";
    } else if (shape_.has_header()) {
        hint += "; the header is one line, so delete a row of units or a second header";
    } else {
        hint += "; if this line is the header, put a letter in each name";
    }
    return bad_cell(line, column, word, "but the column should hold numbers", std::move(hint));
}

error table_reader::number_with_unit(std::size_t line, std::size_t column, std::string_view cell) const {
    const std::string unit = unit_of(cell).value_or("");
    return bad_cell(line, column, cell, fmt::format("which is a number with {} beside it", in_quotes(unit)),
                    "keep only the number in each cell; if the column holds categories, start each with a letter");
}

error table_reader::ragged_row() const {
    const auto cells = rows_.cells();
    const bool is_long = cells.size() > shape_.cells_in_row();
    const std::size_t found = is_long ? filled_width(cells) : cells.size();
    const char* const others = shape_.has_header() ? "the header has" : "the other rows have";
    return error(fmt::format("{}: the row that starts with {} has {}, but {} {}", place(line()),
                             in_quotes(cells.front()), counted(found, "cell"), others, shape_.cells_in_row()),
                 hint_for_ragged_row(is_long));
}

const char* table_reader::hint_for_ragged_row(bool is_long) const {
    const bool may_be_header = line() == first_data_line_ && !shape_.has_header();
    if (may_be_header) {
        return "a header needs one name for each column, in quotes if it holds the separator, and a title needs an "
               "empty line below it; decimal commas need quotes, or semicolons between the cells";
    }
    if (!is_long) return "give the row a cell for each column, empty where a value is missing, or delete the line";
    if (shape_.between != separator::comma) return "put quotes around a cell that holds the separator";
    return "put quotes around a cell that holds a comma, be it in text or in a number";
}

}  // namespace netbake::generator::tables
