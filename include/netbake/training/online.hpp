#pragma once

#include "objective.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

template <>
struct method<online> : method_defaults {
    static constexpr bool returns_last = true;

    static constexpr bool reached(const online& trainer, const epoch_report& now, double goal) noexcept {
        return now.epoch > 0 && (trainer.criterion == criterion::e_rme ? now.e_rme : now.e_max) < goal;
    }

    static constexpr void measure(const online& /*trainer*/, auto& run) noexcept {
        run.now.error = run.problem.error(run.weights, performance::mse);
    }

    template <class Objective, class T>
    static constexpr void step(const online& trainer, training_run<Objective, T>& run) noexcept {
        const auto samples = run.problem.training;
        const size_t count = samples.size();
        double sum = 0, worst = 0, squares = 0;
        for (size_t q = 0; q < count; ++q)
            squares = run.problem.online_pass.learn(run.weights, samples.input(q), samples.target(q),
                                                    static_cast<T>(trainer.lr)),
            sum += squares, worst = squares > worst ? squares : worst;
        run.now.e_rme = square_root(sum / static_cast<double>(count));
        run.now.e_max = square_root(worst);
        // The error takes another pass over the samples, so it waits for the end unless somebody looks.
        if (run.error_is_watched || !is_finite(sum)) measure(trainer, run);
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
