#pragma once

#include <algorithm>

#include "cholesky.hpp"
#include "objective.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Damped Gauss-Newton steps on F = data * loss + prior * |w|^2.
template <class Objective, class T = typename Objective::T, class V = typename Objective::vector>
struct damped_search {
    training_run<Objective>& run;
    cholesky<V> solver{run.size, run.scratch};
    T* trial = run.scratch + cholesky<V>::scratch_size(run.size);
    T* descent = trial + run.size;
    T* curvature = descent + run.size;

    constexpr void measure(performance kind, double decay = 0) noexcept {
        const size_t samples = run.problem.training.size();
        const double loss = run.problem.template loss<true>(run.weights, {descent, curvature});
        run.now.error = loss * run.problem.scale(kind, samples);
        const double scale = run.problem.gradient_scale(kind, samples);
        if (decay != 0) {
            copy(trial, descent, run.size);
            add_scaled<V>(trial, static_cast<T>(2 * decay / scale), run.weights, run.size);
        }
        run.now.gradient_norm = -scale * run.norm(decay != 0 ? trial : descent);
    }

    constexpr double squares(const T* w) const noexcept { return dot<V>(w, w, run.size); }

    /// Factors data * J^T J + (prior + mu) I, with data * J^T e - prior * w beside it.
    constexpr bool factor(double data, double prior, double mu) noexcept {
        gauss_newton<V>::expand(run.problem.block, run.weights, curvature, static_cast<T>(data), solver.matrix,
                                solver.row_length);
        solver.clear_margins();
        for (size_t i = 0; i < run.size; ++i) {
            solver.matrix[i * solver.row_length + i] += static_cast<T>(prior + mu);
            solver.matrix[i * solver.row_length + run.size] =
                static_cast<T>(data * descent[i] - prior * run.weights[i]);
        }
        return solver.factor(run.problem);
    }

    /// Raises mu until a step lowers F from `current`, and takes that step. Returns false if mu outgrows its limit.
    constexpr bool search(const auto& trainer, double data, double prior, double current) noexcept {
        // The matrix is half the Hessian of squared errors, but all of that of the cross-entropy.
        const double pull = run.problem.uses_cross_entropy() ? 2 * prior : prior;
        double& mu = run.now.mu;
        for (run.now.mu_increases = 0; mu <= trainer.mu_max; ++run.now.mu_increases) {
            if (factor(data, pull, mu)) {
                solver.solve(trial);
                add_scaled<V>(trial, T{1}, run.weights, run.size);
                const double reached = data * run.problem.loss(trial) + (prior != 0 ? prior * squares(trial) : 0);
                if (is_finite(reached) && reached < current) {
                    copy(run.weights, trial, run.size);
                    mu = std::max(mu * trainer.mu_dec, smallest_mu);
                    return true;
                }
            }
            if (!(trainer.mu_inc > 1)) break;
            mu = std::max(mu * trainer.mu_inc, smallest_mu);
        }
        return false;
    }

    static constexpr double smallest_mu = 1e-20;
};

struct damped_method : method_defaults {
    static constexpr bool needs_curvature = true;

    template <class V>
    static constexpr size_t scratch_size(std::span<const layer_shape> layers) noexcept {
        const size_t n = count_parameters(layers);
        return cholesky<V>::scratch_size(n) + 2 * n + gauss_newton<V>::sum_count(layers);
    }
};

template <>
struct method<trainlm> : damped_method {
    static constexpr bool converges(const trainlm& trainer) noexcept { return trainer.weight_decay > 0; }

    template <class Objective>
    static constexpr void measure(const trainlm& trainer, training_run<Objective>& run) noexcept {
        damped_search<Objective>{run}.measure(trainer.performance, trainer.weight_decay);
    }

    static constexpr void begin(const trainlm& trainer, auto& run) noexcept { run.now.mu = trainer.mu; }

    template <class Objective>
    static constexpr void step(const trainlm& trainer, training_run<Objective>& run) noexcept {
        damped_search<Objective> damped{run};
        const double data = run.problem.scale(trainer.performance, run.problem.training.size());
        const double current = run.now.error + trainer.weight_decay * damped.squares(run.weights);
        if (damped.search(trainer, data, trainer.weight_decay, current)) measure(trainer, run);
    }
};

template <>
struct method<trainbr> : damped_method {
    static constexpr bool returns_last = true, squared_errors_only = true;

    template <class Objective>
    static constexpr void measure(const trainbr& /*trainer*/, training_run<Objective>& run) noexcept {
        damped_search<Objective>{run}.measure(performance::sse);
    }

    /// Sets the weights of the two terms from gamma, the effective number of parameters.
    template <class Objective>
    static constexpr void reestimate(training_run<Objective>& run, double gamma) noexcept {
        const double squares = damped_search<Objective>{run}.squares(run.weights);
        run.now.gamma = gamma;
        run.now.alpha = squares == 0 ? 1 : gamma / (2 * squares);
        run.now.beta =
            run.now.error == 0 ? 1 : (static_cast<double>(run.problem.residuals()) - gamma) / (2 * run.now.error);
    }

    static constexpr void begin(const trainbr& trainer, auto& run) noexcept {
        run.now.mu = trainer.mu;
        reestimate(run, static_cast<double>(run.size));
        if (run.now.beta <= 0) run.now.beta = 1;
    }

    template <class Objective>
    static constexpr void step(const trainbr& trainer, training_run<Objective>& run) noexcept {
        damped_search<Objective> damped{run};
        const double alpha = run.now.alpha, beta = run.now.beta;
        if (!damped.search(trainer, beta, alpha, beta * run.now.error + alpha * damped.squares(run.weights))) return;
        damped.measure(performance::sse);
        // Rounding can spoil the factorisation once the fit is almost exact; gamma then stays as it was.
        const bool factored = damped.factor(beta, alpha, 0);
        reestimate(run,
                   factored ? static_cast<double>(run.size) - alpha * damped.solver.inverse_trace() : run.now.gamma);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
