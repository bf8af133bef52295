#pragma once

/// The six batch gradient-descent trainers, and the bases of every method that follows the gradient.
///
/// The step is mc * (the step before) - (1 - mc) * lr * gradient. A trainer with an adaptive rate undoes a step that
/// raises the error too much, and adjusts lr. `traingd`, `traingdm`, `traingda` and `traingdx` follow MATLAB's toolbox;
/// `trainbp` and `trainbpx` are their older, textbook forms.

#include <concepts>
#include <span>

#include "method.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// For methods whose first kept vector is the gradient.
struct gradient_method : method_defaults {
    static constexpr void measure(const auto& trainer, auto& run) noexcept {
        run.now.error = run.problem.error_and_gradient(run.weights, performance_of(trainer), run.kept);
        run.now.gradient_norm = run.norm(run.kept);
    }
};

/// For methods that try a step before they take it. Scratch: the trial's weights, then its gradient.
struct trial_method : gradient_method {
    template <class V>
    static constexpr size_t scratch_size(std::span<const layer_shape> layers) noexcept {
        return 2 * count_parameters(layers);
    }

    static constexpr auto* trial_gradient(auto& run) noexcept { return run.scratch + run.size; }

    /// Returns the error at weights + length * direction.
    template <class Objective, class T>
    static constexpr double try_step(const auto& trainer, training_run<Objective, T>& run, double length,
                                     const T* direction) noexcept {
        T* trial = run.scratch;
        for (size_t i = 0; i < run.size; ++i) trial[i] = run.weights[i] + static_cast<T>(length) * direction[i];
        return run.problem.error_and_gradient(trial, performance_of(trainer), trial_gradient(run));
    }

    /// Moves to the last trial, whose error is given.
    static constexpr void accept(auto& run, double error) noexcept {
        copy(run.weights, run.scratch, run.size);
        copy(run.kept, trial_gradient(run), run.size);
        run.now.error = error;
        run.now.gradient_norm = run.norm(run.kept);
    }
};

template <class Trainer, class... Choices>
concept is_one_of = (... || std::same_as<Trainer, Choices>);

/// Kept: the gradient, and the step before.
template <is_one_of<trainbp, trainbpx, traingd, traingdm, traingda, traingdx> Trainer>
struct method<Trainer> : trial_method {
    static constexpr bool is_textbook_form = is_one_of<Trainer, trainbp, trainbpx>;
    static constexpr bool has_momentum = is_one_of<Trainer, trainbpx, traingdm, traingdx>;
    static constexpr bool adapts_rate = is_one_of<Trainer, trainbpx, traingda, traingdx>;

    static constexpr size_t kept_vectors = 2;
    static constexpr bool returns_last = is_textbook_form;
    static constexpr bool squared_errors_only = is_textbook_form;

    static constexpr bool reached(const training_state& state, double goal) noexcept {
        return is_textbook_form ? state.now.error < goal : state.now.error <= goal;
    }

    static constexpr void begin(const Trainer& trainer, auto& run) noexcept { run.now.lr = trainer.lr; }

    template <class Objective, class T>
    static constexpr void step(const Trainer& trainer, training_run<Objective, T>& run) noexcept {
        epoch_report& now = run.now;
        T momentum = 0;
        if constexpr (has_momentum) {
            const bool follows_a_step = now.epoch > 0 && !now.rejected;
            if (follows_a_step) momentum = static_cast<T>(trainer.mc);
        }
        // The textbook's step is lr * J^T e, which is half of lr times the gradient of the squares.
        constexpr double share_of_gradient = is_textbook_form ? 0.5 : 1;
        const T rate = static_cast<T>(now.lr * share_of_gradient) * (1 - momentum);

        const T* gradient = run.kept;
        T* change = run.kept + run.size;
        for (size_t i = 0; i < run.size; ++i) change[i] = momentum * change[i] - rate * gradient[i];

        const double error = try_step(trainer, run, 1, change);
        if constexpr (adapts_rate) {
            now.rejected = !is_finite(error) || error > trainer.max_perf_inc * now.error;
            if (now.rejected) {
                now.lr *= trainer.lr_dec;
            } else if (error < now.error) {
                now.lr *= trainer.lr_inc;
            }
        }
        if (!now.rejected) accept(run, error);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
