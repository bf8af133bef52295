#include "fit/phases.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include "fit/rows.hpp"
#include "fit/split.hpp"

namespace netbake::generator {
namespace {

/// Rows are drawn at random, since a table may be sorted. With one seed, a larger sample contains a smaller one.
row_set draw_sample(sample_rows rows, std::span<const layer_shape> layers, std::size_t count, std::uint64_t seed) {
    std::vector<std::size_t> indices = shuffled_indices(rows.count, seed);
    indices.resize(std::min(count, rows.count));
    return {indices.size(), select_rows(rows.inputs, layers.front().inputs, indices),
            select_rows(rows.targets, layers.back().neurons, indices)};
}

restart_results run_phase(training_problem problem, const training_phase& phase, const training_control& control) {
    if (phase.rows == problem.training.count) return run_restarts(problem, phase.plan, control);

    // Rows that are only measured cost far less than training rows, so as many of them add little to an epoch.
    const auto sample_of = [&](sample_rows rows) {
        return draw_sample(rows, problem.layers, phase.rows, phase.plan.seed);
    };
    const row_set training = sample_of(problem.training);
    const row_set validation = sample_of(problem.validation);
    const row_set test = sample_of(problem.test);
    problem.training = training.view();
    problem.validation = validation.view();
    problem.test = test.view();
    return run_restarts(problem, phase.plan, control);
}

/// Takes the chosen run of `results` through one more phase.
void continue_run(restart_results& results, training_problem problem, training_phase phase, training_control control) {
    const std::size_t earlier_epochs = results.runs[results.chosen]->chosen_epoch;
    if (control.on_progress) {
        control.on_progress = [&, show = control.on_progress](training_progress progress) {
            progress.finished_runs = results.runs.size() - 1;
            progress.epoch += earlier_epochs;
            show(progress);
        };
    }
    // A close fit needs a small damping, and would spend its few epochs on finding it again. A run that has stalled
    // leaves a large one, which says nothing of the new rows.
    double& mu = std::get<trainlm>(phase.plan.settings.trainer).mu;
    mu = std::min(mu, results.history[earlier_epochs].mu);
    problem.given_start = results.parameters;

    restart_results next = run_phase(problem, phase, control);
    training_summary summary = *next.runs.front();
    summary.epochs += earlier_epochs;
    summary.chosen_epoch += earlier_epochs;
    results.runs[results.chosen] = summary;
    results.parameters = std::move(next.parameters);
    results.history.resize(earlier_epochs);
    results.history.insert(results.history.end(), next.history.begin(), next.history.end());
}

}  // namespace

restart_results run_phases(const training_problem& problem, std::span<const training_phase> phases,
                           const training_control& control) {
    restart_results results = run_phase(problem, phases.front(), control);
    for (const training_phase& phase : phases.subspan(1)) {
        if (control.should_stop && control.should_stop()) {
            results.runs[results.chosen]->stopped_by = stop_reason::interrupted;
            break;
        }
        continue_run(results, problem, phase, control);
    }
    return results;
}

}  // namespace netbake::generator
