#include "table/target_place.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "table/cell.hpp"
#include "table/rows.hpp"

namespace netbake::generator::tables {
namespace {

/// A cell's number, or its place among the column's categories.
std::optional<double> value_in(const std::string& cell, const column& kind) {
    if (kind.categories.empty()) return is_missing(cell) ? std::nullopt : number_in(cell);
    const auto found = std::ranges::find(kind.categories, cell);
    if (found == kind.categories.end()) return std::nullopt;
    return static_cast<double>(found - kind.categories.begin());
}

/// 1 - R^2 over all columns of row-major values, or infinity if the actual ones never vary.
double unexplained_share(std::span<const double> predicted, std::span<const double> actual, std::size_t width) {
    const std::size_t rows = actual.size() / width;
    std::vector<double> means(width);
    for (std::size_t i = 0; i < actual.size(); ++i) means[i % width] += actual[i] / static_cast<double>(rows);
    double missed = 0;
    double spread = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
        missed += std::pow(actual[i] - predicted[i], 2);
        spread += std::pow(actual[i] - means[i % width], 2);
    }
    return spread > 0 ? missed / spread : std::numeric_limits<double>::infinity();
}

struct place_finder {
    const model& known;
    std::span<const column> inputs;
    std::span<const column> outputs;
    std::span<const sample_row> rows;
    std::span<const std::size_t> positions;

    /// How many cells in a column are unlike what an input was trained on.
    std::ptrdiff_t count_strangers(const column& input, std::size_t first_value, std::size_t position) const {
        return std::ranges::count_if(rows, [&](const sample_row& row) {
            if (is_missing(row.cells[position])) return false;
            const auto value = value_in(row.cells[position], input);
            if (!value || !input.categories.empty() || known.input_ranges.empty()) return !value;
            const auto [low, high] = known.input_ranges[first_value];
            return *value < low || *value > high;
        });
    }

    std::vector<std::ptrdiff_t> strangers_by_place() const {
        std::vector<std::ptrdiff_t> strangers(inputs.size() + 1);
        std::ptrdiff_t if_first = 0;
        for (std::size_t i = 0, value = 0; i < inputs.size(); value += inputs[i++].width()) {
            const auto after = count_strangers(inputs[i], value, positions[i + outputs.size()]);
            strangers[i + 1] = strangers[i] + count_strangers(inputs[i], value, positions[i]) - after;
            if_first += after;
        }
        for (std::ptrdiff_t& count : strangers) count += if_first;
        return strangers;
    }

    /// The row's inputs and then its targets, or nothing if a cell does not suit its column.
    std::optional<std::vector<double>> values_with(std::size_t place, const sample_row& row) const {
        std::vector<double> values(positions.size());
        for (std::size_t i = 0; i < values.size(); ++i) {
            const bool is_input = i < inputs.size();
            const std::size_t source = !is_input ? place + i - inputs.size() : i < place ? i : i + outputs.size();
            const auto value =
                value_in(row.cells[positions[source]], is_input ? inputs[i] : outputs[i - inputs.size()]);
            if (!value) return std::nullopt;
            values[i] = *value;
        }
        return values;
    }

    /// How badly the model predicts targets at this place, on rows from all over the sample. Too few give infinity.
    double misfit(std::size_t place) const {
        constexpr std::size_t fewest_rows = 10;
        constexpr std::size_t most_rows = 64;
        std::vector<double> x;
        std::vector<double> targets;
        for (std::size_t row = 0; row < rows.size(); row += rows.size() / most_rows + 1) {
            const auto values = values_with(place, rows[row]);
            if (!values) continue;
            append_spread(inputs, *values, x);
            append_spread(outputs, std::span(*values).subspan(inputs.size()), targets);
        }
        const std::size_t width = total_width(outputs);
        if (targets.size() < fewest_rows * width) return std::numeric_limits<double>::infinity();
        return unexplained_share(evaluate(known.network, x), targets, width);
    }

    std::size_t find() const {
        const std::vector<std::ptrdiff_t> strangers = strangers_by_place();
        const auto fewest = std::ranges::min_element(strangers);
        const std::size_t by_ranges =
            4 * *fewest < strangers.back() ? static_cast<std::size_t>(fewest - strangers.begin()) : inputs.size();

        // Trying every place in a wide table would take long, and its targets are at one end.
        constexpr std::size_t most_places = 100;
        const std::size_t step = inputs.size() < most_places ? 1 : inputs.size();
        std::size_t best = by_ranges;
        double to_beat = std::min(misfit(by_ranges), 1.0) / 2;
        for (std::size_t place = 0; place <= inputs.size(); place += step) {
            if (place == by_ranges || strangers[place] > 4 * *fewest + std::ssize(rows) / 4) continue;
            if (const double share = misfit(place); share < to_beat) {
                best = place;
                to_beat = share;
            }
        }
        return best;
    }
};

}  // namespace

std::size_t place_of_targets(const model& known, std::span<const column> inputs, std::span<const column> outputs,
                             std::span<const sample_row> rows, std::span<const std::size_t> positions) {
    return place_finder{known, inputs, outputs, rows, positions}.find();
}

}  // namespace netbake::generator::tables
