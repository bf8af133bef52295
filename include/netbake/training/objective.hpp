#pragma once

#include "../detail/initialize.hpp"
#include "../trainers.hpp"
#include "visitor.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// A network and its samples, as the trainers see them. A typed network brings its own online step.
template <class Visitor, class Samples, class OnlinePass>
struct objective : Visitor {
    using T = lane<typename Visitor::vector>;
    using online_pass = OnlinePass;
    using Visitor::block;
    using Visitor::size;

    Samples training, validation;

    constexpr bool uses_cross_entropy() const noexcept { return block.last.function == activation::softmax; }
    constexpr size_t residuals() const noexcept { return training.size() * block.last.neurons; }

    /// The factor c that makes a summed loss the error.
    constexpr double scale(performance measure, size_t samples) const noexcept {
        if (uses_cross_entropy()) return 1 / static_cast<double>(samples);
        return measure == performance::sse ? 1 : 1 / static_cast<double>(samples * block.last.neurons);
    }

    /// The factor that makes J^T e the error's gradient.
    constexpr double gradient_scale(performance measure, size_t samples) const noexcept {
        return (uses_cross_entropy() ? -1 : -2) * scale(measure, samples);
    }

    /// The summed loss of the training samples.
    template <bool WithCurvature = false>
    constexpr double loss(const T* w, wanted_sums<T> sums = {}) noexcept {
        return this->template visit<WithCurvature>(training, 0, training.size(), w, sums);
    }

    constexpr double error(const T* w, performance measure) noexcept {
        return loss(w) * scale(measure, training.size());
    }

    constexpr double validation_error(const T* w, performance measure) noexcept {
        return this->visit(validation, 0, validation.size(), w) * scale(measure, validation.size());
    }

    /// Returns the error, and stores its gradient.
    constexpr double gradient(const T* w, performance measure, T* g) noexcept {
        const double sum = loss(w, {.descent = g});
        const auto factor = static_cast<T>(gradient_scale(measure, training.size()));
        for (size_t i = 0; i < size; ++i) g[i] *= factor;
        return sum * scale(measure, training.size());
    }
};

/// What a run remembers from one epoch to the next, besides its vectors. A plain value, so that it can be resumed.
struct training_state {
    epoch_report now{};
    training_summary best{};
    double best_score = 0;
    size_t fails = 0;
    bool started = false;

    double curvature = 0, lambda_bar = 0;     ///< of trainscg
    double beta1_power = 1, beta2_power = 1;  ///< of adam
};

/// What a trainer's epoch works on.
template <class Objective, class T = typename Objective::T>
struct training_run {
    using vector = typename Objective::vector;

    Objective& problem;
    training_state& state;
    T* weights;
    T* kept;     ///< the method's `kept` vectors, which are part of the resumable state
    T* scratch;  ///< the method's scratch_size numbers, which `measure` rebuilds
    bool error_is_watched = true;
    size_t size = problem.size;
    epoch_report& now = state.now;

    constexpr double norm(const T* v) const noexcept { return square_root<double>(dot<vector>(v, v, size)); }
};

/// The algorithm of a trainer. Each specialisation derives from `method_defaults` and has:
///   measure(trainer, run)  sets the error and whatever else the next epoch needs, at the current weights
///   begin(trainer, run)    once, after the first `measure`
///   step(trainer, run)     one epoch, which leaves the new weights measured
template <class Trainer>
struct method;

struct method_defaults {
    static constexpr size_t kept = 0;
    static constexpr bool returns_last = false, needs_curvature = false, squared_errors_only = false;

    template <class V>
    static constexpr size_t scratch_size(std::span<const layer_shape> /*layers*/) noexcept {
        return 0;
    }
    /// Whether a penalty on the weights takes the place of stopping early.
    static constexpr bool converges(const auto& /*trainer*/) noexcept { return false; }
    /// Whether an epoch's error is only the mean over its steps.
    static constexpr bool estimates_error(const auto& /*run*/) noexcept { return false; }
    static constexpr void begin(const auto& /*trainer*/, auto& /*run*/) noexcept {}
    static constexpr bool reached(const auto& /*trainer*/, const epoch_report& now, double goal) noexcept {
        return now.error <= goal;
    }
};

template <class Trainer>
constexpr performance performance_of(const Trainer& trainer) noexcept {
    if constexpr (requires { trainer.performance; }) return trainer.performance;
    return method<Trainer>::squared_errors_only ? performance::sse : performance::mse;
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
