#include "fit/restarts.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <mutex>
#include <random>
#include <string>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "fit/errors.hpp"
#include "fit/threads.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"

namespace netbake::generator {
namespace {

/// A run has diverged if its error ends this many times above both its starting value and a mean square of 1. Training
/// that merely wobbles stays far below that.
constexpr double divergence_ratio = 100;

struct finished_run {
    training_summary summary{};
    std::vector<double> parameters{};
    std::vector<epoch_errors> history{};
};

/// The first run takes the seed as it is, and so starts where a typed network's `random(seed)` does.
std::uint64_t seed_of_run(std::uint64_t seed, std::size_t run) {
    return run == 0 ? seed : seed ^ std::mt19937_64(run)();
}

/// Hands out the runs to the threads that call `work`, and keeps the best result.
class restart_queue {
public:
    restart_queue(const training_problem& problem, const training_plan& plan, const training_control& control)
        : problem_(problem), plan_(plan), control_(control), measure_(performance_of(plan.settings.trainer)) {
        results_.runs.resize(plan.restarts);
    }

    /// Takes runs until none is left. The first always starts, so that there is a model to keep.
    void work() {
        for (std::size_t run = next_run_++; run < plan_.restarts; run = next_run_++) {
            if (run > 0 && should_stop()) return;
            collect(run, train_once(run));
        }
    }

    /// Throws if every run diverged.
    restart_results take_results() {
        if (has_best_run()) return std::move(results_);
        const std::string last_error =
            std::isfinite(first_run_error_) ? fmt::format("{:.3g}", first_run_error_) : "not finite";
        throw error(
            fmt::format("training with {} diverged: the error grew instead of falling, and by epoch {} was {}",
                        name_of(plan_.settings.trainer), results_.runs.front()->epochs, last_error),
            fmt::format("take smaller steps (as with {}), keep the default {}, or use {}",
                        option_text("set", "lr=0.001"), option_text("scale"), option_text("algorithm", "trainscg")));
    }

private:
    bool has_best_run() const { return !results_.parameters.empty(); }
    bool should_stop() const { return control_.should_stop && control_.should_stop(); }
    bool starts_at_random(std::size_t run) const { return run > 0 || problem_.given_start.empty(); }

    std::vector<double> starting_point(std::size_t run) const {
        if (!starts_at_random(run)) return {problem_.given_start.begin(), problem_.given_start.end()};
        std::vector<double> parameters(count_parameters(problem_.layers));
        randomize(problem_.layers, problem_.input_ranges, seed_of_run(plan_.seed, run), parameters);
        return parameters;
    }

    training_job job_for(std::size_t run) const {
        training_job job{.layers = problem_.layers,
                         .trainer = plan_.settings.trainer,
                         .rules = plan_.settings.rules,
                         .training = problem_.training,
                         .validation = problem_.validation,
                         .threads = plan_.threads_in_run};
        if (auto* const shuffling = std::get_if<adam>(&job.trainer)) {
            shuffling->seed = seed_of_run(shuffling->seed, run);
        }
        return job;
    }

    finished_run train_once(std::size_t run) {
        finished_run result{.parameters = starting_point(run)};
        finished_run best;  // some trainers return their last state, but an interrupted run is to keep its best
        const auto observe = [&](const epoch_report& state, std::span<const double> parameters) {
            result.history.push_back({state.error, state.validation_error, test_error(parameters), state.mu});
            if (state.is_best) {
                best.summary = {.error = state.error,
                                .validation_error = state.validation_error,
                                .chosen_epoch = state.epoch,
                                .stopped_by = stop_reason::interrupted};
                best.parameters.assign(parameters.begin(), parameters.end());
            }
            show_progress(run, state);
            // Even a run that is told to stop at once takes one step.
            return state.epoch == 0 || !should_stop();
        };
        result.summary = train_parameters(job_for(run), result.parameters, observe);

        if (result.summary.stopped_by == stop_reason::interrupted && !best.parameters.empty()) {
            best.summary.epochs = result.summary.epochs;
            return {best.summary, std::move(best.parameters), std::move(result.history)};
        }
        if (has_diverged(run, result)) result.summary.stopped_by = stop_reason::diverged;
        return result;
    }

    std::optional<double> test_error(std::span<const double> parameters) const {
        if (problem_.test.count == 0) return std::nullopt;
        return trainer_error(problem_.layers, parameters, problem_.test, measure_);
    }

    /// A runaway error often meets the validation rule or the epoch limit before it overflows,
    /// and the weights that come back are then useless.
    bool has_diverged(std::size_t run, const finished_run& result) const {
        if (result.history.empty() || !std::isfinite(score_of(result.summary))) return true;
        const double first = result.history.front().training;
        const double last = result.history.back().training;
        const std::size_t target_count = problem_.training.count * problem_.layers.back().neurons;
        const double unit_error = measure_ == performance::sse ? static_cast<double>(target_count) : 1;
        const bool exploded = std::isnan(last) || last > divergence_ratio * std::max(first, unit_error);
        // Given weights may already be the best there are.
        const bool learnt_nothing = starts_at_random(run) && last > first && result.summary.error >= first;
        return exploded || learnt_nothing;
    }

    void show_progress(std::size_t run, const epoch_report& state) {
        if (!control_.on_progress) return;
        const std::scoped_lock lock(mutex_);
        progress_.score = std::min(progress_.score, state.validation_error.value_or(state.error));
        while (results_.runs[earliest_running_]) ++earliest_running_;
        if (run != earliest_running_) return;
        progress_.epoch = state.epoch;
        control_.on_progress(progress_);
    }

    /// A tie goes to the earlier run, so the order in which threads finish does not matter.
    void collect(std::size_t run, finished_run result) {
        const std::scoped_lock lock(mutex_);
        results_.runs[run] = result.summary;
        ++progress_.finished_runs;
        if (run == 0 && !result.history.empty()) first_run_error_ = result.history.back().training;
        if (result.summary.stopped_by == stop_reason::diverged) return;
        const auto rank = [&](std::size_t index) { return std::pair{score_of(*results_.runs[index]), index}; };
        if (has_best_run() && rank(results_.chosen) < rank(run)) return;
        results_.chosen = run;
        results_.parameters = std::move(result.parameters);
        results_.history = std::move(result.history);
    }

    const training_problem& problem_;
    const training_plan& plan_;
    const training_control& control_;
    performance measure_;
    std::atomic<std::size_t> next_run_ = 0;

    std::mutex mutex_;  ///< guards what follows
    restart_results results_{};
    training_progress progress_{.score = std::numeric_limits<double>::infinity()};
    std::size_t earliest_running_ = 0;
    double first_run_error_ = std::numeric_limits<double>::infinity();  ///< its last, for the message
};

}  // namespace

restart_results run_restarts(const training_problem& problem, const training_plan& plan,
                             const training_control& control) {
    restart_queue queue(problem, plan, control);
    run_on_threads(plan.threads, [&] { queue.work(); });
    return queue.take_results();
}

void continue_with(restart_results& results, restart_results next) {
    if (next.chosen == 0) {
        training_summary& run = *results.runs[results.chosen];
        const std::size_t earlier_epochs = run.chosen_epoch;
        run = *next.runs.front();
        run.epochs += earlier_epochs;
        run.chosen_epoch += earlier_epochs;
        results.history.resize(earlier_epochs);
    } else {
        results.chosen = results.runs.size() + next.chosen - 1;
        results.history.clear();
    }
    results.runs.insert(results.runs.end(), next.runs.begin() + 1, next.runs.end());
    results.parameters = std::move(next.parameters);
    results.history.insert(results.history.end(), next.history.begin(), next.history.end());
}

training_control control_of_continued_run(training_control control, const restart_results& results,
                                          std::size_t planned_runs) {
    if (!control.on_progress) return control;
    const std::size_t earlier_epochs = results.runs[results.chosen]->chosen_epoch;
    control.on_progress = [=, show = control.on_progress](training_progress progress) {
        progress.finished_runs = planned_runs - 1;
        progress.epoch += earlier_epochs;
        show(progress);
    };
    return control;
}

}  // namespace netbake::generator
