// What a classifier's defaults have of their own: the size of its hidden layer, and the choice of its weight decay.
//
// No one decay suits every table. Noisy classes need a strong one, which blurs sharp boundaries and gives up rare
// classes. So training starts with a strong decay and goes on with ever weaker ones, each from the weights of the one
// before, as along a regularisation path (Friedman, Hastie and Tibshirani 2010).
#pragma once

#include <cstddef>

#include "fit/restarts.hpp"
#include "model/dataset.hpp"

namespace netbake::generator {

/// The neurons that a hidden layer needs to pass on every direction in which the classes' centres can differ.
/// 0 if the target has no classes.
std::size_t neurons_for_classes(const dataset& data);

/// As `run_restarts`. If the plan leaves the weight decay open, weaker ones are then tried, and the results are those
/// of the decay that is chosen. They may have more runs than the plan.
restart_results run_choosing_decay(const training_problem& problem, const training_plan& plan,
                                   const training_control& control);

/// Scales the weight decay of `trainlm`, and with it the gradient at which training ends.
void scale_decay(trainer_settings& settings, double factor);

/// The settings with which `run_choosing_decay` tries this share of the first weight decay.
trainer_settings settings_at_decay(trainer_settings settings, double decay_share);

}  // namespace netbake::generator
