// Trainers, their parameters and their stopping rules by name, as users give them in options and as a model records
// them. docs/trainers.md says what each means.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"

namespace netbake::generator {

struct trainer_settings {
    any_trainer trainer;
    stop_rules rules{};
};

std::vector<std::string_view> trainer_names();

/// The trainer with its default parameters.
any_trainer trainer_named(std::string_view name);

std::string_view name_of(const any_trainer& trainer);

/// The error that the trainer lowers, unless the network is a classifier.
performance performance_of(const any_trainer& trainer);

stop_rules default_rules(const any_trainer& trainer);

/// Applies "NAME=VALUE" to a parameter or a stopping rule. Refuses one that this trainer lacks.
void apply_setting(trainer_settings& settings, std::string_view assignment);

/// Every parameter and rule, as words that `apply_setting` takes: "mu=0.001 mu_dec=0.1 ...". One may be left out.
std::string describe_settings(trainer_settings settings, std::string_view left_out = {});

}  // namespace netbake::generator
