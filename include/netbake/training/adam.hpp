#pragma once

/// `adam`: a step for each mini-batch, in which every weight moves by the running mean of its gradient over the root of
/// the running mean of its square (Kingma and Ba 2015). The weight decay is decoupled (Loshchilov and Hutter 2019).

#include <cstdint>
#include <limits>
#include <span>

#include "../detail/random_stream.hpp"
#include "method.hpp"
#include "samples.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Kept: the running means of the gradient and of its square. Scratch: a mini-batch's J^T e.
template <>
struct method<adam> : method_defaults {
    static constexpr size_t kept_vectors = 2;

    template <class V>
    static constexpr size_t scratch_size(std::span<const layer_shape> layers) noexcept {
        return count_parameters(layers);
    }

    static constexpr void measure(const adam& trainer, auto& run) noexcept {
        run.now.error = run.problem.error(run.weights, trainer.performance);
    }

    /// Measuring takes another pass, which adds half to an epoch. That is spared where a pass is long enough to notice.
    static constexpr bool estimates_error(const auto& run) noexcept {
        constexpr double most_multiply_adds_to_measure = 1e8;
        const double multiply_adds = static_cast<double>(run.problem.training.size()) * static_cast<double>(run.size);
        return multiply_adds > most_multiply_adds_to_measure;
    }

    static constexpr void step(const adam& trainer, auto& run) noexcept {
        // The seed is mixed before the epoch is added, so that neighbouring seeds do not share their orders.
        const std::uint64_t mixed_seed = random_stream{trainer.seed}.next();
        const std::uint64_t key = random_stream{mixed_seed + run.now.epoch}.next();
        const shuffled<decltype(run.problem.training)> order{run.problem.training, key};

        const size_t samples = order.size();
        const size_t batch_size = smaller(larger(trainer.batch_size, 1), samples);
        double loss = 0;
        for (size_t first = 0; first < samples; first += batch_size) {
            const size_t count = smaller(batch_size, samples - first);
            loss += run.problem.visit(order, first, first + count, run.weights, {.descent = run.scratch});
            update(trainer, run, run.problem.gradient_scale(trainer.performance, count));
        }
        run.now.error = loss * run.problem.error_scale(trainer.performance, samples);
        if (!estimates_error(run)) measure(trainer, run);
    }

private:
    /// A power becomes 0 once it can no longer change 1 - power, long before it is a slow subnormal number.
    static constexpr double next_power(double power, double beta) noexcept { return power < 1e-20 ? 0 : power * beta; }

    template <class Objective, class T>
    static constexpr void update(const adam& trainer, training_run<Objective, T>& run, double gradient_scale) noexcept {
        // Both means start at 0, which biases them. Dividing by 1 - beta^steps corrects that.
        training_state& state = run.state;
        state.beta1_power = next_power(state.beta1_power, trainer.beta1);
        state.beta2_power = next_power(state.beta2_power, trainer.beta2);
        const auto corrected_rate = static_cast<T>(trainer.lr / (1 - state.beta1_power));
        const auto square_correction = static_cast<T>(1 / (1 - state.beta2_power));

        const auto scale = static_cast<T>(gradient_scale);
        const auto beta1 = static_cast<T>(trainer.beta1);
        const auto beta2 = static_cast<T>(trainer.beta2);
        const auto epsilon = static_cast<T>(trainer.epsilon);
        const auto kept_share = static_cast<T>(1 - trainer.lr * trainer.weight_decay);
        // Without this, the means of a weight that has no gradient would fade into subnormal numbers.
        constexpr T floor = std::numeric_limits<T>::min() * 1024;

        const size_t count = run.size;
        const T* descent = run.scratch;
        T* w = run.weights;
        T* mean = run.kept;
        T* square = run.kept + count;
        for (size_t i = 0; i < count; ++i) {
            const T gradient = scale * descent[i];
            mean[i] = beta1 * mean[i] + (1 - beta1) * gradient + floor;
            square[i] = beta2 * square[i] + (1 - beta2) * gradient * gradient + floor;
            const T direction = mean[i] / (square_root(square[i] * square_correction) + epsilon);
            w[i] = kept_share * w[i] - corrected_rate * direction;
        }
    }
};

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
