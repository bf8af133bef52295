#pragma once

/// One layer on its way to a fixed encoding: its weights on the integers of the layer before, and their rounding.

#include <optional>
#include <span>
#include <vector>

#include "quantise/chain.hpp"
#include "quantise/fixed_point.hpp"
#include "quantise/round_weights.hpp"

namespace netbake::generator {

/// An integer q stands for q * unit + zero.
struct integer_scale {
    double unit = 1;
    double zero = 0;
};

/// How a neuron's net input is held.
struct net_input_scale : integer_scale {
    std::optional<int> ramp_shift{};  ///< to be kept in the low five bits of the neuron's factor
};

class fixed_layer {
public:
    /// The layer's inputs have these scales, and `input_bits` bits.
    fixed_layer(const chain_layer& layer, std::span<const integer_scale> inputs, std::span<const double> mean_inputs,
                fixed_point_format format, int input_bits);

    /// The finest unit for neuron n's net input that leaves its factor and its bias room in 32 bits.
    double least_net_unit(std::size_t n, double zero) const;

    /// Takes a scale for each neuron, none finer than its least.
    fixed_encoding encode(std::span<const net_input_scale> scales) const;

private:
    std::span<const double> weights_of(std::size_t n) const;

    std::vector<double> weights_;
    std::vector<double> bias_;
    std::vector<double> mean_inputs_;
    weight_limits limits_;
    double factor_of_one_;  ///< the factor with which a net input equals its sum
};

}  // namespace netbake::generator
