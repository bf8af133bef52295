#include "fit/time_order.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

namespace netbake::generator {
namespace {

/// Fewer rows may seem to drift by chance.
constexpr std::size_t fewest_rows = 40;

/// The mean step to the next row, over that to a distant one. For an autoregressive series it is sqrt(1 - correlation),
/// so these are correlations of 0.75 and 0.35.
constexpr double largest_ratio_of_input = 0.5;
constexpr double largest_ratio_of_target = 0.8;

/// How a column changes from each row to a later one.
struct steps {
    std::vector<double> to_next;
    std::vector<double> to_distant;

    /// A distant row is about a fiftieth of the table away. That is near enough for a sorted table to have hardly moved
    /// on, so that a column which only follows the sorted one shows no drift. It varies, so as to match no period.
    explicit steps(const std::vector<double>& values) {
        const std::size_t reach = std::max<std::size_t>(10, values.size() / 50);
        for (std::size_t row = 0; row + 2 * reach < values.size(); ++row) {
            to_next.push_back(values[row + 1] - values[row]);
            to_distant.push_back(values[row + reach + row % reach] - values[row]);
        }
    }
};

double mean_size(const std::vector<double>& changes) {
    const auto add_size = [](double sum, double change) { return sum + std::abs(change); };
    return std::accumulate(changes.begin(), changes.end(), 0.0, add_size) / static_cast<double>(changes.size());
}

bool is_smooth(const steps& column, double largest_ratio) {
    return mean_size(column.to_next) < largest_ratio * mean_size(column.to_distant);
}

/// 1 for steps that are like Gaussian noise, and less the more that a few jumps make up the movement.
double evenness(const std::vector<double>& changes) {
    const double mean = mean_size(changes);
    if (mean == 0) return 0;
    const auto add_square = [&](double sum, double change) { return sum + std::pow(change / mean, 2); };
    const double squares = std::accumulate(changes.begin(), changes.end(), 0.0, add_square);
    const double gaussian_squares = std::numbers::pi / 2 * static_cast<double>(changes.size());
    return std::min(gaussian_squares / squares, 1.0);
}

/// Whether at least a fifth of the changes above this size go each way.
bool goes_both_ways(const std::vector<double>& changes, double above) {
    const auto rises = std::ranges::count_if(changes, [&](double change) { return change > above; });
    const auto falls = std::ranges::count_if(changes, [&](double change) { return change < -above; });
    return 5 * std::min(rises, falls) > rises + falls;
}

std::size_t count_turns(const std::vector<double>& changes) {
    std::size_t turns = 0;
    double last = 0;
    for (const double change : changes) {
        if (change * last < 0) ++turns;
        if (change != 0) last = change;
    }
    return turns;
}

/// A sorted column, or the inner axis of a grid, moves one way. An outer axis waits, and then jumps. A function of a
/// sorted column, such as its square, seldom turns.
bool drifts(const steps& column) {
    constexpr std::size_t fewest_turns = 4;
    // Rows that were listed in batches of like ones are smooth too, but for the jumps between batches.
    const double largest_ratio = largest_ratio_of_input * evenness(column.to_next);
    if (!is_smooth(column, largest_ratio) || count_turns(column.to_next) < fewest_turns) return false;
    const double mean = mean_size(column.to_next);
    const auto moves = std::ranges::count_if(column.to_next, [&](double step) { return std::abs(step) > mean / 2; });
    const bool keeps_moving = 3 * moves > std::ssize(column.to_next);
    return keeps_moving && goes_both_ways(column.to_next, mean / 2);
}

/// The runs of rows that may follow one another in time: all of them, and those of each text column's first category,
/// since two units may take turns in one log. A row that repeats the one before is left out.
std::vector<std::vector<std::size_t>> series_in(const dataset& data, const input_points& points) {
    std::vector<std::size_t> rows{0};
    for (std::size_t row = 1; row < data.rows; ++row) {
        if (points.point_of_row[row] != points.point_of_row[row - 1]) rows.push_back(row);
    }
    std::vector<std::vector<std::size_t>> series{rows};
    const std::size_t width = data.inputs.size() / data.rows;
    std::size_t first_value = 0;
    for (const column& input : data.input_columns) {
        const std::size_t value = std::exchange(first_value, first_value + input.width());
        if (input.categories.empty()) continue;
        std::erase_if(series.emplace_back(rows),
                      [&](std::size_t row) { return data.inputs[row * width + value] == 0; });
    }
    std::erase_if(series, [](const std::vector<std::size_t>& each) { return each.size() < fewest_rows; });
    return series;
}

bool has_smooth_target(const dataset& data, const std::vector<std::size_t>& rows) {
    const std::size_t targets = data.targets.size() / data.rows;
    for (std::size_t target = 0; target < targets; ++target) {
        std::vector<double> values(rows.size());
        std::ranges::transform(rows, values.begin(),
                               [&](std::size_t row) { return data.targets[row * targets + target]; });
        if (is_smooth(steps(values), largest_ratio_of_target)) return true;
    }
    return false;
}

}  // namespace

bool has_drifting_target(const dataset& data, const input_points& points) {
    return std::ranges::any_of(series_in(data, points),
                               [&](const std::vector<std::size_t>& rows) { return has_smooth_target(data, rows); });
}

std::optional<std::size_t> drifting_input(const dataset& data, const input_points& points) {
    for (const std::vector<std::size_t>& rows : series_in(data, points)) {
        if (!has_smooth_target(data, rows)) continue;
        std::size_t first_value = 0;
        for (std::size_t index = 0; index < data.input_columns.size(); ++index) {
            const column& input = data.input_columns[index];
            if (input.categories.empty() && drifts(steps(input_values(data, first_value, rows)))) return index;
            first_value += input.width();
        }
    }
    return std::nullopt;
}

}  // namespace netbake::generator
