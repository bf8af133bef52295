#pragma once

/// What a network should compute, in plain loops that share no code with the kernels, and networks to try it on.

#include <cstdint>
#include <span>
#include <vector>

#include "model/model.hpp"

namespace netbake::testing {

/// The outputs of row-major rows, in double.
std::vector<double> reference_outputs(const generator::graph& network, std::span<const double> inputs);

/// For each row, the Jacobian by central differences: a row of derivatives for each output.
std::vector<double> reference_slopes(const generator::graph& network, std::span<const double> inputs);

/// Uniform between -size and size, and exact in float.
std::vector<double> random_values(std::size_t count, std::uint64_t seed, double size = 1);

struct layer_choice {
    std::size_t neurons = 1;
    activation function = activation::purelin;
    bool has_bias = true;
};

/// Appends layers whose random weights keep the values near 1 in size.
generator::graph with_random_layers(generator::graph network, const std::vector<layer_choice>& layers);

/// A model whose inputs run from -1 to 1.
inline generator::model with_unit_ranges(const generator::graph& network) {
    return {.network = network, .input_ranges = std::vector<value_range>(network.input_count())};
}

/// Five inputs, and a node of every kind.
generator::graph network_of_every_step();

/// The largest difference, relative where the expected value exceeds 1. NaN matches only NaN, and infinity itself;
/// any other mismatch of those, or of the lengths, is infinitely large.
double largest_difference(std::span<const double> got, std::span<const double> expected);

}  // namespace netbake::testing
