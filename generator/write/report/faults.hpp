#pragma once

/// Fault tolerance: how the error grows when part of a network fails.

#include <cstddef>
#include <vector>

#include "engine/engine.hpp"
#include "model/model.hpp"

namespace netbake::generator {

/// The RMSE of each target; for a classifier, the percentage of rows that it gets wrong.
using fault_errors = std::vector<double>;

/// A hidden neuron whose output is stuck at 0. Dense layers and their neurons count from 1.
struct knockout {
    std::size_t layer;
    std::size_t neuron;
    fault_errors errors;
};

/// Every weight and bias is off by its own random share, drawn evenly from -percent to percent.
struct noise_level {
    double percent;
    fault_errors mean;
    fault_errors worst;
};

struct fault_tolerance {
    std::size_t rows_given = 0;
    std::size_t rows_used = 0;
    std::size_t hidden_neurons = 0;
    std::size_t draws = 0;  ///< at each level of noise
    fault_errors intact{};
    std::vector<knockout> knockouts{};  ///< of a sample of the hidden neurons, where all would take too long
    std::vector<noise_level> noise{};
};

/// A dense layer is hidden if another one depends on it. There must be at least one row.
fault_tolerance measure_fault_tolerance(const model& fitted, sample_rows rows);

}  // namespace netbake::generator
