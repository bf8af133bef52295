#pragma once

#include "gradient_descent.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Kept: the gradient, its signs in the epoch before, and each weight's step size.
template <>
struct method<trainrp> : gradient_method {
    static constexpr size_t kept = 3;

    template <class Objective, class T>
    static constexpr void begin(const trainrp& trainer, training_run<Objective, T>& run) noexcept {
        // As in the toolbox, the first epoch compares the gradient with itself.
        copy(run.kept + run.size, run.kept, run.size);
        fill(run.kept + 2 * run.size, static_cast<T>(trainer.delta0), run.size);
    }

    template <class Objective, class T>
    static constexpr void step(const trainrp& trainer, training_run<Objective, T>& run) noexcept {
        T *before = run.kept + run.size, *sizes = before + run.size;
        run.now.capped = 0;
        for (size_t i = 0; i < run.size; ++i) {
            const auto sign = static_cast<T>((run.kept[i] > 0) - (run.kept[i] < 0));
            const T agreement = sign * before[i];
            const double size = sizes[i] * (agreement > 0 ? trainer.delt_inc : agreement < 0 ? trainer.delt_dec : 1);
            run.now.capped += size > trainer.deltamax ? 1U : 0U;
            sizes[i] = static_cast<T>(size > trainer.deltamax ? trainer.deltamax : size);
            run.weights[i] -= sign * sizes[i];
            before[i] = sign;
        }
        measure(trainer, run);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
