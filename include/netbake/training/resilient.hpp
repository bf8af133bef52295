#pragma once

/// `trainrp`: resilient back-propagation (Riedmiller and Braun 1993), in the toolbox's form, which undoes no step.
///
/// Each weight moves against the sign of its gradient, by a step size of its own. That size grows while the sign stays
/// the same, and shrinks when it changes.

#include "gradient_descent.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Kept: the gradient, its signs in the epoch before, and the step sizes.
template <>
struct method<trainrp> : gradient_method {
    static constexpr size_t kept_vectors = 3;

    template <class Objective, class T>
    static constexpr void begin(const trainrp& trainer, training_run<Objective, T>& run) noexcept {
        T* earlier_signs = run.kept + run.size;
        T* step_sizes = earlier_signs + run.size;
        // As in the toolbox, the first epoch compares the gradient with itself.
        copy(earlier_signs, run.kept, run.size);
        fill(step_sizes, static_cast<T>(trainer.delta0), run.size);
    }

    template <class Objective, class T>
    static constexpr void step(const trainrp& trainer, training_run<Objective, T>& run) noexcept {
        const T* gradient = run.kept;
        T* earlier_signs = run.kept + run.size;
        T* step_sizes = earlier_signs + run.size;
        run.now.capped = 0;
        for (size_t i = 0; i < run.size; ++i) {
            const auto sign = static_cast<T>((gradient[i] > 0) - (gradient[i] < 0));
            const T agreement = sign * earlier_signs[i];
            double size = step_sizes[i];
            if (agreement > 0) size *= trainer.delt_inc;
            if (agreement < 0) size *= trainer.delt_dec;
            if (size > trainer.deltamax) {
                size = trainer.deltamax;
                ++run.now.capped;
            }
            step_sizes[i] = static_cast<T>(size);
            run.weights[i] -= sign * step_sizes[i];
            earlier_signs[i] = sign;
        }
        measure(trainer, run);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
