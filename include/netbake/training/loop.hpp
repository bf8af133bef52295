#pragma once

#include "adam.hpp"
#include "conjugate_gradient.hpp"
#include "gradient_descent.hpp"
#include "levenberg_marquardt.hpp"
#include "online.hpp"
#include "resilient.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Stands in for a per-epoch callback where there is none.
struct unobserved {
    constexpr bool operator()(const epoch_report& /*report*/, const auto* /*weights*/) const noexcept { return true; }
};

/// The numbers that a run keeps between epochs: the current weights, the best weights, and the method's own vectors.
template <class Trainer>
constexpr size_t memory_size(std::span<const layer_shape> layers) noexcept {
    return (2 + method<Trainer>::kept) * count_parameters(layers);
}

/// The parts of a run's workspace. The first two are whole vectors long, so all three are aligned if the first is.
template <class V, class Trainer>
struct workspace_layout {
    std::span<const layer_shape> layers;
    size_t curvature = block_pass<V>::scratch_size(layers);
    size_t trainer = curvature + (method<Trainer>::needs_curvature ? gauss_newton<V>::scratch_size(layers) : 0);
    size_t size = trainer + method<Trainer>::template scratch_size<V>(layers);
};

/// The loop that all trainers share: record a state, stop or take an epoch.
template <class Trainer, class Objective, class Observer, class T = typename Objective::T>
class training_loop {
public:
    constexpr training_loop(const Trainer& trainer, Objective& problem, training_state& state, T* memory, T* scratch,
                            Observer& observer) noexcept
        : trainer_(trainer),
          observer_(observer),
          best_weights_(memory + problem.size),
          validates_(problem.validation.size() > 0),
          run_{problem, state,
               memory,  memory + 2 * problem.size,
               scratch, validates_ || !std::is_same_v<Observer, unobserved> || !std::is_same_v<Trainer, online>} {}

    /// Runs up to rules.epochs further epochs, and stores the weights that the trainer returns.
    constexpr training_summary finish(const stop_rules& rules, T* returned) {
        constexpr stop_rules defaults = Trainer::defaults;
        goal_ = rules.goal.value_or(*defaults.goal);
        if (defaults.min_grad) min_grad_ = rules.min_grad.value_or(*defaults.min_grad);
        if (defaults.max_fail && validates_ && !algorithm::converges(trainer_))
            max_fail_ = rules.max_fail.value_or(*defaults.max_fail);
        epochs_left_ = rules.epochs.value_or(*defaults.epochs);

        epoch_report& now = run_.now;
        algorithm::measure(trainer_, run_);
        if (!run_.state.started) algorithm::begin(trainer_, run_), record();
        while (!should_stop()) {
            algorithm::step(trainer_, run_), ++now.epoch, --epochs_left_;
            if (run_.error_is_watched) record();
        }
        if (!run_.error_is_watched) algorithm::measure(trainer_, run_);
        if (!is_finite(now.error)) reason_ = stop_reason::diverged;

        const bool last =
            (algorithm::returns_last || algorithm::converges(trainer_)) && reason_ != stop_reason::diverged;
        copy(returned, last ? run_.weights : best_weights_, run_.size);
        training_summary summary = last ? summary_of(now) : run_.state.best;
        if (algorithm::estimates_error(run_)) summary.error = run_.problem.error(returned, performance_of(trainer_));
        summary.epochs = now.epoch;
        summary.stopped_by = reason_;
        return summary;
    }

private:
    using algorithm = method<Trainer>;

    static constexpr training_summary summary_of(const epoch_report& report) noexcept {
        return {.error = report.error, .validation_error = report.validation_error, .chosen_epoch = report.epoch};
    }

    constexpr void record() {
        training_state& state = run_.state;
        double score = state.now.error;
        if (validates_)
            state.now.validation_error = score = run_.problem.validation_error(run_.weights, performance_of(trainer_));
        state.now.is_best = !state.started || (is_finite(score) && score < state.best_score);
        state.started = true;
        if (state.now.is_best) {
            state.best = summary_of(state.now), state.best_score = score, state.fails = 0;
            copy(best_weights_, run_.weights, run_.size);
        } else if (validates_ && score != state.best_score) {
            ++state.fails;
        }
        interrupted_ = !observer_(std::as_const(state.now), static_cast<const T*>(run_.weights));
    }

    constexpr bool should_stop() noexcept {
        const epoch_report& now = run_.now;
        const auto because = [this](stop_reason reason) { return reason_ = reason, true; };
        if (!is_finite(now.error)) return because(stop_reason::diverged);
        if (algorithm::reached(trainer_, now, goal_)) return because(stop_reason::goal);
        if (epochs_left_ == 0) return because(stop_reason::epochs);
        if (now.gradient_norm <= min_grad_) return because(stop_reason::min_grad);
        if constexpr (algorithm::needs_curvature) {
            if (now.mu >= trainer_.mu_max) return because(stop_reason::mu_max);
        }
        if (run_.state.fails >= max_fail_) return because(stop_reason::validation);
        return interrupted_ && because(stop_reason::interrupted);
    }

    const Trainer& trainer_;
    Observer& observer_;
    T* best_weights_;
    bool validates_;
    training_run<Objective> run_;

    double goal_ = 0, min_grad_ = -1;
    size_t epochs_left_ = 0, max_fail_ = std::numeric_limits<size_t>::max();
    bool interrupted_ = false;
    stop_reason reason_ = stop_reason::epochs;
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
