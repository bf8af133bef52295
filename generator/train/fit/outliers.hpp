// What the Huber loss needs outside the trainer: a scaling that outliers do not drag either.
#pragma once

#include <span>

#include "engine/engine.hpp"
#include "fit/rows.hpp"

namespace netbake::generator {

/// Whether the trainer is set to the Huber loss. Throws if it is and the network is a classifier.
bool uses_huber_loss(const any_trainer& trainer, std::span<const layer_shape> layers);

/// The rows with each far target moved to the edge of its column's bulk. They are for choosing a scaling: one that had
/// to span the outliers would squeeze the good targets into a sliver, which training cannot resolve.
row_set with_targets_reined_in(row_set rows);

}  // namespace netbake::generator
