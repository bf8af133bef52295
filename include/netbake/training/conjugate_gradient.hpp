#pragma once

/// `trainscg`: scaled conjugate gradient (Møller 1993), in the toolbox's reading.
///
/// In place of a line search, it measures the curvature along its direction from two gradients, and steps to the lowest
/// point of that parabola. The damping lambda adds to the curvature, and rises where the parabola predicts badly.

#include "gradient_descent.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Kept: the gradient, and the direction.
template <>
struct method<trainscg> : trial_method {
    static constexpr size_t kept_vectors = 2;

    static constexpr void begin(const trainscg& trainer, auto& run) noexcept {
        run.now.lambda = trainer.lambda;
        point_downhill(run);
    }

    template <class Objective, class T>
    static constexpr void step(const trainscg& trainer, training_run<Objective, T>& run) noexcept {
        const T* gradient = run.kept;
        const T* direction = run.kept + run.size;
        const double fall = -product(run, direction, gradient);  // of the error, for a step of one direction
        if (fall == 0) {
            // The direction leads nowhere, so the next epoch starts afresh.
            point_downhill(run);
            run.now.rejected = false;
            run.state.lambda_bar = 0;
            return;
        }

        const double squared_length = product(run, direction, direction);
        // After a rejection the weights and the direction are the same as before, and so is the curvature.
        if (!run.now.rejected) run.state.curvature = measure_curvature(trainer, run, squared_length);
        damp_curvature(run.state, squared_length);
        const double curvature = run.state.curvature;

        // The quality is the fall of the error, as a share of the fall that the parabola predicts.
        const double error = try_step(trainer, run, fall / curvature, direction);
        const double quality = is_finite(error) ? 2 * curvature * (run.now.error - error) / (fall * fall) : -1;
        run.now.rejected = !(quality >= 0);
        run.state.lambda_bar = run.now.rejected ? run.now.lambda : 0;
        if (!run.now.rejected) {
            turn_direction(run, fall);
            accept(run, error);
        }

        // These thresholds and factors are Møller's.
        if (quality >= 0.75) run.now.lambda /= 4;
        if (quality < 0.25) {
            const double new_squared_length = product(run, direction, direction);
            if (new_squared_length > 0) run.now.lambda += curvature * (1 - quality) / new_squared_length;
        }
    }

private:
    template <class Objective, class T>
    static constexpr double product(const training_run<Objective, T>& run, const T* a, const T* b) noexcept {
        return dot<typename Objective::vector>(a, b, run.size);
    }

    static constexpr void point_downhill(auto& run) noexcept {
        auto* direction = run.kept + run.size;
        for (size_t i = 0; i < run.size; ++i) direction[i] = -run.kept[i];
    }

    /// The second derivative along the direction, from the change in the gradient over a distance of sigma.
    template <class Objective, class T>
    static constexpr double measure_curvature(const trainscg& trainer, training_run<Objective, T>& run,
                                              double squared_length) noexcept {
        const T* gradient = run.kept;
        const T* direction = run.kept + run.size;
        const double probe = trainer.sigma / square_root(squared_length);
        try_step(trainer, run, probe, direction);
        T* change = trial_gradient(run);
        for (size_t i = 0; i < run.size; ++i) change[i] -= gradient[i];
        return product(run, direction, change) / probe;
    }

    /// Adds lambda's share to the curvature. If that is still not positive, raises lambda until it is.
    static constexpr void damp_curvature(training_state& state, double squared_length) noexcept {
        const double lambda = state.now.lambda;
        state.curvature += (lambda - state.lambda_bar) * squared_length;
        state.now.indefinite = state.curvature <= 0;
        if (!state.now.indefinite) return;
        state.now.lambda = 2 * (lambda - state.curvature / squared_length);
        state.curvature = lambda * squared_length - state.curvature;
    }

    /// Makes the direction conjugate to the one before, from the trial's gradient. Only as many directions as there are
    /// weights can be conjugate, so it starts again downhill after that many epochs.
    template <class Objective, class T>
    static constexpr void turn_direction(training_run<Objective, T>& run, double fall) noexcept {
        const T* gradient = run.kept;
        const T* next = trial_gradient(run);
        T* direction = run.kept + run.size;
        const bool restarts = run.now.epoch % run.size == 0;
        const double beta = restarts ? 0 : (product(run, next, next) - product(run, next, gradient)) / fall;
        for (size_t i = 0; i < run.size; ++i) direction[i] = static_cast<T>(beta) * direction[i] - next[i];
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
