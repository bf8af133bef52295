#include "fit/log_trial.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "fit/plan.hpp"
#include "fit/scaling.hpp"
#include "model/logarithms.hpp"
#include "model/rows.hpp"
#include "support/memory.hpp"

namespace netbake::generator {
namespace {

/// How many times smaller the error must be with the logarithm. Pure noise with an exponential distribution gains 1.4.
constexpr double least_gain = 1.5;

// Errors in a natural logarithm, which are about the relative errors. A small network soon comes close to a smooth
// function. Where added noise is all there is to a value, its logarithm scatters by about 1.
constexpr double close_error = 0.03;
constexpr double loose_error = 0.3;

struct trial_fit {
    double error = HUGE_VAL;       ///< the RMSE on the rows that were held out
    std::vector<double> fitted{};  ///< for every row
};

/// Briefly trains a small network on three quarters of the rows. The results are in the target's units.
trial_fit fit_briefly(std::span<const double> inputs, std::span<const double> target) {
    constexpr std::size_t neurons = 6;
    constexpr std::uint64_t runs = 3;
    const affine_op to_target = output_scaling_for(scaling::minmax, target, 1).value_or(affine_op::uniform(1, 1, 0));
    std::vector<double> scaled(target.begin(), target.end());
    apply_scaling(inverse(to_target), scaled);

    const std::size_t width = inputs.size() / target.size();
    const std::size_t held_out = target.size() / 4;
    const std::size_t kept = target.size() - held_out;
    const std::array layers{layer_shape{width, neurons, activation::tansig},
                            layer_shape{neurons, 1, activation::purelin}};
    const trainer_settings settings =
        plan_training(layers, kept, {.settings = {"epochs=60"}}, usable_memory()).settings;
    const training_job job{.layers = layers,
                           .trainer = settings.trainer,
                           .rules = settings.rules,
                           .training = {inputs.data(), scaled.data(), kept},
                           .validation = {&inputs[kept * width], &scaled[kept], held_out}};

    const std::vector<value_range> ranges = column_ranges(inputs, width);
    std::vector<double> parameters(count_parameters(layers));
    trial_fit best{.fitted = std::vector<double>(target.size())};
    for (std::uint64_t seed = 1; seed <= runs; ++seed) {
        randomize(layers, ranges, seed, parameters);
        const double mean_square = train_parameters(job, parameters).validation_error.value_or(HUGE_VAL);
        if (const double error = std::sqrt(mean_square) * to_target.gain.front(); error < best.error) {
            best.error = error;
            run_network(layers, parameters, inputs, best.fitted);
        }
    }
    apply_scaling(to_target, best.fitted);
    return best;
}

/// Whether the logarithms below their mean scatter widely, and twice as much as those above it.
bool small_values_are_noise(std::span<const double> logarithms, std::span<const double> fitted, double mean) {
    const auto error_where = [&](bool is_small) {
        double squares = 0;
        double count = 0;
        for (std::size_t row = 0; row < fitted.size(); ++row) {
            if ((fitted[row] < mean) != is_small) continue;
            squares += (fitted[row] - logarithms[row]) * (fitted[row] - logarithms[row]);
            ++count;
        }
        return std::sqrt(squares / std::max(count, 1.0));
    };
    return error_where(true) > std::max(loose_error, 2 * error_where(false));
}

}  // namespace

bool gains_from_logarithm(std::span<const double> inputs, std::span<const double> target, double small_value) {
    std::vector<double> logarithms(target.size());
    std::ranges::transform(target, logarithms.begin(), portable_log);
    const double mean = std::accumulate(logarithms.begin(), logarithms.end(), 0.0) / static_cast<double>(target.size());
    const trial_fit logged = fit_briefly(inputs, logarithms);
    if (small_values_are_noise(logarithms, logged.fitted, mean)) return false;

    // However good it is elsewhere, a plain fit that errs by more than the small values makes some of them negative.
    const double plain_error = fit_briefly(inputs, target).error;
    if (logged.error < close_error && plain_error > small_value) return true;

    // The two fits are equally likely where their errors are equal at the geometric mean: see Box and Cox, "An Analysis
    // of Transformations" (1964).
    return least_gain * logged.error * portable_exp(mean) < plain_error;
}

}  // namespace netbake::generator
