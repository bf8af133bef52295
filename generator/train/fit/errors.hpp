// How well a model does on some rows: in the targets' own units for the user, and as a trainer sees it.
#pragma once

#include <cstddef>
#include <span>

#include <netbake/generator/measures.hpp>

#include "engine/engine.hpp"
#include "model/model.hpp"

namespace netbake::generator {

/// With no rows there are no measures.
model_errors measure_errors(const model& fitted, sample_rows rows);

/// The same for row-major outputs that are already computed, by the model or by a program made from it.
model_errors measure_errors(const model& fitted, std::span<const double> outputs, sample_rows rows);

/// The mean over all rows and targets. Takes at least one row.
double mean_squared_error(std::span<const double> outputs, sample_rows rows);

/// The error that a trainer sees: cross-entropy behind a softmax, and otherwise squared errors.
double trainer_error(std::span<const layer_shape> layers, std::span<const double> parameters, sample_rows rows,
                     performance measure);

/// The label with the highest probability, or the first of those that tie.
std::size_t likeliest(std::span<const double> probabilities);

}  // namespace netbake::generator
