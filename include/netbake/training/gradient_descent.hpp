#pragma once

#include "objective.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// For methods whose first kept vector is the gradient.
struct gradient_method : method_defaults {
    static constexpr void measure(const auto& trainer, auto& run) noexcept {
        run.now.error = run.problem.gradient(run.weights, performance_of(trainer), run.kept);
        run.now.gradient_norm = run.norm(run.kept);
    }
};

/// For methods that try a step first. Their scratch holds the trial's weights, then its gradient.
struct trial_method : gradient_method {
    template <class V>
    static constexpr size_t scratch_size(std::span<const layer_shape> layers) noexcept {
        return 2 * count_parameters(layers);
    }

    /// The error at weights + length * direction.
    template <class Objective, class T>
    static constexpr double try_step(const auto& trainer, training_run<Objective, T>& run, double length,
                                     const T* direction) noexcept {
        for (size_t i = 0; i < run.size; ++i) run.scratch[i] = run.weights[i] + static_cast<T>(length) * direction[i];
        return run.problem.gradient(run.scratch, performance_of(trainer), run.scratch + run.size);
    }

    static constexpr void accept(auto& run, double error) noexcept {
        copy(run.weights, run.scratch, run.size);
        copy(run.kept, run.scratch + run.size, run.size);
        run.now.error = error;
        run.now.gradient_norm = run.norm(run.kept);
    }
};

/// The six gradient-descent trainers differ only in the parameters they have. Kept: the gradient, the last step.
template <class Trainer>
    requires std::is_same_v<Trainer, trainbp> || std::is_same_v<Trainer, trainbpx> ||
             std::is_same_v<Trainer, traingd> || std::is_same_v<Trainer, traingdm> ||
             std::is_same_v<Trainer, traingda> || std::is_same_v<Trainer, traingdx>
struct method<Trainer> : trial_method {
    static constexpr bool from_the_lecture = !requires { &Trainer::performance; };
    static constexpr bool has_momentum = requires { &Trainer::mc; }, adapts = requires { &Trainer::lr_inc; };
    static constexpr size_t kept = 2;
    static constexpr bool returns_last = from_the_lecture, squared_errors_only = from_the_lecture;

    static constexpr bool reached(const Trainer& /*trainer*/, const epoch_report& now, double goal) noexcept {
        return from_the_lecture ? now.error < goal : now.error <= goal;
    }

    static constexpr void begin(const Trainer& trainer, auto& run) noexcept { run.now.lr = trainer.lr; }

    template <class Objective, class T>
    static constexpr void step(const Trainer& trainer, training_run<Objective, T>& run) noexcept {
        epoch_report& now = run.now;
        T momentum = 0;
        if constexpr (has_momentum) momentum = now.epoch == 0 || now.rejected ? 0 : static_cast<T>(trainer.mc);
        const T rate = static_cast<T>(now.lr * (from_the_lecture ? 0.5 : 1)) * (1 - momentum);
        T* change = run.kept + run.size;
        for (size_t i = 0; i < run.size; ++i) change[i] = momentum * change[i] - rate * run.kept[i];

        const double error = try_step(trainer, run, 1, change);
        if constexpr (adapts) {
            now.rejected = !is_finite(error) || error > trainer.max_perf_inc * now.error;
            now.lr *= now.rejected ? trainer.lr_dec : error < now.error ? trainer.lr_inc : 1;
        }
        if (!now.rejected) accept(run, error);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
