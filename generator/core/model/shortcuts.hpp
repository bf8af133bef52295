#pragma once

/// What a layer may give up for speed under a tolerance, and what it then computes.

#include <span>
#include <vector>

#include <netbake/layer_shape.hpp>

namespace netbake::generator {

struct shortcuts {
    bool is_rough = false;         ///< its activation is the cheaper formula
    std::size_t terms = 1;         ///< 2 or 4 where it multiplies in integers of 16 or 8 bits
    bool in_batches_only = false;  ///< a single row takes the same weights as floats

    bool has_bounded_inputs = false;  ///< within -1 to 1, so that a row needs no scale of its own

    /// In integers, the weight from input i to neuron n is a whole multiple of step[n] * input_gain[i].
    std::vector<double> step{}, input_gain{};
};

bool has_rough_form(activation kind);

void activate_roughly(activation kind, std::span<double> values);

/// Rounds row-major inputs as a layer in integers does.
std::vector<double> rounded_inputs(const shortcuts& taken, std::vector<double> inputs);

}  // namespace netbake::generator
