#include "fit/phases.hpp"
#include "fit/classifier.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <utility>
#include <variant>
#include <vector>

#include "fit/split.hpp"

namespace netbake::generator {
namespace {

/// Some tens of rows show what a rare value does. They must stay a small share of a sample, or they would distort it.
constexpr std::size_t most_rows_at_an_extreme = 32;
constexpr std::size_t sample_rows_per_extreme_row = 8;

/// Marks the `count` rows at each extreme of each column. Among equal values, the rows of lower `rank` are taken.
void mark_extremes(const double* values, std::size_t columns, std::span<const std::size_t> rank, std::size_t count,
                   std::vector<bool>& is_extreme) {
    std::vector<double> column(rank.size());
    std::vector<std::size_t> extremes(std::min(count, rank.size()));
    for (std::size_t c = 0; c < columns; ++c) {
        for (std::size_t row = 0; row < column.size(); ++row) column[row] = values[row * columns + c];
        for (const double sign : {1.0, -1.0}) {
            const auto key = [&](std::size_t row) { return std::pair(sign * column[row], rank[row]); };
            std::ranges::partial_sort_copy(std::views::iota(std::size_t{0}, column.size()), extremes, {}, key, key);
            for (const std::size_t row : extremes) is_extreme[row] = true;
        }
    }
}

restart_results run_phase(training_problem problem, const training_phase& phase, const training_control& control) {
    if (phase.rows == problem.training.count) return run_choosing_decay(problem, phase.plan, control);

    // Rows that are only measured cost far less than training rows, so as many of them add little to an epoch.
    const layer_shape ends{problem.layers.front().inputs, problem.layers.back().neurons};
    const auto sample_of = [&](sample_rows rows) { return draw_sample(rows, ends, phase.rows, phase.plan.seed); };
    const row_set training = sample_of(problem.training);
    const row_set validation = sample_of(problem.validation);
    const row_set test = sample_of(problem.test);
    problem.training = training.view();
    problem.validation = validation.view();
    problem.test = test.view();
    return run_choosing_decay(problem, phase.plan, control);
}

/// Takes the chosen run of `results` through one more phase.
void continue_run(restart_results& results, training_problem problem, training_phase phase,
                  const training_control& control) {
    const std::size_t earlier_epochs = results.runs[results.chosen]->chosen_epoch;
    // A close fit needs a small damping, and would spend its few epochs on finding it again. A run that has stalled
    // leaves a large one, which says nothing of the new rows.
    double& mu = std::get<trainlm>(phase.plan.settings.trainer).mu;
    mu = std::min(mu, results.history[earlier_epochs].mu);
    scale_decay(phase.plan.settings, results.decay_share);
    problem.given_start = results.parameters;
    continue_with(results, run_phase(problem, phase, control));
}

}  // namespace

row_set draw_sample(sample_rows rows, layer_shape ends, std::size_t count, std::uint64_t seed) {
    // The order is random, since a table may be sorted.
    const std::vector<std::size_t> indices = shuffled_indices(rows.count, seed);
    std::vector<std::size_t> rank(rows.count);
    for (std::size_t k = 0; k < rows.count; ++k) rank[indices[k]] = k;

    const std::size_t extremes = 2 * (ends.inputs + ends.neurons);
    const std::size_t rows_at_each =
        std::clamp<std::size_t>(count / sample_rows_per_extreme_row / extremes, 1, most_rows_at_an_extreme);
    std::vector<bool> is_extreme(rows.count);
    mark_extremes(rows.inputs, ends.inputs, rank, rows_at_each, is_extreme);
    mark_extremes(rows.targets, ends.neurons, rank, rows_at_each, is_extreme);

    const auto precedence = [&](std::size_t row) { return std::pair(!is_extreme[row], rank[row]); };
    std::vector<std::size_t> drawn(std::min(count, rows.count));
    std::ranges::partial_sort_copy(indices, drawn, {}, precedence, precedence);
    return select_rows(rows, ends, drawn);
}

phased_results run_phases(const training_problem& problem, std::span<const training_phase> phases,
                          const training_control& control) {
    restart_results results = run_phase(problem, phases.front(), control);
    std::size_t phases_run = 1;
    for (; phases_run < phases.size(); ++phases_run) {
        if (control.should_stop && control.should_stop()) {
            results.runs[results.chosen]->stopped_by = stop_reason::interrupted;
            break;
        }
        continue_run(results, problem, phases[phases_run],
                     control_of_continued_run(control, results, phases.front().plan.restarts));
    }
    return {std::move(results), phases_run};
}

}  // namespace netbake::generator
