#pragma once

/// A float program seen as a bare chain of layers, which is what integers can run. Scalings and picks are folded into
/// the weights beside them, in double.

#include <span>
#include <string>
#include <vector>

#include "program/program.hpp"

namespace netbake::generator {

struct chain_layer {
    std::string name;
    std::string comment;
    std::size_t inputs = 0;
    std::vector<double> weights;  ///< weights[n * inputs + i], on the outputs of the layer before
    std::vector<double> bias;
    std::vector<scalar_function> functions{};  ///< applied in turn to each net input; none in a linear layer

    std::size_t neurons() const { return bias.size(); }

    /// The layer's outputs, for these net inputs.
    std::vector<double> activate(std::vector<double> net_inputs) const;

    /// The derivative of each of those by its net input.
    std::vector<double> slopes(std::vector<double> net_inputs) const;
};

struct layer_chain {
    std::vector<chain_layer> layers;
    bool ends_in_softmax = false;

    /// Output k is the last layer's, or its softmax, times output_gain[k] plus output_shift[k].
    std::vector<double> output_gain{};
    std::vector<double> output_shift{};
};

/// Throws if the program branches, or has a step that integers cannot take.
layer_chain to_chain(const program& code);

}  // namespace netbake::generator
