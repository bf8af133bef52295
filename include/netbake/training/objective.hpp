#pragma once

/// What the trainers minimise: a network's error on its samples, as a function of its parameters w.
///
/// The "loss" is a plain sum over samples, of squared errors, Huber losses or cross-entropies. The "error" is the loss
/// times the factor that the measure of performance asks for, and is what users see.

#include "../trainers.hpp"
#include "samples.hpp"
#include "visitor.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Visitor is a `visitor`, or is derived from one. OnlinePass is a typed network's `typed_pass`, or else void.
/// There is at least one training sample, and there may be no validation samples.
template <class Visitor, sample_source Samples, class OnlinePass>
struct objective : Visitor {
    using T = lane<typename Visitor::vector>;
    using online_pass = OnlinePass;
    using Visitor::block;
    using Visitor::size;

    Samples training;
    Samples validation;

    constexpr bool uses_cross_entropy() const noexcept { return block.last.function == activation::softmax; }

    /// Makes all later losses Huber's, of the validation samples too. A softmax keeps its cross-entropy.
    constexpr void use_huber_loss(double share_of_spread) noexcept {
        if (!uses_cross_entropy()) block.huber = huber_loss_for<T>(training, block.last.neurons, share_of_spread);
    }

    /// The number of target values.
    constexpr size_t residuals() const noexcept { return training.size() * block.last.neurons; }

    /// The factor that turns the loss of so many samples into their error.
    constexpr double error_scale(performance measure, size_t samples) const noexcept {
        if (uses_cross_entropy()) return 1 / static_cast<double>(samples);
        if (measure == performance::sse) return 1;
        return 1 / static_cast<double>(samples * block.last.neurons);
    }

    /// The factor that turns J^T e into the error's gradient. The 2 is from the derivative of a square.
    constexpr double gradient_scale(performance measure, size_t samples) const noexcept {
        return (uses_cross_entropy() ? -1 : -2) * error_scale(measure, samples);
    }

    /// The loss of the training samples.
    template <bool WithCurvature = false>
    constexpr double loss(const T* w, wanted_sums<T> sums = {}, const visit_shortcuts& shortcuts = {}) noexcept {
        return this->template visit<WithCurvature>(training, 0, training.size(), w, sums, shortcuts);
    }

    constexpr double error(const T* w, performance measure) noexcept {
        return loss(w) * error_scale(measure, training.size());
    }

    constexpr double validation_error(const T* w, performance measure) noexcept {
        return this->visit(validation, 0, validation.size(), w) * error_scale(measure, validation.size());
    }

    /// Returns the error, and stores its gradient.
    constexpr double error_and_gradient(const T* w, performance measure, T* gradient) noexcept {
        const double sum = loss(w, {.descent = gradient});
        const auto factor = static_cast<T>(gradient_scale(measure, training.size()));
        for (size_t i = 0; i < size; ++i) gradient[i] *= factor;
        return sum * error_scale(measure, training.size());
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
