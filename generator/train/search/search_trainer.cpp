#include "search/search_trainer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <variant>

#include "fit/fit.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t first_width_for_trainlm = 8;
constexpr std::size_t first_width_for_adam = 32;
constexpr std::size_t batch_size = 32;

/// With many inputs or labels, trainlm could afford only a few small candidates. For one target, the limit is reached
/// at about 35 inputs.
bool is_too_wide_for_trainlm(layer_shape ends) {
    constexpr std::size_t most_work_per_row = 30'000;
    const auto layers = with_hidden_layers(ends, std::array{first_width_for_trainlm}, activation::tansig);
    return curvature_cost(layers) > most_work_per_row;
}

/// For one row. The constants are fitted to timings.
double forward_pass_work(std::span<const layer_shape> layers) {
    constexpr double overhead_per_row = 300;
    constexpr double work_per_activation = 20;

    double work = static_cast<double>(count_parameters(layers)) + overhead_per_row;
    for (const layer_shape& layer : layers) work += work_per_activation * static_cast<double>(layer.neurons);
    return work;
}

}  // namespace

search_trainer::search_trainer(layer_shape ends, const training_choices& choices)
    : ends_(ends),
      seed_(choices.seed),
      uses_adam_(choices.trainer ? std::holds_alternative<adam>(*choices.trainer) : is_too_wide_for_trainlm(ends)) {}

hyperparameters search_trainer::small_design(std::optional<activation> function) const {
    if (uses_adam_) return {.hidden = {first_width_for_adam}, .function = function.value_or(activation::relu)};
    return {.hidden = {first_width_for_trainlm}, .function = function.value_or(activation::tansig)};
}

hyperparameters search_trainer::typical_design() const {
    return uses_adam_ ? hyperparameters{.hidden = {48}} : hyperparameters{.hidden = {10, 8}};
}

trainer_settings search_trainer::settings_for(const hyperparameters& design, std::size_t rows,
                                              training_stage stage) const {
    // Like a prior, weight decay counts for less the more rows there are.
    const double strength = std::pow(weight_decay_ratio, design.weight_decay_steps) / static_cast<double>(rows);
    if (uses_adam_) {
        // Smaller steps let a run that is already trained settle.
        const double rate = stage == training_stage::finishing ? 0.001 : 0.004;
        // Adam's decay is multiplied by its rate. The cap keeps a step from taking more than 8% off each weight.
        const double weight_decay = std::min(100 * strength, 20.0);
        return {adam{.lr = rate, .batch_size = batch_size, .weight_decay = weight_decay, .seed = seed_},
                {.epochs = design.epochs}};
    }
    // A squared error is a mean over the targets too, so the decay is divided likewise.
    const bool classifies = ends_.function == activation::softmax;
    const double weight_decay = strength * (classifies ? 0.1 : 0.01 / static_cast<double>(ends_.neurons));
    // A run has converged once its gradient is small beside the decay's own pull.
    return {trainlm{.mu = 0.01, .mu_dec = 0.25, .mu_inc = 4, .weight_decay = weight_decay},
            {.epochs = design.epochs, .min_grad = weight_decay / 20}};
}

double search_trainer::epoch_work(std::span<const layer_shape> layers, std::size_t rows) const {
    if (!uses_adam_) return trainlm_epoch_work(layers, rows);
    // For adam a row takes about four forward passes, with its backward pass and its share of the update.
    return static_cast<double>(rows + batch_size) * 4 * forward_pass_work(layers);
}

double trainlm_epoch_work(std::span<const layer_shape> layers, std::size_t rows) {
    constexpr double overhead_per_step = 2e4;  // fitted to timings

    // An epoch tries about two steps, each with a Cholesky factorisation and a pass over the rows.
    const auto n = static_cast<double>(count_parameters(layers));
    const double factorisation = n * n * (n / 6 + 12) + overhead_per_step;
    const double per_row = static_cast<double>(curvature_cost(layers)) + 2 * forward_pass_work(layers);
    return static_cast<double>(rows) * per_row + 2 * factorisation;
}

}  // namespace netbake::generator
