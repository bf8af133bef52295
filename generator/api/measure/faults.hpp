#pragma once

/// Fault tolerance: how the error grows when a hidden neuron fails, or when every weight drifts. Nothing is retrained.

#include <netbake/generator/measures.hpp>

#include "engine/engine.hpp"
#include "model/model.hpp"

namespace netbake::generator {

/// A dense layer is hidden if another one depends on it. There must be at least one row.
fault_tolerance measure_fault_tolerance(const model& fitted, sample_rows rows);

}  // namespace netbake::generator
