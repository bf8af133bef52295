#pragma once

/// The contract between the training loop and each trainer's algorithm.
///
/// A trainer such as `trainlm` is only a set of parameters. Its algorithm is `method<trainlm>`, whose functions are all
/// static: whatever it remembers lives in the `training_run`, so that training can stop and be resumed.

#include <span>

#include "objective.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// What a run remembers from one epoch to the next, besides its vectors. It is a plain value.
struct training_state {
    bool started = false;
    epoch_report now{};
    training_summary best{};
    double best_score = 0;  ///< the best epoch's validation error, or without validation samples its error
    size_t fails = 0;       ///< epochs since the best one whose validation error was worse

    // Of online: the square of the last epoch's criterion.
    double squared_criterion = 0;

    // Of trainscg: the damped curvature along the direction, and the lambda that is already part of it.
    double curvature = 0;
    double lambda_bar = 0;

    // Of adam: beta1 and beta2 to the power of the number of steps.
    double beta1_power = 1;
    double beta2_power = 1;
};

/// What a method works on.
template <class Objective, class T = typename Objective::T>
struct training_run {
    using vector = typename Objective::vector;

    Objective& problem;
    training_state& state;
    T* weights;  ///< all the parameters, biases too
    T* kept;     ///< the method's `kept_vectors`, one after another, which last through `resume`
    T* scratch;  ///< the method's `scratch_size` numbers, which do not, so `measure` must rebuild them
    bool error_is_watched = true;  ///< whether anything reads the report of each epoch
    size_t size = problem.size;    ///< the number of parameters, and so the length of each vector
    epoch_report& now = state.now;

    constexpr double norm(const T* v) const noexcept { return square_root<double>(dot<vector>(v, v, size)); }
};

/// The algorithm of a trainer. Each specialisation derives from `method_defaults`, replaces those that do not suit
/// it, and adds:
///
///   measure(trainer, run)  sets run.now.error at the current weights, and whatever else the next epoch needs
///   step(trainer, run)     takes one epoch, and leaves the new weights measured
template <class Trainer>
struct method;

struct method_defaults {
    /// How many vectors, each as long as the parameters, it remembers between epochs.
    static constexpr size_t kept_vectors = 0;
    /// Whether training gives the last epoch's weights instead of the best one's.
    static constexpr bool returns_last = false;
    /// Whether it uses the Gauss-Newton matrix, and so has a `mu`.
    static constexpr bool needs_curvature = false;
    /// Whether it always works on the sum of squared errors, and so cannot train a softmax.
    static constexpr bool squared_errors_only = false;
    /// Whether its steps find the error anyway. If not, it may skip that unless run.error_is_watched.
    static constexpr bool measures_every_epoch = true;

    template <class V>
    static constexpr size_t scratch_size(std::span<const layer_shape> /*layers*/) noexcept {
        return 0;
    }

    /// Called once, after the first `measure`, and not again on resuming.
    static constexpr void begin(const auto& /*trainer*/, auto& /*run*/) noexcept {}

    static constexpr bool reached(const training_state& state, double goal) noexcept { return state.now.error <= goal; }

    /// Whether a penalty on the weights takes the place of stopping early.
    static constexpr bool replaces_early_stopping(const auto& /*trainer*/) noexcept { return false; }

    /// Whether an epoch's error is only the mean over its steps, so that the returned weights must be measured anew.
    static constexpr bool estimates_error(const auto& /*run*/) noexcept { return false; }
};

/// The measure that a trainer's errors are in.
template <class Trainer>
constexpr performance performance_of(const Trainer& trainer) noexcept {
    if constexpr (requires { trainer.performance; }) return trainer.performance;
    return method<Trainer>::squared_errors_only ? performance::sse : performance::mse;
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
