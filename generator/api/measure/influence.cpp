#include "measure/influence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "fit/errors.hpp"
#include "measure/workload.hpp"
#include "model/logarithms.hpp"
#include "model/rows.hpp"
#include "report/picture.hpp"
#include "report/sampling.hpp"

namespace netbake::generator {
namespace {

// The rows of one permutation. A short table is repeated, so that its figures do not hang on one shuffle.
constexpr std::size_t most_rows = 1000;
constexpr std::size_t fewest_rows = 30;

// What fits on a page and can still be read.
constexpr std::size_t most_responses = 12;
constexpr std::size_t most_responses_of_several_targets = 5;
constexpr std::size_t most_categories = 12;
constexpr std::size_t curve_points = 41;

constexpr std::size_t most_typical_rows = 32;
constexpr std::size_t most_single_rows = 5;

/// A column of the table, and where its values lie in a row of inputs.
struct placed_column : column {
    std::size_t first = 0;
    bool is_logarithmic = false;
};

std::vector<placed_column> input_columns_of(const model& known) {
    const std::vector<logged_input> logged = logarithms_of(known.network).inputs;
    std::vector<placed_column> columns;
    for (std::size_t first = 0; first < known.network.input_count(); first += columns.back().width()) {
        const column named =
            known.inputs.empty() ? column{fmt::format("input {}", first + 1)} : known.inputs[columns.size()];
        columns.push_back({named, first, std::ranges::count(logged, first, &logged_input::position) > 0});
    }
    return columns;
}

bool holds(const std::vector<std::size_t>& places, std::size_t place) {
    return std::ranges::find(places, place) != places.end();
}

/// The error in one target, in the units that `input_importance` describes.
double error_in(const model_errors& errors, std::size_t target) {
    if (errors.classes) return 100 * (1 - errors.classes->accuracy);
    return errors.outputs[target].rmse;
}

/// The errors, with logarithmic targets in decades. Their median relative error would not do: it stays near 100%
/// however many decades an input spans, since half of the shuffled rows come out too low.
model_errors errors_in_decades(const model& known, row_set rows) {
    std::vector<double> outputs = evaluate(known.network, rows.inputs);
    const auto decades = [](double value) { return std::log10(std::max(value, std::numeric_limits<double>::min())); };
    for (const std::size_t target : logarithmic_outputs(known.network)) {
        for (std::size_t i = target; i < outputs.size(); i += known.network.output_count()) {
            outputs[i] = decades(outputs[i]);
            rows.targets[i] = decades(rows.targets[i]);
        }
    }
    return measure_errors(known, outputs, rows.view());
}

/// `count` of the rows, which are repeated if they are fewer. Missing targets become what the model predicts.
row_set rows_to_shuffle(const model& known, sample_rows given, std::size_t count) {
    const std::size_t outputs = known.network.output_count();
    const std::vector<std::size_t> sample = stratified_sample(given.count, count);
    std::vector<std::size_t> chosen;
    while (chosen.size() + sample.size() <= count) chosen.insert(chosen.end(), sample.begin(), sample.end());

    row_set rows{chosen.size(), select_rows(given.inputs, known.network.input_count(), chosen)};
    if (given.targets != nullptr) {
        rows.targets = select_rows(given.targets, outputs, chosen);
        return rows;
    }
    rows.targets = evaluate(known.network, rows.inputs);
    if (!known.is_classifier()) return rows;
    for (std::size_t row = 0; row < rows.count; ++row) {
        const auto probabilities = std::span(rows.targets).subspan(row * outputs, outputs);
        const auto likeliest = std::ranges::max_element(probabilities);
        std::ranges::fill(probabilities, 0);
        *likeliest = 1;
    }
    return rows;
}

/// The errors when each row takes this column from another row.
model_errors errors_with_shuffled(const model& known, row_set rows, const placed_column& input) {
    const std::size_t width = known.network.input_count();
    // Sattolo's shuffle, which moves every row, with the same draws for every column, so that columns do not differ by
    // luck.
    std::mt19937_64 random(1);
    for (std::size_t row = rows.count; row-- > 1;) {
        double* const own = &rows.inputs[row * width + input.first];
        double* const other = &rows.inputs[random() % row * width + input.first];
        std::swap_ranges(own, own + input.width(), other);
    }
    return errors_in_decades(known, std::move(rows));
}

/// Sweeps inputs through a few typical rows.
class response_meter {
public:
    response_meter(const model& known, sample_rows rows, std::size_t response_count)
        : known_(known), ranges_(known.input_ranges) {
        const std::size_t width = known.network.input_count();
        const std::size_t affordable = work_budget / (work_per_row(known.network) * curve_points * response_count);
        const std::size_t count = std::clamp<std::size_t>(affordable, 1, most_typical_rows);
        typical_ = select_rows(rows.inputs, width, stratified_sample(rows.count, count));
        if (ranges_.empty()) ranges_ = column_ranges({rows.inputs, rows.count * width}, width);
    }

    std::size_t typical_rows() const { return typical_.size() / known_.network.input_count(); }

    input_response measure(const placed_column& input, std::size_t target) const {
        input_response response = places_along(input);
        const std::size_t width = known_.network.output_count();
        const bool is_logarithmic = holds(logarithmic_outputs(known_.network), target);
        response.means.resize(known_.is_classifier() ? width : 1);
        if (!known_.is_classifier()) response.single_rows.resize(std::min(typical_rows(), most_single_rows));
        const std::vector<std::size_t> single_rows = stratified_sample(typical_rows(), response.single_rows.size());

        for (const double place : response.places) {
            std::vector<double> outputs = outputs_with(input, place);
            for (std::size_t i = 0; i < single_rows.size(); ++i) {
                response.single_rows[i].push_back(outputs[single_rows[i] * width + target]);
            }
            // Over decades, a plain mean would only follow the largest row.
            if (is_logarithmic) std::ranges::transform(outputs, outputs.begin(), [](double y) { return std::log(y); });
            const std::vector<double> means = column_means(outputs, width);
            for (std::size_t i = 0; i < response.means.size(); ++i) {
                response.means[i].push_back(is_logarithmic ? std::exp(means[target]) : means[target + i]);
            }
        }
        return response;
    }

private:
    input_response places_along(const placed_column& input) const {
        input_response response{
            .name = input.name, .categories = input.categories, .is_logarithmic = input.is_logarithmic};
        if (input.categories.empty()) {
            for (std::size_t i = 0; i < curve_points; ++i) {
                const double share = as_double(i) / (curve_points - 1);
                response.places.push_back(value_between(ranges_[input.first], share, response.is_logarithmic));
            }
        } else {
            response.places.resize(std::min(input.width(), most_categories));
            std::iota(response.places.begin(), response.places.end(), 0.0);
        }
        return response;
    }

    /// The outputs of the typical rows, with one input set to a value, or to the category of that number.
    std::vector<double> outputs_with(const placed_column& input, double place) const {
        std::vector<double> rows = typical_;
        for (std::size_t first = input.first; first < rows.size(); first += known_.network.input_count()) {
            for (std::size_t i = 0; i < input.categories.size(); ++i) rows[first + i] = as_double(i) == place ? 1 : 0;
            if (input.categories.empty()) rows[first] = place;
        }
        return evaluate(known_.network, rows);
    }

    const model& known_;
    std::vector<value_range> ranges_;
    std::vector<double> typical_;
};

/// The places of the rises, from the largest down. One that is not a number counts as the largest.
std::vector<std::size_t> ranked(const std::vector<double>& rises) {
    std::vector<std::size_t> order(rises.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) {
        return std::pair{std::isnan(rises[i]) ? -std::numeric_limits<double>::infinity() : -rises[i], i};
    });
    return order;
}

}  // namespace

double value_between(value_range range, double share, bool is_logarithmic) {
    if (!is_logarithmic || range.low <= 0) return std::lerp(range.low, range.high, share);
    return std::exp(std::lerp(std::log(range.low), std::log(range.high), share));
}

row_set rows_within_ranges(const model& known) {
    const std::vector<placed_column> columns = input_columns_of(known);
    row_set rows{std::clamp(work_budget / (work_per_row(known.network) * columns.size()), fewest_rows, most_rows)};
    std::mt19937_64 random(1);
    for (std::size_t row = 0; row < rows.count; ++row) {
        for (const placed_column& input : columns) {
            if (input.categories.empty()) {
                const double share = static_cast<double>(random() >> 11U) * 0x1p-53;  // by the top 53 bits
                rows.inputs.push_back(value_between(known.input_ranges[input.first], share, input.is_logarithmic));
            } else {
                const std::size_t category = random() % input.width();
                for (std::size_t i = 0; i < input.width(); ++i) rows.inputs.push_back(i == category ? 1 : 0);
            }
        }
    }
    return rows;
}

input_influence measure_influence(const model& known, sample_rows rows, std::span<const std::size_t> targets) {
    const std::vector<placed_column> columns = input_columns_of(known);
    const std::size_t affordable_rows = work_budget / work_per_row(known.network);
    const row_set shuffled =
        rows_to_shuffle(known, rows, std::clamp(affordable_rows / columns.size(), fewest_rows, most_rows));
    // Leaving inputs untried is the last resort, so that may take several times the usual work.
    const std::vector<std::size_t> tried =
        stratified_sample(columns.size(), std::max(4 * affordable_rows / shuffled.count, most_responses));

    const model_errors intact = errors_in_decades(known, shuffled);
    std::vector<std::vector<double>> rises(targets.size());
    for (const std::size_t input : tried) {
        const model_errors errors = errors_with_shuffled(known, shuffled, columns[input]);
        for (std::size_t i = 0; i < targets.size(); ++i) {
            rises[i].push_back(error_in(errors, targets[i]) - error_in(intact, targets[i]));
        }
    }

    const std::size_t responses =
        std::min(tried.size(), targets.size() == 1 ? most_responses : most_responses_of_several_targets);
    const response_meter meter(known, rows, responses * targets.size());
    input_influence result{.has_targets = rows.targets != nullptr,
                           .input_columns = columns.size(),
                           .rows_used = std::min(rows.count, shuffled.count),
                           .typical_rows = meter.typical_rows()};
    for (std::size_t i = 0; i < targets.size(); ++i) {
        target_influence each{.target = targets[i],
                              .is_logarithmic = holds(logarithmic_outputs(known.network), targets[i])};
        for (const std::size_t place : ranked(rises[i])) {
            const placed_column& input = columns[tried[place]];
            each.importances.push_back({input.name, rises[i][place]});
            if (each.responses.size() < responses) each.responses.push_back(meter.measure(input, targets[i]));
        }
        result.targets.push_back(std::move(each));
    }
    return result;
}

}  // namespace netbake::generator
