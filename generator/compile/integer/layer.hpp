#pragma once

/// Rounding one layer's weights, with the proof that its sums fit.

#include <optional>

#include "integer/network.hpp"

namespace netbake::generator {

/// An integer q stands for q * step + zero.
struct integer_scale {
    double step = 1, zero = 0;
    std::optional<int> shift{};  ///< of a neuron's output, to be kept in the low five bits of its factor
};

/// A neuron whose net input is bias + weights . q, on the integers q of the layer before.
struct real_neuron {
    std::vector<double> weights;
    double bias = 0;
};

class layer_rounding {
public:
    /// No input exceeds 2^(input_bits - 1) in size, and `means` are their typical values.
    layer_rounding(integer_width width, int input_bits, std::vector<double> means);

    /// The finest step for a neuron's net input that its factor and bias leave room for.
    double least_step(const real_neuron& neuron, double zero) const;

    /// Takes a scale for each neuron's net input, none finer than its least step.
    std::vector<std::uint32_t> words(std::span<const real_neuron> neurons, std::span<const integer_scale> scales) const;

private:
    struct whole_neuron {
        std::vector<std::int32_t> weights;
        std::int32_t factor = 0, bias = 0;
    };

    double least_unit(const real_neuron& neuron) const;
    whole_neuron rounded(const real_neuron& neuron, integer_scale scale) const;

    bool is_8_bits_;
    std::size_t tile_;
    std::vector<double> means_;
    double largest_weight_, largest_total_, factor_of_one_;
};

}  // namespace netbake::generator
