#include "quantise/round_weights.hpp"

#include <algorithm>
#include <cmath>

#include "quantise/fixed_point.hpp"
#include "support/error.hpp"

namespace netbake::generator {

weight_limits weight_limits::of(int bits, double largest_input, double largest_sum) {
    return {static_cast<double>(largest_of(bits)), std::floor(largest_sum / largest_input)};
}

double least_unit(std::span<const double> weights, weight_limits limits) {
    double peak = 0;
    double total = 0;
    for (const double weight : weights) {
        peak = std::max(peak, std::abs(weight));
        total += std::abs(weight);
    }
    // Rounding adds at most a half to each weight, and at most doubles it.
    const double if_halves_are_added = limits.largest_total - static_cast<double>(weights.size()) / 2;
    const double room = std::max(if_halves_are_added, limits.largest_total / 2);
    return std::max(peak / limits.largest_weight, total / room);
}

double round_weights(std::span<const double> weights, double unit, weight_limits limits,
                     std::span<const double> mean_inputs, std::vector<std::int16_t>& rounded) {
    double lost = 0;
    double total = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const double whole = std::rint(weights[i] / unit);
        total += std::abs(whole);
        const bool fits = std::abs(whole) <= limits.largest_weight && total <= limits.largest_total;
        if (!fits) throw error("a neuron's sum could overflow in integers");
        rounded.push_back(static_cast<std::int16_t>(whole));
        lost += (weights[i] - whole * unit) * mean_inputs[i];
    }
    return lost;
}

}  // namespace netbake::generator
