#pragma once

/// Running a lowered program beside its model, for the accuracy that a header states and the cases that it tests.

#include <vector>

#include "emit/program.hpp"
#include "model/rows.hpp"

namespace netbake::generator {

/// No seed that a user would pick, or the rows would repeat the draws of an untrained network's weights.
inline constexpr std::uint64_t trial_seed = 0x5EED0F7121A15;

/// Row-major inputs like those the model will meet: drawn from its ranges, or from -1 to 1 where it has none.
std::vector<double> draw_inputs(const model& source, std::size_t rows, std::uint64_t seed);

/// Some of the typical inputs, or drawn ones if there are none.
std::vector<double> trial_inputs(const model& source, std::span<const double> typical_inputs,
                                 precision number_type = precision::f32);

struct trial {
    std::size_t rows = 0;
    double largest_error = 0;  ///< against the model in double, in the outputs' units
    std::optional<double> allowed_error;

    std::vector<double> case_inputs, case_outputs;
    std::vector<double> tolerances;  ///< for each output: what another target's rounding may add
};

trial run_trial(const model& source, const program& code, std::span<const double> typical_inputs);

}  // namespace netbake::generator
