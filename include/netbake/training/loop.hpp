#pragma once

/// The loop that every trainer shares, for typed networks and for the tool alike: record the current state, and then
/// stop or take an epoch. docs/trainers.md gives its rules.
///
/// This folder is a stack, which reads best from the top:
///
///     loop                                      when to stop, and which weights to return
///     method, and a file for each algorithm     one epoch
///     objective, huber                          the error and its gradient
///     visitor                                   one pass over the samples
///     block_pass, gauss_newton, sample_steps    back-propagation
///     products, pair_tables, cholesky           linear algebra
///
/// None of it allocates. The caller provides the "memory", which lasts through `resume`, and the "workspace".

#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#include "adam.hpp"
#include "conjugate_gradient.hpp"
#include "gradient_descent.hpp"
#include "levenberg_marquardt.hpp"
#include "online.hpp"
#include "resilient.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// An observer is called with the report and the weights of each state, and returns whether training may go on.
/// This one stands in where nobody watches.
struct unobserved {
    constexpr bool operator()(const epoch_report& /*report*/, const auto* /*weights*/) const noexcept { return true; }
};

/// The numbers in a run's memory: the current weights, the best weights, and the method's kept vectors.
template <class Trainer>
constexpr size_t memory_size(std::span<const layer_shape> layers) noexcept {
    return (2 + method<Trainer>::kept_vectors) * count_parameters(layers);
}

/// Where the parts of a run's workspace start. The block's scratch is first. It and the next are whole vectors long, so
/// all three are aligned if the workspace is.
template <class V, class Trainer>
struct workspace_layout {
    std::span<const layer_shape> layers;
    size_t curvature = block_pass<V>::scratch_size(layers);
    size_t trainer = curvature + (method<Trainer>::needs_curvature ? gauss_newton<V>::scratch_size(layers) : 0);
    size_t size = trainer + method<Trainer>::template scratch_size<V>(layers);
};

template <class Trainer, class Objective, class Observer, class T = typename Objective::T>
class training_loop {
public:
    /// `memory` starts with the weights to train. With `state`, it is either new, and zero after the
    /// weights, or as an earlier loop left it.
    /// `scratch` is the trainer's part of the workspace.
    constexpr training_loop(const Trainer& trainer, Objective& problem, training_state& state, T* memory, T* scratch,
                            Observer& observer) noexcept
        : trainer_(trainer),
          observer_(observer),
          best_weights_(memory + problem.size),
          validates_(problem.validation.size() > 0),
          run_{.problem = problem,
               .state = state,
               .weights = memory,
               .kept = memory + 2 * problem.size,
               .scratch = scratch,
               .error_is_watched = algorithm::measures_every_epoch || has_observer || validates_} {}

    /// Runs up to rules.epochs further epochs, and stores the weights that the trainer returns.
    constexpr training_summary finish(const stop_rules& rules, T* returned) {
        set_rules(rules);
        set_loss();
        algorithm::measure(trainer_, run_);
        if (!run_.state.started) {
            algorithm::begin(trainer_, run_);
            record();
        }
        while (!should_stop()) {
            algorithm::step(trainer_, run_);
            ++run_.now.epoch;
            if (run_.error_is_watched) record();
        }
        if (!run_.error_is_watched) algorithm::measure(trainer_, run_);
        if (!is_finite(run_.now.error)) reason_ = stop_reason::diverged;
        return conclude(returned);
    }

private:
    using algorithm = method<Trainer>;
    static constexpr bool has_observer = !std::is_same_v<Observer, unobserved>;

    /// A rule that the trainer lacks keeps a limit that is never reached.
    constexpr void set_rules(const stop_rules& rules) noexcept {
        constexpr stop_rules defaults = Trainer::defaults;
        first_epoch_ = run_.now.epoch;
        epochs_ = rules.epochs.value_or(*defaults.epochs);
        goal_ = rules.goal.value_or(*defaults.goal);
        if (defaults.min_grad) min_grad_ = rules.min_grad.value_or(*defaults.min_grad);
        const bool stops_early = defaults.max_fail && validates_ && !algorithm::replaces_early_stopping(trainer_);
        if (stops_early) max_fail_ = rules.max_fail.value_or(*defaults.max_fail);
    }

    constexpr void set_loss() noexcept {
        if constexpr (requires { trainer_.performance; }) {
            double threshold = default_huber_threshold;
            if constexpr (requires { trainer_.huber_threshold; }) threshold = trainer_.huber_threshold;
            if (trainer_.performance == performance::huber) run_.problem.use_huber_loss(threshold);
        }
    }

    static constexpr training_summary summary_of(const epoch_report& report) noexcept {
        return {.error = report.error, .validation_error = report.validation_error, .chosen_epoch = report.epoch};
    }

    /// Scores the current weights, keeps them if they are the best so far, and tells the observer.
    constexpr void record() {
        training_state& state = run_.state;
        double score = state.now.error;
        if (validates_) {
            score = run_.problem.validation_error(run_.weights, performance_of(trainer_));
            state.now.validation_error = score;
        }
        state.now.is_best = !state.started || (is_finite(score) && score < state.best_score);
        state.started = true;
        if (state.now.is_best) {
            state.best = summary_of(state.now);
            state.best_score = score;
            state.fails = 0;
            copy(best_weights_, run_.weights, run_.size);
        } else if (validates_ && score != state.best_score) {
            ++state.fails;
        }
        interrupted_ = !observer_(std::as_const(state.now), static_cast<const T*>(run_.weights));
    }

    constexpr bool stop_for(stop_reason reason) noexcept {
        reason_ = reason;
        return true;
    }

    constexpr bool should_stop() noexcept {
        const epoch_report& now = run_.now;
        if (!is_finite(now.error)) return stop_for(stop_reason::diverged);
        if (algorithm::reached(run_.state, goal_)) return stop_for(stop_reason::goal);
        if (now.epoch - first_epoch_ == epochs_) return stop_for(stop_reason::epochs);
        if (now.gradient_norm <= min_grad_) return stop_for(stop_reason::min_grad);
        if constexpr (algorithm::needs_curvature) {
            if (now.mu >= trainer_.mu_max) return stop_for(stop_reason::mu_max);
        }
        if (run_.state.fails >= max_fail_) return stop_for(stop_reason::validation);
        if (interrupted_) return stop_for(stop_reason::interrupted);
        return false;
    }

    /// Chooses between the last weights and the best. After diverging, the last are of no use to any trainer.
    constexpr training_summary conclude(T* returned) noexcept {
        const bool prefers_last = algorithm::returns_last || algorithm::replaces_early_stopping(trainer_);
        const bool returns_last = prefers_last && reason_ != stop_reason::diverged;
        copy(returned, returns_last ? run_.weights : best_weights_, run_.size);

        training_summary summary = returns_last ? summary_of(run_.now) : run_.state.best;
        if (algorithm::estimates_error(run_)) summary.error = run_.problem.error(returned, performance_of(trainer_));
        summary.epochs = run_.now.epoch;
        summary.stopped_by = reason_;
        return summary;
    }

    const Trainer& trainer_;
    Observer& observer_;
    T* best_weights_;
    bool validates_;
    training_run<Objective> run_;

    size_t first_epoch_ = 0;  ///< above 0 on resuming
    size_t epochs_ = 0;
    double goal_ = 0;
    double min_grad_ = -1;
    size_t max_fail_ = std::numeric_limits<size_t>::max();

    bool interrupted_ = false;
    stop_reason reason_ = stop_reason::epochs;
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
