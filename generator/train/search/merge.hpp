// An ensemble as one ordinary network. Several networks of one shape become a single wider one, which gives the mean of
// their outputs. Behind a softmax it is the mean of their logits.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <netbake/layer_shape.hpp>

namespace netbake::generator {

/// The members share the inputs and the outputs, and their hidden neurons stand side by side.
std::vector<layer_shape> merged_layers(std::span<const layer_shape> layers, std::size_t members);

/// Every layer must have biases. The weights between two members' neurons are 0.
std::vector<double> merged_parameters(std::span<const layer_shape> layers,
                                      std::span<const std::vector<double>> members);

}  // namespace netbake::generator
