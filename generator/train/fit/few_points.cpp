#include "fit/few_points.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <vector>

#include "fit/rows.hpp"
#include "model/layer_stack.hpp"

namespace netbake::generator {
namespace {

/// With this many, about three training points hold each weight in place.
constexpr std::size_t points_per_weight = 4;

/// From one that leaves a network nearly linear, down to none.
constexpr std::array decays{1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 0.0};
constexpr std::size_t runs_in_trial = 4;

/// An error of 1% of a target's deviation. A weaker decay can gain little on that, and may lose far more in between.
constexpr double close_fit = 1e-4;

/// Whether the groups are those of repeated rows, and not blocks, files or the values of a column.
bool groups_are_copies(const dataset& data) {
    const bool are_given = !data.file_of_row.empty() || !data.label_of_row.empty();
    return !data.groups.of_row.empty() && !data.groups.are_in_time_order && !are_given;
}

/// A table with the mean of each group among these rows.
dataset group_means(const dataset& data, const std::vector<std::size_t>& rows) {
    std::map<std::size_t, std::vector<std::size_t>> members;
    for (const std::size_t row : rows) members[data.groups.of_row[row]].push_back(row);

    const auto append_mean = [](const std::vector<double>& values, std::size_t count, std::vector<double>& means) {
        const std::size_t width = values.size() / count;
        const std::size_t first = means.size();
        means.resize(first + width);
        for (std::size_t i = 0; i < values.size(); ++i)
            means[first + i % width] += values[i] / static_cast<double>(count);
    };
    dataset means;
    means.input_columns = data.input_columns;
    means.target_columns = data.target_columns;
    means.rows = members.size();
    for (const auto& [group, copies] : members) {
        const row_set values = select_rows(data, copies);
        append_mean(values.inputs, values.count, means.inputs);
        append_mean(values.targets, values.count, means.targets);
    }
    return means;
}

/// The worst target's squared error on the validation points, as a share of its variance among the training points.
double share_unexplained(const model& trained, const dataset& validation, const dataset& training) {
    const std::vector<output_errors> errors = measure_errors(trained, all_rows(validation)).outputs;
    const auto rows = static_cast<double>(training.rows);
    double worst = 0;
    for (std::size_t target = 0; target < errors.size(); ++target) {
        const auto value = [&](std::size_t row) { return training.targets[row * errors.size() + target]; };
        double mean = 0;
        for (std::size_t row = 0; row < training.rows; ++row) mean += value(row) / rows;
        double variance = 0;
        for (std::size_t row = 0; row < training.rows; ++row) variance += std::pow(value(row) - mean, 2) / rows;
        if (variance > 0) worst = std::max(worst, std::pow(errors[target].rmse, 2) / variance);
    }
    return worst;
}

}  // namespace

std::optional<double> decay_for_points(const model& start, const dataset& data, const fit_options& options) {
    const bool is_left_open = !options.training.trainer && options.training.settings.empty();
    if (!is_left_open || !groups_are_copies(data) || start.is_classifier()) return std::nullopt;
    const std::size_t points = std::ranges::max(data.groups.of_row) + 1;
    const std::size_t weights = count_parameters(dense_shapes(start.network));
    if (2 * points > data.rows || points >= points_per_weight * weights) return std::nullopt;

    fit_options trial = options;
    if (options.validation != nullptr) trial.shares.validation = 0;
    const row_split split = split_rows(data, trial.shares, options.training.seed, options.test);
    if (split.validation.empty() && options.validation == nullptr) return std::nullopt;
    const dataset training = group_means(data, split.training);
    const dataset validation = split.validation.empty() ? *options.validation : group_means(data, split.validation);
    trial.shares = {0, 0};
    trial.validation = &validation;
    trial.test = nullptr;
    trial.on_start = {};
    trial.control.on_progress = {};
    trial.training.restarts = runs_in_trial;

    std::optional<double> best;
    double least_unexplained = HUGE_VAL;
    for (const double decay : decays) {
        trial.training.weight_decay = decay;
        const double unexplained = share_unexplained(fit_model(start, training, trial).trained, validation, training);
        if (unexplained <= close_fit) return decay;
        if (unexplained >= least_unexplained) continue;
        least_unexplained = unexplained;
        best = decay;
    }
    return best;
}

}  // namespace netbake::generator
