#pragma once

/// Finds the range of every neuron's net input over the whole box of inputs, so that no integer saturates within it.
///
/// Samples would not do: between the rows of a table, and in the corners of the box, a network can go many times as
/// far as it does on them. So each neuron's lowest and highest values are sought by gradient ascent.

#include <span>
#include <vector>

#include "input_box.hpp"
#include "quantise/chain.hpp"

namespace netbake::generator {

struct layer_calibration {
    std::vector<value_range> net_inputs;  ///< for each neuron
    std::vector<double> mean_inputs;      ///< on the typical rows
};

/// One for each layer. `typical` holds row-major rows within the box.
std::vector<layer_calibration> calibrate(const layer_chain& chain, const input_box& box,
                                         std::span<const double> typical);

}  // namespace netbake::generator
