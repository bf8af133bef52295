#include "table/table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "support/name_matching.hpp"

namespace netbake::generator::tables {
namespace {

constexpr const char* plain_numbers = "write the numbers without thousands marks, and with one kind of decimal mark";

}  // namespace

table_reader::table_reader(const std::filesystem::path& path)
    : lines_(path), shape_(find_layout(lines_)), rows_(lines_, shape_.between) {
    lines_.rewind();
    lines_.stream();
}

bool table_reader::next() {
    do {
        if (!rows_.next()) return false;
    } while (line() <= shape_.lines_above_data);
    if (first_data_line_ == 0) first_data_line_ = line();
    if (rows_.has_broken_quotes()) {
        throw error(lines_.place(line()) + ": a quote in this row is misplaced or never closed",
                    "put a quote at each end of the cell, and write a quote inside it twice");
    }
    if (!has_width(rows_.cells(), shape_.index_columns + shape_.names.size())) throw ragged_row();
    return true;
}

std::string_view table_reader::first_text() const {
    const auto first = std::ranges::find_if_not(rows_.cells(), &std::string_view::empty);
    return first == rows_.cells().end() ? std::string_view{} : *first;
}

error table_reader::ragged_row() const {
    const std::size_t width = shape_.index_columns + shape_.names.size();
    const auto cells = rows_.cells();
    const bool is_long = cells.size() > width;
    const char* hint = "give the row a cell for each column, empty where a value is missing, or delete the line";
    if (is_long) hint = "put quotes around a cell that holds the separator";
    if (is_long && shape_.between == separator::comma) {
        hint = "put quotes around a cell that holds a comma, be it in text or in a number";
    }
    if (line() == first_data_line_ && shape_.header_line == 0) {
        hint =
            "a header needs one name for each column, in quotes if it holds the separator, and a title needs an "
            "empty line below it; decimal commas need quotes, or semicolons between the cells";
    }
    return error(fmt::format("{}: the row that starts with {} has {}, but {} {}", lines_.place(line()),
                             in_quotes(cells.front()), counted(is_long ? filled_width(cells) : cells.size(), "cell"),
                             shape_.header_line != 0 ? "the header has" : "the other rows have", width),
                 hint);
}

double table_reader::number(std::size_t column) {
    const std::string_view cell = text(column);
    if (shape_.mark == decimal_mark::point) {
        if (const auto value = to_number<double>(cell); value && std::isfinite(*value)) return *value;
    } else if (shape_.mark == decimal_mark::unknown) {
        // So far the table holds only whole numbers, which are quicker to read as such. A zero may be -0.
        if (const auto whole = to_number<int>(cell); whole && (*whole != 0 || cell.size() == 1)) return *whole;
    }
    return unusual_number(column);
}

double table_reader::unusual_number(std::size_t column) {
    const std::string_view cell = text(column);
    const auto value = number_in(cell);
    if (!value) {
        if (is_missing(cell) || cell == "None") return std::numeric_limits<double>::quiet_NaN();
        throw unreadable_number(column);
    }
    if (std::isinf(*value)) {
        throw bad_cell(column, "which is not a finite number", "correct the cell, or leave it empty to skip the row");
    }
    check_decimal_mark(column);
    return *value;
}

/// The first mark that is beyond doubt settles it for the whole table.
void table_reader::check_decimal_mark(std::size_t column) {
    const std::string_view cell = text(column);
    const decimal_mark mark = mark_in(cell);
    if (mark == decimal_mark::unknown || mark == shape_.mark) return;
    const bool is_comma = mark == decimal_mark::comma;
    if (shape_.mark != decimal_mark::unknown) {
        throw bad_cell(column,
                       fmt::format("but other numbers in the table have a decimal {}", is_comma ? "point" : "comma"),
                       plain_numbers);
    }
    if (may_be_thousands(cell) && (is_comma || shape_.points_may_be_thousands)) {
        throw bad_cell(column, fmt::format("where the {} may mark decimals or thousands", is_comma ? "comma" : "point"),
                       fmt::format("remove thousands marks; if it marks decimals, write this cell as {}0", cell));
    }
    shape_.mark = mark;
}

error table_reader::unreadable_number(std::size_t column) const {
    const auto unit = unit_of(text(column));
    if (!unit) return word_among_numbers(line(), column, text(column));
    if (!unit->empty()) return number_with_unit(line(), column, text(column));
    return bad_cell(column, "which has thousands marks or is no single number",
                    fmt::format("{}; leave out a column of dates or codes with --ignore", plain_numbers));
}

error table_reader::word_among_numbers(std::size_t line, std::size_t column, std::string_view word) const {
    std::string hint = "correct the cell, or leave it empty to skip the row";
    if (line != first_data_line_) {
        hint += "; if the column holds categories, start each with a letter";
    } else {
        hint += shape_.header_line != 0 ? "; the header is one line, so delete a row of units or a second header"
                                        : "; if this line is the header, put a letter in each name";
    }
    return bad_cell(line, column, word, "but the column should hold numbers", std::move(hint));
}

error table_reader::number_with_unit(std::size_t line, std::size_t column, std::string_view cell) const {
    return bad_cell(line, column, cell,
                    fmt::format("which is a number with {} beside it", in_quotes(unit_of(cell).value_or(""))),
                    "keep only the number in each cell; if the column holds categories, start each with a letter");
}

std::string table_reader::describe(std::size_t column) const {
    const std::size_t position = shape_.index_columns + column + 1;
    if (shape_.header_line == 0) return fmt::format("column {}", position);
    return fmt::format("column {} ({})", position, in_quotes(shape_.names[column]));
}

error table_reader::bad_cell(std::size_t line, std::size_t column, std::string_view cell, std::string_view problem,
                             std::string hint) const {
    return error(fmt::format("{}: {} holds {}, {}", lines_.place(line), describe(column), in_quotes(cell), problem),
                 std::move(hint));
}

error table_reader::bad_cell(std::size_t column, std::string_view problem, std::string hint) const {
    return bad_cell(line(), column, text(column), problem, std::move(hint));
}

}  // namespace netbake::generator::tables
