#pragma once

/// Running a lowered program beside its model, for the accuracy that a header states and the cases that it tests.

#include <vector>

#include "emit/program.hpp"

namespace netbake::generator {

/// Row-major inputs like those the model will meet: drawn from its ranges, or from -1 to 1 where it has none.
std::vector<double> draw_inputs(const model& source, std::size_t rows, std::uint64_t seed);

struct trial {
    std::size_t rows = 0;
    double largest_error = 0;  ///< against the model in double, in the outputs' units

    std::vector<double> case_inputs, case_outputs;
    std::vector<double> tolerances;  ///< for each output: what another target's rounding may add
};

/// Uses the typical inputs, or drawn ones if there are none.
trial run_trial(const model& source, const program& code, std::span<const double> typical_inputs);

}  // namespace netbake::generator
