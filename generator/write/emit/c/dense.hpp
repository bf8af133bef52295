#pragma once

/// Dense layers in C. Neurons are taken in tiles whose sums all stay in registers; a tile's numbers are its biases,
/// then its weights from one input after another, with no padding.

#include <string>
#include <vector>

#include "model/graph.hpp"

namespace netbake::generator {

/// Tiles of one size, side by side.
struct tile_run {
    std::size_t size, count, first_neuron;
};

/// As few tiles as can be, of one size or of two that differ by one.
std::vector<tile_run> tiles_for(std::size_t neurons);

std::vector<double> tiled_parameters(const dense_op& op, layer_shape shape);

/// The function baked_weigh_SIZE.
std::string tile_function(std::size_t size, precision number_type);

}  // namespace netbake::generator
