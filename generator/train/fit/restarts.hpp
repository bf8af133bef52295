// Training one network several times over, from different weights, and keeping the best. Any one run may end in a poor
// local minimum.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "fit/plan.hpp"

namespace netbake::generator {

/// Everything is in the network's own, scaled units.
struct training_problem {
    std::span<const layer_shape> layers{};
    std::span<const double> given_start{};        ///< where the first run starts; at random if this is empty
    std::span<const value_range> input_ranges{};  ///< for random starts
    sample_rows training{};
    sample_rows validation{};
    sample_rows test{};  ///< only watched, for the history
};

/// The trainer's errors at one state.
struct epoch_errors {
    double training = 0;
    std::optional<double> validation{};
    std::optional<double> test{};
    double mu = 0;  ///< the damping, for a trainer that has one
};

struct training_progress {
    std::size_t finished_runs = 0;
    std::size_t epoch = 0;  ///< of the earliest run that is still going
    double score = 0;       ///< the lowest so far, as score_of gives it
};

/// Both may be empty, and both are called from the training threads: `on_progress` by one at a time.
struct training_control {
    std::function<bool()> should_stop{};
    std::function<void(const training_progress&)> on_progress{};
};

struct restart_results {
    std::vector<std::optional<training_summary>> runs;  ///< empty for one that never started
    std::size_t chosen = 0;
    std::vector<double> parameters{};     ///< of the chosen run
    std::vector<epoch_errors> history{};  ///< of the chosen run, from state 0
    double decay_share = 1;               ///< the chosen run's last weight decay, as a share of the plan's
};

/// What runs are compared by: the validation error if there is one.
inline double score_of(const training_summary& run) { return run.validation_error.value_or(run.error); }

/// The result does not depend on the thread count unless `should_stop` cuts it short. Throws if every run diverges.
restart_results run_restarts(const training_problem& problem, const training_plan& plan,
                             const training_control& control);

/// Adds runs of which the first went on from the chosen run of `results`, and takes over their choice. That run's
/// summary and history go on from the epoch that it had kept.
void continue_with(restart_results& results, restart_results next);

/// Shows such runs as further epochs of the last of the `planned_runs`.
training_control control_of_continued_run(training_control control, const restart_results& results,
                                          std::size_t planned_runs);

}  // namespace netbake::generator
