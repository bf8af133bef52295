#include "table/numeric_names.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "table/cell.hpp"

namespace netbake::generator::tables {
namespace {

/// Fewer values than this say too little about a column's range.
constexpr std::size_t fewest_values_below = 10;

std::vector<double> numbers_in(std::span<const preview_row> rows, std::size_t column) {
    std::vector<double> numbers;
    for (const preview_row& row : rows) {
        const std::optional<double> value = number_in(row.cells[column]);
        if (value && std::isfinite(*value)) numbers.push_back(*value);
    }
    return numbers;
}

/// Further from the values than they are from each other.
bool is_far_from(double value, std::span<const double> others) {
    const auto [low, high] = std::ranges::minmax(others);
    const double spread = high - low;
    return value < low - spread || value > high + spread;
}

/// Less than a quarter of the values are whole.
bool are_mostly_fractions(std::span<const double> values) {
    return 4 * std::ranges::count_if(values, is_whole) < std::ssize(values);
}

/// As 1, 2, 3 or 10, 20, 30.
bool count_in_steps(std::span<const double> values) {
    if (values.size() < 3 || !std::ranges::all_of(values, is_whole)) return false;
    const double step = values[1] - values[0];
    const auto is_other_step = [&](double a, double b) { return b - a != step; };
    return std::ranges::adjacent_find(values, is_other_step) == values.end();
}

}  // namespace

bool starts_with_numeric_names(std::span<const preview_row> rows) {
    if (rows.empty()) return false;
    std::vector<double> names;
    std::size_t far_from_column = 0;
    std::size_t over_fractions = 0;
    for (std::size_t column = 0; column < rows.front().cells.size(); ++column) {
        const std::vector<double> name = numbers_in(rows.first(1), column);
        const std::vector<double> below = numbers_in(rows.subspan(1), column);
        if (name.empty() || below.size() < fewest_values_below) continue;
        names.push_back(name.front());
        if (is_far_from(name.front(), below)) ++far_from_column;
        if (are_mostly_fractions(below)) ++over_fractions;
    }

    // Names differ from each other, unlike a row of zeros or of one value that stands for "no reading".
    const bool are_distinct = std::set(names.begin(), names.end()).size() == names.size();
    if (names.size() < 2 || !are_distinct) return false;
    const bool most_are_far = 2 * far_from_column > names.size();
    const bool most_are_over_fractions = 2 * over_fractions > names.size();
    return most_are_far || (most_are_over_fractions && count_in_steps(names));
}

}  // namespace netbake::generator::tables
