#pragma once

/// The simple models that a network's error is judged against: a constant, and a linear model.

#include <vector>

#include <netbake/generator/measures.hpp>

#include "engine/engine.hpp"
#include "model/model.hpp"

namespace netbake::generator {

/// Fits each to the `training` rows, and measures it on the `judged` rows as `trained` would be measured. Where
/// `trained` takes logarithms, one more linear model takes the same ones. Both sets need at least one row.
std::vector<baseline> measure_baselines(const model& trained, sample_rows training, sample_rows judged);

}  // namespace netbake::generator
