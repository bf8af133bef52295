#pragma once

/// `trainlm`, which is Levenberg-Marquardt (Hagan and Menhaj 1994), and `trainbr`, which adds Bayesian regularisation
/// to it (Foresee and Hagan 1997).
///
/// Both lower the cost beta * loss + alpha * |w|^2 by steps d that solve
///
///     (beta * J^T J + (alpha + mu) I) d = beta * J^T e - alpha * w.
///
/// A small damping mu gives a Gauss-Newton step, and a large one a short step down the gradient. For `trainlm`, beta
/// turns the loss into the error and alpha is the weight decay. `trainbr` estimates both anew after each step.

#include <algorithm>
#include <span>

#include "cholesky.hpp"
#include "gauss_newton.hpp"
#include "method.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The cost is beta * loss + alpha * |w|^2.
struct cost_weights {
    double beta;
    double alpha;
};

/// The steps that both trainers share. It is a view of a run's scratch, and holds nothing itself.
template <class Objective, class T = typename Objective::T, class V = typename Objective::vector>
struct damped_search {
    /// The toolbox's floor. A mu that had fallen to 0 could never rise again.
    static constexpr double smallest_mu = 1e-20;

    training_run<Objective>& run;
    cholesky<V> solver{run.size, run.scratch};
    T* trial = run.scratch + cholesky<V>::scratch_size(run.size);
    T* descent = trial + run.size;      ///< J^T e
    T* curvature = descent + run.size;  ///< the sums that `gauss_newton` expands into J^T J

    /// Finds the error, `descent` and `curvature` at the current weights. The gradient's norm includes the decay's
    /// share. After a `search` that took its step, the block's outputs are `known`.
    constexpr void measure(performance kind, double weight_decay, block_contents known) noexcept {
        const size_t samples = run.problem.training.size();
        const double loss = run.problem.template loss<true>(run.weights, {.descent = descent, .curvature = curvature},
                                                            {.known = known});
        run.now.error = loss * run.problem.error_scale(kind, samples);

        const double gradient_scale = run.problem.gradient_scale(kind, samples);  // negative
        const T* whole_descent = descent;
        if (weight_decay != 0) {
            copy(trial, descent, run.size);
            add_scaled<V>(trial, static_cast<T>(2 * weight_decay / gradient_scale), run.weights, run.size);
            whole_descent = trial;
        }
        run.now.gradient_norm = -gradient_scale * run.norm(whole_descent);
    }

    constexpr double squared_norm(const T* w) const noexcept { return dot<V>(w, w, run.size); }

    constexpr double penalty(cost_weights cost, const T* w) const noexcept {
        return cost.alpha != 0 ? cost.alpha * squared_norm(w) : 0;
    }

    /// Sets up the equations of a step, and factors them. Returns false if their matrix is not positive definite.
    /// A retry differs from the call before only in mu.
    constexpr bool factor(cost_weights cost, double mu, bool is_retry = false) noexcept {
        if (is_retry && solver.can_save()) {
            solver.restore();
        } else {
            solver.clear_margins();
            gauss_newton<V>::expand(run.problem.block, run.weights, curvature, static_cast<T>(cost.beta), solver.matrix,
                                    solver.row_length);
            if (solver.can_save()) solver.save();
        }
        for (size_t i = 0; i < run.size; ++i) {
            T* row = solver.matrix + i * solver.row_length;
            row[i] += static_cast<T>(cost.alpha + mu);
            row[run.size] = static_cast<T>(cost.beta * descent[i] - cost.alpha * run.weights[i]);
        }
        return solver.factor(run.problem);
    }

    /// Raises mu until a step lowers the cost, and takes that step. Returns false if mu outgrows its limit first.
    constexpr bool search(const auto& trainer, cost_weights cost, double current_cost) noexcept {
        double& mu = run.now.mu;
        for (run.now.mu_increases = 0; mu <= trainer.mu_max; ++run.now.mu_increases) {
            if (trial_is_better(cost, mu, current_cost)) {
                copy(run.weights, trial, run.size);
                mu = std::max(mu * trainer.mu_dec, smallest_mu);
                return true;
            }
            if (!(trainer.mu_inc > 1)) break;  // mu would never reach its limit
            mu = std::max(mu * trainer.mu_inc, smallest_mu);
        }
        return false;
    }

    /// Sets `trial` to the weights after a step with this damping, and says whether they cost less.
    constexpr bool trial_is_better(cost_weights cost, double mu, double current_cost) noexcept {
        // J^T J is half the curvature of squared errors, so the equations take half of the penalty's too. But it is all
        // of the curvature of the cross-entropy.
        const double alpha = run.problem.uses_cross_entropy() ? 2 * cost.alpha : cost.alpha;
        if (!factor({.beta = cost.beta, .alpha = alpha}, mu, run.now.mu_increases > 0)) return false;
        solver.solve(trial);
        add_scaled<V>(trial, T{1}, run.weights, run.size);

        // A step that fails is often far worse, which the first samples already show.
        const double trial_penalty = penalty(cost, trial);
        visit_shortcuts shortcuts{.will_repeat = true};
        if (cost.beta > 0) shortcuts.loss_limit = (current_cost - trial_penalty) / cost.beta;
        if (run.problem.validation.size() == 0) shortcuts.known = block_contents::samples;

        const double loss = run.problem.loss(trial, {}, shortcuts);
        const double trial_cost = cost.beta * loss + trial_penalty;
        return is_finite(trial_cost) && trial_cost < current_cost && loss <= shortcuts.loss_limit;
    }
};

/// Scratch: the parts of a `damped_search`.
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
    static constexpr bool replaces_early_stopping(const trainlm& trainer) noexcept { return trainer.weight_decay > 0; }

    template <class Objective>
    static constexpr void measure(const trainlm& trainer, training_run<Objective>& run) noexcept {
        damped_search<Objective>{run}.measure(trainer.performance, trainer.weight_decay, block_contents::unknown);
    }

    static constexpr void begin(const trainlm& trainer, auto& run) noexcept { run.now.mu = trainer.mu; }

    template <class Objective>
    static constexpr void step(const trainlm& trainer, training_run<Objective>& run) noexcept {
        damped_search<Objective> damped{run};
        const cost_weights cost{.beta = run.problem.error_scale(trainer.performance, run.problem.training.size()),
                                .alpha = trainer.weight_decay};
        const double current_cost = run.now.error + damped.penalty(cost, run.weights);
        if (!damped.search(trainer, cost, current_cost)) return;
        damped.measure(trainer.performance, trainer.weight_decay, block_contents::outputs);
    }
};

template <>
struct method<trainbr> : damped_method {
    static constexpr bool returns_last = true;
    static constexpr bool squared_errors_only = true;

    template <class Objective>
    static constexpr void measure(const trainbr& /*trainer*/, training_run<Objective>& run) noexcept {
        damped_search<Objective>{run}.measure(performance::sse, 0, block_contents::unknown);
    }

    static constexpr void begin(const trainbr& trainer, auto& run) noexcept {
        run.now.mu = trainer.mu;
        reestimate(run, static_cast<double>(run.size));
        // With no more targets than weights, the estimate is not positive.
        if (run.now.beta <= 0) run.now.beta = 1;
    }

    template <class Objective>
    static constexpr void step(const trainbr& trainer, training_run<Objective>& run) noexcept {
        damped_search<Objective> damped{run};
        const cost_weights cost{.beta = run.now.beta, .alpha = run.now.alpha};
        const double current_cost = cost.beta * run.now.error + damped.penalty(cost, run.weights);
        if (!damped.search(trainer, cost, current_cost)) return;
        damped.measure(performance::sse, 0, block_contents::outputs);

        // Rounding can spoil the factorisation once the fit is almost exact; gamma then stays as it was.
        double gamma = run.now.gamma;
        if (damped.factor(cost, 0)) gamma = static_cast<double>(run.size) - cost.alpha * damped.solver.inverse_trace();
        reestimate(run, gamma);
    }

private:
    /// Sets alpha and beta from gamma, the number of weights that the samples really determine.
    template <class Objective>
    static constexpr void reestimate(training_run<Objective>& run, double gamma) noexcept {
        const double squared_weights = damped_search<Objective>{run}.squared_norm(run.weights);
        const double spare_targets = static_cast<double>(run.problem.residuals()) - gamma;
        run.now.gamma = gamma;
        run.now.alpha = squared_weights == 0 ? 1 : gamma / (2 * squared_weights);
        run.now.beta = run.now.error == 0 ? 1 : spare_targets / (2 * run.now.error);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
