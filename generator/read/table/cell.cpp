#include "table/cell.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <limits>

#include <fmt/format.h>

#include "support/text.hpp"

namespace netbake::generator::tables {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t npos = std::string_view::npos;

/// Takes the prefix off the text, and returns whether it was there.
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

/// Takes digits off the text, with the marks that people put between groups of them.
void remove_digit_groups(std::string_view& text) {
    // The last three are the two no-break spaces and the typeset apostrophe.
    constexpr std::array group_marks{"."sv, ","sv, "'"sv, " "sv, "\u00a0"sv, "\u202f"sv, "\u2019"sv};
    std::string_view rest = text;
    const auto remove_mark = [&](std::string_view mark) { return remove_prefix(rest, mark); };
    while (!rest.empty() && is_digit(rest.front())) {
        while (!rest.empty() && is_digit(rest.front())) rest.remove_prefix(1);
        text = rest;  // a mark goes only if digits follow it
        if (std::ranges::none_of(group_marks, remove_mark)) break;
    }
}

/// Whether a number that no double can hold is too large, rather than too small. `std::from_chars` does not say, and
/// neither the digits nor the exponent tell alone: 0.01e400 is too large, and so is 1 with 400 zeros and then e-5.
bool is_too_large(std::string_view number) {
    const std::size_t exponent_mark = number.find_first_of("eE");
    const std::string_view digits = number.substr(0, exponent_mark);
    const auto point = static_cast<std::int64_t>(std::min(digits.find('.'), digits.size()));
    const auto leading_digit = static_cast<std::int64_t>(digits.find_first_of("123456789"));

    // This is the digits' power of ten to within one, and the whole number's is hundreds away from 0.
    const std::int64_t power_of_digits = point - leading_digit;
    if (exponent_mark == npos) return power_of_digits > 0;

    std::string_view exponent_text = number.substr(exponent_mark + 1);
    const bool is_positive = remove_sign(exponent_text) > 0;
    const std::optional<std::int64_t> exponent = to_number<std::int64_t>(exponent_text);
    if (!exponent) return is_positive;  // it outweighs any digits that fit in a row
    return is_positive ? *exponent > -power_of_digits : *exponent < power_of_digits;
}

/// Reads a number that has no sign, and a point if it has a decimal mark.
std::optional<double> unsigned_number(std::string_view text) {
    if (text.empty() || text.front() == '-') return std::nullopt;
    double value = 0;
    const auto [stop, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (stop != text.data() + text.size()) return std::nullopt;
    if (failure == std::errc{}) return value;
    return is_too_large(text) ? std::numeric_limits<double>::infinity() : 0;
}

/// Reads a number that has no sign, and a decimal comma at the given place.
std::optional<double> unsigned_number_with_comma(std::string_view text, std::size_t comma) {
    if (comma + 1 == text.size()) return std::nullopt;  // "1," is a cell and a separator

    // A table may hold millions of these, so numbers of any usual length are copied without allocating.
    std::array<char, 64> short_copy;
    std::string long_copy;
    char* copy = short_copy.data();
    if (text.size() > short_copy.size()) {
        long_copy.resize(text.size());
        copy = long_copy.data();
    }
    text.copy(copy, text.size());
    copy[comma] = '.';
    return unsigned_number({copy, text.size()});
}

}  // namespace

bool is_missing(std::string_view cell) {
    // Letter case counts, and "None" and "-" are absent, because "Na", "None" and "-" are real categories.
    static constexpr std::array spellings{""sv,    "?"sv,   "NA"sv,  "na"sv,   "N/A"sv,  "n/a"sv,  "#N/A"sv, "<NA>"sv,
                                          "NaN"sv, "nan"sv, "NAN"sv, "-nan"sv, "NULL"sv, "null"sv, "\\N"sv};
    if (!cell.empty() && is_digit(cell.front())) return false;  // the commonest case, without a search
    return std::ranges::find(spellings, cell) != spellings.end();
}

bool is_missing_number(std::string_view cell) { return is_missing(cell) || cell == "None"; }

cell_kind kind_of(std::string_view cell) {
    if (is_missing(cell)) return cell_kind::missing;
    if (number_in(cell)) return cell_kind::number;
    const std::optional<std::string> unit = unit_of(cell);
    const bool is_grouped_digits = unit && unit->empty();
    return is_grouped_digits ? cell_kind::number : cell_kind::word;
}

std::optional<double> number_in(std::string_view cell) {
    const double sign = remove_sign(cell);
    const std::size_t comma = cell.find(',');
    const std::optional<double> size = comma == npos ? unsigned_number(cell) : unsigned_number_with_comma(cell, comma);
    if (!size) return std::nullopt;
    return sign * *size;
}

decimal_mark mark_in(std::string_view number) {
    for (const char c : number) {
        if (c == '.') return decimal_mark::point;
        if (c == ',') return decimal_mark::comma;
    }
    return decimal_mark::unknown;
}

bool may_be_thousands(std::string_view number) {
    constexpr std::size_t group_size = 3;
    remove_sign(number);
    const std::size_t mark = number.find_first_of(".,");
    if (mark == 0 || mark > group_size || number.front() == '0') return false;
    const std::string_view last_group = number.substr(mark + 1);
    return last_group.size() == group_size && std::ranges::all_of(last_group, is_digit);
}

std::optional<std::string> unit_of(std::string_view cell) {
    constexpr std::array currencies{"$"sv, "\u20ac"sv, "\u00a3"sv, "\u00a5"sv};  // dollar, euro, pound, yen
    remove_sign(cell);
    std::string unit;
    for (const std::string_view currency : currencies) {
        if (remove_prefix(cell, currency)) unit = currency;
    }
    cell = trimmed(cell);
    if (cell.empty() || !is_digit(cell.front())) return std::nullopt;
    remove_digit_groups(cell);
    return unit.append(trimmed(cell));
}

std::string class_label(double number) {
    if (number == 0) return "0";  // -0 too
    return fmt::format("{}", number);
}

void cell_counts::add(std::string_view cell) {
    const cell_kind kind = kind_of(cell);
    if (kind == cell_kind::number) ++numbers;
    if (kind == cell_kind::word) ++words;
}

}  // namespace netbake::generator::tables
