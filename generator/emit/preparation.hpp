#pragma once

/// From a model to the program that a writer prints, and how accurate that is.

#include "emit/trial.hpp"

namespace netbake::generator {

struct prepared_program {
    program code;
    trial measured;
};

/// Throws if a number does not fit the precision, or if not even the exact program meets the tolerance.
prepared_program prepare(const model& source, const emit_options& options);

}  // namespace netbake::generator
