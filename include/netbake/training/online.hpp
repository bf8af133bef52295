#pragma once

/// `online`: back-propagation with a step after every sample, in stored order.
///
/// The steps themselves are in two forms. A small typed network, and any at compile time, takes its own unrolled
/// `typed_pass`. All others take `sample_steps`, on a copy of the weights that suits vectors.

#include <span>
#include <type_traits>

#include "method.hpp"
#include "sample_steps.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Scratch: that of `sample_steps`.
template <>
struct method<online> : method_defaults {
    static constexpr bool returns_last = true;
    static constexpr bool measures_every_epoch = false;

    /// Up to here, a typed network's unrolled step is the faster.
    static constexpr size_t most_unrolled_parameters = 48;

    template <class V>
    static constexpr size_t scratch_size(std::span<const layer_shape> layers) noexcept {
        return sample_steps<V>::scratch_size(layers);
    }

    /// The criterion comes from an epoch's steps, so there is none at the start. It is compared as a square, because a
    /// square root is dear in a constant evaluation.
    static constexpr bool reached(const training_state& state, double goal) noexcept {
        return state.now.epoch > 0 && goal > 0 && state.squared_criterion < goal * goal;
    }

    static constexpr void measure(const online& /*trainer*/, auto& run) noexcept {
        run.now.error = run.problem.error(run.weights, performance::mse);
    }

    template <class Objective, class T, class TypedPass = typename Objective::online_pass>
    static constexpr void step(const online& trainer, training_run<Objective, T>& run) noexcept {
        const auto rate = static_cast<T>(trainer.lr);
        if constexpr (!std::is_void_v<TypedPass>)
            if (TypedPass::parameter_count <= most_unrolled_parameters || std::is_constant_evaluated())
                return report(trainer, run, learn_each(run.problem.training, TypedPass{}, rate, run.weights));
        report(trainer, run, learn_on_a_copy(run, rate));
    }

private:
    /// Of an epoch's samples, each taken just before its own step.
    struct squared_errors {
        double mean;
        double largest;
    };

    /// Calls steps.learn(weights..., x, target, rate) on each sample. `weights` is empty if `steps` has its own copy.
    template <sample_source Samples, class Steps, class T, class... Weights>
    static constexpr squared_errors learn_each(const Samples samples, const Steps steps, T rate,
                                               Weights... weights) noexcept {
        const size_t count = samples.size();
        double sum = 0;
        double largest = 0;
        for (size_t q = 0; q < count; ++q) {
            const double squares = steps.learn(weights..., &samples.input(q)[0], &samples.target(q)[0], rate);
            sum += squares;
            largest = squares > largest ? squares : largest;
        }
        return {.mean = sum / static_cast<double>(count), .largest = largest};
    }

    template <class Objective, class T>
    static squared_errors learn_on_a_copy(training_run<Objective, T>& run, T rate) noexcept {
        const auto& block = run.problem.block;
        const sample_steps<typename Objective::vector> steps(block.layers, block.depth, run.weights, run.scratch);
        const squared_errors errors = learn_each(run.problem.training, steps, rate);
        steps.save(run.weights);
        return errors;
    }

    static constexpr void report(const online& trainer, auto& run, squared_errors errors) noexcept {
        run.state.squared_criterion = trainer.criterion == criterion::e_rme ? errors.mean : errors.largest;
        // The error takes another pass over the samples, so it waits unless somebody looks or training has diverged.
        if (!run.error_is_watched && is_finite(errors.mean)) return;
        run.now.e_rme = square_root(errors.mean);
        run.now.e_max = square_root(errors.largest);
        measure(trainer, run);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
