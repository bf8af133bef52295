#include "table/cell.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "support/name_matching.hpp"

namespace netbake::generator::tables {
namespace {

using namespace std::string_view_literals;

bool remove_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
}

/// Takes a plus, a hyphen or a typeset minus off the text, and returns 1 or -1.
double remove_sign(std::string_view& text) {
    if (remove_prefix(text, "-") || remove_prefix(text, "\u2212")) return -1;
    remove_prefix(text, "+");
    return 1;
}

/// Takes digits off the text, with the marks and spaces that people put between them.
void remove_digit_groups(std::string_view& text) {
    constexpr std::array marks{"."sv, ","sv, "'"sv, " "sv, "\u00a0"sv, "\u202f"sv, "\u2019"sv};
    for (std::string_view rest = text; !rest.empty() && is_digit(rest.front());) {
        while (!rest.empty() && is_digit(rest.front())) rest.remove_prefix(1);
        text = rest;
        if (std::ranges::none_of(marks, [&](std::string_view mark) { return remove_prefix(rest, mark); })) break;
    }
}

std::optional<double> unsigned_number(std::string_view text) {
    if (text.empty() || text.front() == '-') return std::nullopt;
    double value = 0;
    const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (stop != text.data() + text.size()) return std::nullopt;
    if (failure == std::errc{}) return value;
    const bool is_tiny = text.find('-') != std::string_view::npos || text.starts_with("0.0");
    return is_tiny ? 0 : std::numeric_limits<double>::infinity();
}

}  // namespace

bool is_missing(std::string_view cell) {
    // Letter case counts, and "None" and "-" are absent, because "Na", "None" and "-" are real categories.
    constexpr std::array spellings{""sv,    "?"sv,   "NA"sv,  "na"sv,   "N/A"sv,  "n/a"sv,  "#N/A"sv, "<NA>"sv,
                                   "NaN"sv, "nan"sv, "NAN"sv, "-nan"sv, "NULL"sv, "null"sv, "\\N"sv};
    return std::ranges::find(spellings, cell) != spellings.end();
}

cell_kind kind_of(std::string_view cell) {
    if (is_missing(cell)) return cell_kind::missing;
    if (number_in(cell)) return cell_kind::number;
    const auto unit = unit_of(cell);
    return unit && unit->empty() ? cell_kind::number : cell_kind::word;
}

std::optional<double> number_in(std::string_view cell) {
    const double sign = remove_sign(cell);
    std::array<char, 64> with_point;
    if (const std::size_t comma = cell.find(','); comma != std::string_view::npos) {
        if (comma + 1 == cell.size() || cell.size() > with_point.size()) return std::nullopt;
        cell.copy(with_point.data(), cell.size());
        with_point[comma] = '.';
        cell = {with_point.data(), cell.size()};
    }
    const auto size = unsigned_number(cell);
    return size ? std::optional(sign * *size) : std::nullopt;
}

decimal_mark mark_in(std::string_view number) {
    for (const char c : number) {
        if (c == '.') return decimal_mark::point;
        if (c == ',') return decimal_mark::comma;
    }
    return decimal_mark::unknown;
}

bool may_be_thousands(std::string_view number) {
    remove_sign(number);
    const std::size_t mark = number.find_first_of(".,");
    return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number.front() != '0' &&
           std::ranges::all_of(number.substr(mark + 1), is_digit);
}

std::optional<std::string> unit_of(std::string_view cell) {
    remove_sign(cell);
    std::string unit;
    for (const std::string_view currency : {"$"sv, "\u20ac"sv, "\u00a3"sv, "\u00a5"sv}) {
        if (remove_prefix(cell, currency)) unit = currency;
    }
    cell = trimmed(cell);
    if (cell.empty() || !is_digit(cell.front())) return std::nullopt;
    remove_digit_groups(cell);
    return unit.append(trimmed(cell));
}

std::string class_label(double number) { return fmt::format("{}", number == 0 ? 0 : number); }

}  // namespace netbake::generator::tables
