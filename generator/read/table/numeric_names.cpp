#include "table/numeric_names.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "table/cell.hpp"

namespace netbake::generator::tables {
namespace {

std::vector<double> numbers_in(std::span<const sample_row> rows, std::size_t column) {
    std::vector<double> numbers;
    for (const sample_row& row : rows) {
        const auto value = number_in(row.cells[column]);
        if (value && std::isfinite(*value)) numbers.push_back(*value);
    }
    return numbers;
}

/// Further from the values than they are from each other.
bool is_far_from(double value, std::span<const double> others) {
    const auto [low, high] = std::ranges::minmax(others);
    return value < low - (high - low) || value > high + (high - low);
}

/// As 1, 2, 3 or 10, 20, 30.
bool count_in_steps(std::span<const double> values) {
    const auto is_other_step = [&](double a, double b) { return b - a != values[1] - values[0]; };
    return values.size() >= 3 && std::ranges::all_of(values, is_whole) &&
           std::ranges::adjacent_find(values, is_other_step) == values.end();
}

}  // namespace

bool starts_with_numeric_names(std::span<const sample_row> rows) {
    constexpr std::size_t enough_to_compare = 10;
    if (rows.empty()) return false;
    std::vector<double> names;
    std::size_t far_from_column = 0;
    std::size_t over_fractions = 0;
    for (std::size_t column = 0; column < rows.front().cells.size(); ++column) {
        const std::vector<double> name = numbers_in(rows.first(1), column);
        const std::vector<double> below = numbers_in(rows.subspan(1), column);
        if (name.empty() || below.size() < enough_to_compare) continue;
        names.push_back(name.front());
        if (is_far_from(name.front(), below)) ++far_from_column;
        if (4 * std::ranges::count_if(below, is_whole) < std::ssize(below)) ++over_fractions;
    }
    if (names.size() < 2 || std::set(names.begin(), names.end()).size() < names.size()) return false;
    return 2 * far_from_column > names.size() || (2 * over_fractions > names.size() && count_in_steps(names));
}

}  // namespace netbake::generator::tables
