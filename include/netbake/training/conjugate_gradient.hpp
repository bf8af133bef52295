#pragma once

#include "gradient_descent.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Kept: the gradient g and the direction p.
template <>
struct method<trainscg> : trial_method {
    static constexpr size_t kept = 2;

    static constexpr void begin(const trainscg& trainer, auto& run) noexcept {
        run.now.lambda = trainer.lambda;
        for (size_t i = 0; i < run.size; ++i) run.kept[run.size + i] = -run.kept[i];
    }

    template <class Objective, class T>
    static constexpr void step(const trainscg& trainer, training_run<Objective, T>& run) noexcept {
        const auto product = [&](const T* a, const T* b) -> double {
            return dot<typename Objective::vector>(a, b, run.size);
        };
        T *g = run.kept, *p = g + run.size, *trial_g = run.scratch + run.size;
        double &lambda = run.now.lambda, &curvature = run.state.curvature;
        const double slope = -product(p, g), squares = product(p, p);
        if (slope == 0) {
            // The direction leads nowhere, so the next epoch starts again downhill.
            for (size_t i = 0; i < run.size; ++i) p[i] = -g[i];
            run.now.rejected = false, run.state.lambda_bar = 0;
            return;
        }
        if (!run.now.rejected) {
            const double probe = trainer.sigma / square_root(squares);
            try_step(trainer, run, probe, p);
            for (size_t i = 0; i < run.size; ++i) trial_g[i] -= g[i];
            curvature = product(p, trial_g) / probe;
        }
        curvature += (lambda - run.state.lambda_bar) * squares;
        run.now.indefinite = curvature <= 0;
        if (run.now.indefinite) {
            curvature = std::exchange(lambda, 2 * (lambda - curvature / squares)) * squares - curvature;
        }

        const double error = try_step(trainer, run, slope / curvature, p);
        const double quality = is_finite(error) ? 2 * curvature * (run.now.error - error) / (slope * slope) : -1;
        run.now.rejected = !(quality >= 0);
        run.state.lambda_bar = run.now.rejected ? lambda : 0;
        if (!run.now.rejected) {
            const double beta =
                run.now.epoch % run.size == 0 ? 0 : (product(trial_g, trial_g) - product(trial_g, g)) / slope;
            for (size_t i = 0; i < run.size; ++i) p[i] = static_cast<T>(beta) * p[i] - trial_g[i];
            accept(run, error);
        }
        if (quality >= 0.75) lambda /= 4;
        if (quality < 0.25 && product(p, p) > 0) lambda += curvature * (1 - quality) / product(p, p);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
