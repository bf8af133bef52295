#pragma once

/// The one quantiser: rounds a neuron's weights to whole multiples of a unit, such that no sum of products can
/// overflow, whatever the inputs. Both integer encodings come from here; they differ in how they scale their inputs.

#include <cstdint>
#include <span>
#include <vector>

namespace netbake::generator {

/// What the integers of one layer must keep to.
struct weight_limits {
    double largest_weight = 0;
    double largest_total = 0;  ///< of the sizes of one neuron's weights

    /// For weights of so many bits, whose products with inputs up to `largest_input` must add up within `largest_sum`.
    static weight_limits of(int bits, double largest_input, double largest_sum);
};

/// The finest unit with which these weights keep to the limits once they are rounded.
double least_unit(std::span<const double> weights, weight_limits limits);

/// Appends the weights in whole units, which must be no finer than their least. Returns what rounding takes from the
/// neuron's sum at the mean inputs, which the caller adds to the bias. Throws if the result breaks the limits.
double round_weights(std::span<const double> weights, double unit, weight_limits limits,
                     std::span<const double> mean_inputs, std::vector<std::int16_t>& rounded);

}  // namespace netbake::generator
