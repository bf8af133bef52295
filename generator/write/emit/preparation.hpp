#pragma once

/// From a model to the program that a writer prints, and how accurate that is.

#include "emit/trial.hpp"
#include "passes/trade_accuracy.hpp"

namespace netbake::generator {

struct prepared_program {
    program code;
    trial measured;
};

/// Throws if a number does not fit the precision, or if not even the exact program meets the tolerance.
prepared_program prepare(const model& source, const emit_options& options, shortcut_set allowed = shortcut_set::all);

}  // namespace netbake::generator
