#include "quantise/dynamic.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "model/rows.hpp"
#include "quantise/error_feedback.hpp"
#include "quantise/round_weights.hpp"

namespace netbake::generator {
namespace {

/// Keeps a layer of zeros from being divided by zero.
constexpr double least_size = 1e-20;

/// The share of rows that should fit the ranges. One that strays is slower, and so are the 15 in its vector of rows.
constexpr double fitting_share = 0.997;

std::vector<double> column_peaks(std::span<const double> rows, std::size_t width) {
    std::vector<double> peaks;
    for (const auto [low, high] : column_ranges(rows, width)) peaks.push_back(std::max({-low, high, least_size}));
    return peaks;
}

double half_width(value_range range) { return range.high / 2 - range.low / 2; }

/// For each input, the change that moves a neuron as far as an average input's half range does.
std::vector<double> average_changes(std::span<const value_range> ranges, std::span<const double> weight_sizes) {
    double effect = 0;
    for (std::size_t i = 0; i < ranges.size(); ++i)
        effect += half_width(ranges[i]) * weight_sizes[i] / static_cast<double>(ranges.size());
    std::vector<double> changes;
    for (const double size : weight_sizes) changes.push_back(effect > 0 ? effect / size : 1);
    return changes;
}

/// One way to round a layer: x[i] * gain[i] is an input in levels.
struct scaling_choice {
    std::vector<double> gains;
    double noise = HUGE_VAL;  ///< the variance that rounding adds to the net inputs, but for a constant factor
};

std::vector<double> weights_for_levels(const float_encoding& layer, std::size_t neuron, std::span<const double> gains) {
    std::vector<double> weights(gains.size());
    for (std::size_t i = 0; i < gains.size(); ++i)
        weights[i] = gains[i] == 0 ? 0 : layer.weights[neuron * gains.size() + i] / gains[i];
    return weights;
}

/// An input with half the effect of the strongest takes 2^-balance of the levels. With a balance of 0 every input is
/// as fine as can be, and with 1 every weight is.
scaling_choice scale_inputs(const float_encoding& layer, std::span<const input_spread> inputs, double reach,
                            weight_limits limits, double balance) {
    const std::vector<double> weight_sizes = column_peaks(layer.weights, inputs.size());
    std::vector<double> effects(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) effects[i] = half_width(inputs[i].range) * weight_sizes[i];
    const double strongest = std::ranges::max(effects);

    scaling_choice choice{.gains = {}, .noise = 0};
    double level_variance = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const double gain = reach / half_width(inputs[i].range) * std::pow(effects[i] / strongest, balance);
        choice.gains.push_back(weight_sizes[i] > least_size ? rounded_to_float(gain) : 0);
        level_variance += inputs[i].variance * choice.gains[i] * choice.gains[i];
    }
    for (std::size_t n = 0; n < layer.bias.size(); ++n) {
        const std::vector<double> weights = weights_for_levels(layer, n, choice.gains);
        const double unit = least_unit(weights, limits);
        choice.noise += unit * unit * level_variance;
        for (const double weight : weights) choice.noise += weight * weight;
    }
    return choice;
}

}  // namespace

// Every other row gives the ranges. The rows between show how far those must stretch to hold rows that were not seen.
std::vector<input_spread> spreads_of(const float_encoding& layer, std::span<const double> inputs, value_range limits) {
    const std::size_t width = layer.weights.size() / layer.bias.size();
    const std::size_t rows = inputs.size() / width;
    const std::vector<double> means = column_means(inputs, width);
    std::vector<input_spread> spreads(width);
    std::vector<value_range> ranges(width);
    for (std::size_t i = 0; i < width; ++i) ranges[i] = {means[i], means[i]};
    for (std::size_t r = 0; r < rows; ++r) {
        for (std::size_t i = 0; i < width; ++i) {
            const double x = inputs[r * width + i];
            spreads[i].variance += (x - means[i]) * (x - means[i]) / static_cast<double>(rows);
            if (r % 2 == 0) ranges[i] = hull(ranges[i], {x, x});
        }
    }

    // An input that the typical rows hardly move is not taken to stay that still.
    const std::vector<double> changes = average_changes(ranges, column_peaks(layer.weights, width));
    const auto room_below = [&](std::size_t i) { return std::max(means[i] - ranges[i].low, changes[i] / 4); };
    const auto room_above = [&](std::size_t i) { return std::max(ranges[i].high - means[i], changes[i]); };
    std::vector<double> stretches;
    for (std::size_t r = 1; r < rows; r += 2) {
        double stretch = 1;
        for (std::size_t i = 0; i < width; ++i) {
            const double distance = inputs[r * width + i] - means[i];
            stretch = std::max({stretch, distance / room_above(i), -distance / room_below(i)});
        }
        stretches.push_back(stretch);
    }
    std::ranges::sort(stretches);
    const double stretch = stretches[static_cast<std::size_t>(fitting_share * static_cast<double>(stretches.size()))];

    for (std::size_t i = 0; i < width; ++i) {
        // A shift is added to a float that counts in ones, so it may be no more than some thousand times the reach.
        const double least_room = std::max(std::abs(means[i]) / 512, least_size);
        const double low = std::max(means[i] - stretch * room_below(i), limits.low);
        const double high = std::min(means[i] + stretch * room_above(i), limits.high);
        spreads[i].range = hull({low, high}, {means[i] - least_room, means[i] + least_room});
        spreads[i].mean = means[i];
    }
    return spreads;
}

dynamic_encoding encode_dynamically(const float_encoding& layer, int bits, std::span<const input_spread> inputs,
                                    std::span<const double> typical) {
    dynamic_encoding encoded{
        .bits = bits, .weights = {}, .unit = {}, .bias = layer.bias, .input_gain = {}, .input_shift = {}};
    const weight_limits limits = weight_limits::of(bits, encoded.input_reach() + 1, 0x1p31);
    // Rounding a shift takes half a level. Twelve bits can spare more, so that still fewer rows stray.
    const double reach = bits == 8 ? encoded.input_reach() - 1.5 : 0.8 * encoded.input_reach();
    scaling_choice best = scale_inputs(layer, inputs, reach, limits, 0);
    for (const double balance : {0.25, 0.5, 0.75}) {
        scaling_choice other = scale_inputs(layer, inputs, reach, limits, balance);
        if (other.noise < best.noise) best = std::move(other);
    }
    encoded.input_gain = std::move(best.gains);

    // With whole shifts, the zeros of a ReLU have a level of their own, and no error.
    std::vector<double> mean_levels;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const double centre = inputs[i].range.low / 2 + inputs[i].range.high / 2;
        encoded.input_shift.push_back(std::rint(-centre * encoded.input_gain[i]));
        mean_levels.push_back(inputs[i].mean * encoded.input_gain[i] + encoded.input_shift[i]);
    }

    // With 16 bits, the weights are already far finer than the inputs.
    std::optional<error_feedback> feedback;
    if (bits == 8) feedback.emplace(typical, encoded.input_gain);
    for (std::size_t n = 0; n < layer.bias.size(); ++n) {
        const std::vector<double> weights = weights_for_levels(layer, n, encoded.input_gain);
        const double unit = encoded.unit.emplace_back(std::max(least_unit(weights, limits), least_size));
        const std::vector<double> chosen = feedback ? feedback->rounded(weights, unit, limits.largest_weight) : weights;
        encoded.bias[n] += round_weights(chosen, unit, limits, mean_levels, encoded.weights);
        // The bias also takes back the shifts, and what the chosen weights lose at the mean inputs.
        for (std::size_t i = 0; i < inputs.size(); ++i)
            encoded.bias[n] += (weights[i] - chosen[i]) * mean_levels[i] - weights[i] * encoded.input_shift[i];
    }
    return encoded;
}

double round_inputs(const dynamic_encoding& layer, std::span<double> row, bool are_tangents) {
    constexpr double least_peak = 1e-30;  // stands in for that of a row of zeros
    const double reach = layer.input_reach();
    double peak = least_peak;
    bool fits = !are_tangents;
    for (std::size_t i = 0; i < row.size(); ++i) {
        row[i] = row[i] * layer.input_gain[i] + (are_tangents ? 0 : layer.input_shift[i]);
        peak = std::max(peak, std::abs(row[i]));
        fits = fits && std::abs(row[i] + 0.5) < reach;
    }
    // The kernels scale in float, where such a peak is infinite.
    if (!fits_in_float(peak)) peak = HUGE_VAL;
    const double excess = fits ? 1 : peak / (reach - 2);
    for (double& value : row) value = std::rint(value / excess);
    return excess;
}

}  // namespace netbake::generator
