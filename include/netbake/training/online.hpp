#pragma once

#include "objective.hpp"
#include "sample_steps.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

template <>
struct method<online> : method_defaults {
    static constexpr bool returns_last = true;

    /// Up to here, a typed network's unrolled step is the faster.
    static constexpr size_t most_unrolled_parameters = 48;

    template <class V>
    static constexpr size_t scratch_size(std::span<const layer_shape> layers) noexcept {
        return sample_steps<V>::scratch_size(layers);
    }

    static constexpr bool reached(const online& trainer, const epoch_report& now, double goal) noexcept {
        return now.epoch > 0 && (trainer.criterion == criterion::e_rme ? now.e_rme : now.e_max) < goal;
    }

    static constexpr void measure(const online& /*trainer*/, auto& run) noexcept {
        run.now.error = run.problem.error(run.weights, performance::mse);
    }

    template <class Objective, class T, class Typed = typename Objective::online_pass>
    static constexpr void step(const online& trainer, training_run<Objective, T>& run) noexcept {
        const auto rate = static_cast<T>(trainer.lr);
        if constexpr (!std::is_void_v<Typed>) {
            if (std::is_constant_evaluated() || Typed::parameter_count <= most_unrolled_parameters) {
                return learn_all(
                    trainer, run,
                    [w = run.weights, rate](const T* x, const T* target)
                        NETBAKE_INLINE { return Typed::learn(w, x, target, rate); },
                    [] {});
            }
        }
        step_on_a_copy(trainer, run, rate);
    }

    template <class Objective, class T>
    static void step_on_a_copy(const online& trainer, training_run<Objective, T>& run, T rate) noexcept {
        const auto& block = run.problem.block;
        const sample_steps<typename Objective::vector> steps(block.layers, block.depth, run.weights, run.scratch);
        learn_all(
            trainer, run,
            [&](const auto* x, const auto* target) NETBAKE_INLINE { return steps.learn(x, target, rate); },
            [&] { steps.save(run.weights); });
    }

    static constexpr void learn_all(const online& trainer, auto& run, auto learn, auto finish) noexcept {
        const auto samples = run.problem.training;
        const size_t count = samples.size();
        double sum = 0, worst = 0, squares = 0;
        for (size_t q = 0; q < count; ++q)
            squares = learn(&samples.input(q)[0], &samples.target(q)[0]), sum += squares,
            worst = squares > worst ? squares : worst;
        finish();
        run.now.e_rme = square_root(sum / static_cast<double>(count));
        run.now.e_max = square_root(worst);
        // The error takes another pass over the samples, so it waits for the end unless somebody looks.
        if (run.error_is_watched || !is_finite(sum)) measure(trainer, run);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
