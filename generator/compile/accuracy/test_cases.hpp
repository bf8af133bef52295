#pragma once

/// Chooses the rows that a header's `self_test` runs. It must pass on every target, so a row is taken only if rounding
/// hardly moves its outputs, and its tolerance comes from simulated rounding.

#include <span>

#include "compile.hpp"
#include "input_box.hpp"

namespace netbake::generator {

/// The rows come from the data, or else from the box. There are none if no row that is tried has finite outputs.
test_cases choose_test_cases(const graph& reference, const program& code, const input_box& box,
                             std::span<const double> data);

}  // namespace netbake::generator
