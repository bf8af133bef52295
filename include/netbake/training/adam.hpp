#pragma once

#include "objective.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// The samples in a random order that needs no storage: a Feistel network permutes the numbers below a power of
/// four, and is applied again until the result is a sample's index.
template <class Samples>
struct shuffled {
    Samples samples;
    std::uint64_t key;
    int half_bits = (static_cast<int>(std::bit_width(samples.size() - 1)) + 1) / 2;

    constexpr size_t index(size_t q) const noexcept {
        const std::uint64_t mask = (std::uint64_t{1} << half_bits) - 1;
        do {
            std::uint64_t high = q >> half_bits, low = q & mask;
            for (std::uint64_t round = 0; round < 4; ++round) {
                high = std::exchange(low, high ^ (random_stream{key + 4 * low + round}.next() & mask));
            }
            q = static_cast<size_t>(high << half_bits | low);
        } while (q >= samples.size());
        return q;
    }
    constexpr auto input(size_t q) const noexcept { return samples.input(index(q)); }
    constexpr auto target(size_t q) const noexcept { return samples.target(index(q)); }
};

/// Kept: the running means of the gradient and of its square.
template <>
struct method<adam> : method_defaults {
    static constexpr size_t kept = 2;

    template <class V>
    static constexpr size_t scratch_size(std::span<const layer_shape> layers) noexcept {
        return count_parameters(layers);
    }

    static constexpr void measure(const adam& /*trainer*/, auto& run) noexcept {
        run.now.error = run.problem.error(run.weights, performance::mse);
    }

    /// On a large problem, another pass would add half to each epoch.
    static constexpr bool estimates_error(const auto& run) noexcept {
        return static_cast<double>(run.problem.training.size()) * static_cast<double>(run.size) > 1e8;
    }

    static constexpr void step(const adam& trainer, auto& run) noexcept {
        const std::uint64_t key = random_stream{random_stream{trainer.seed}.next() + run.now.epoch}.next();
        const shuffled<decltype(run.problem.training)> order{run.problem.training, key};
        const size_t samples = run.problem.training.size();
        double loss = 0;
        for (size_t first = 0, count = 0; first < samples; first += count) {
            count = kernels::smaller(kernels::larger(trainer.batch_size, 1), samples - first);
            loss += run.problem.visit(order, first, first + count, run.weights, {.descent = run.scratch});
            update(trainer, run, run.problem.gradient_scale(performance::mse, count));
        }
        run.now.error = loss * run.problem.scale(performance::mse, samples);
        if (!estimates_error(run)) measure(trainer, run);
    }

    template <class Objective, class T>
    static constexpr void update(const adam& trainer, training_run<Objective, T>& run, double gradient_scale) noexcept {
        // The powers stop where they no longer count, before they become slow subnormal numbers.
        const auto advance = [](double& power, double beta) { return 1 - (power = power < 1e-20 ? 0 : power * beta); };
        const auto rate = static_cast<T>(trainer.lr / advance(run.state.beta1_power, trainer.beta1));
        const auto unbias = static_cast<T>(1 / advance(run.state.beta2_power, trainer.beta2));
        const auto scale = static_cast<T>(gradient_scale), beta1 = static_cast<T>(trainer.beta1),
                   beta2 = static_cast<T>(trainer.beta2);
        const auto epsilon = static_cast<T>(trainer.epsilon),
                   shrink = static_cast<T>(1 - trainer.lr * trainer.weight_decay);
        // A weight with no gradient would see its means decay into subnormal numbers too.
        constexpr T floor = std::numeric_limits<T>::min() * 1024;
        T *w = run.weights, *mean = run.kept, *square = mean + run.size;
        const T* descent = run.scratch;
        for (size_t i = 0, count = run.size; i < count; ++i) {
            const T g = scale * descent[i];
            mean[i] = beta1 * mean[i] + (1 - beta1) * g + floor;
            square[i] = beta2 * square[i] + (1 - beta2) * g * g + floor;
            w[i] = shrink * w[i] - rate * (mean[i] / (square_root(square[i] * unbias) + epsilon));
        }
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
