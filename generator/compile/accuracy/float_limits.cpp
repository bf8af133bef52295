#include "accuracy/float_limits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/logarithms.hpp"
#include "model/rows.hpp"

namespace netbake::generator {
namespace {

/// Rounding to float may move an output by this share of its spread. Unix time over a minute moves it by all of it,
/// and a count of days with their hours by a few thousandths.
constexpr double tolerated_share = 0.01;

/// A model with thousands of inputs takes fewer rows, so that they take little memory.
std::size_t sample_rows_for(const input_box& box) {
    constexpr std::size_t most_values = std::size_t{1} << 19U;
    return std::clamp<std::size_t>(most_values / box.width(), 32, 256);
}

/// Scaling such a range to the network's own units would take a gain that no float holds.
bool is_beyond_floats(value_range range) {
    constexpr double least_width = 1e-36;
    const double width = range.high - range.low;
    return !fits_in_float(range.low) || !fits_in_float(range.high) || (width > 0 && width < least_width);
}

/// Only an input whose whole range holds few floats can lose much by rounding.
bool holds_few_floats(value_range range) {
    constexpr double few = 1e5;
    const double spacing = std::max(-range.low, range.high) * std::numeric_limits<float>::epsilon();
    return range.high > range.low && range.high - range.low < few * spacing;
}

/// Outputs that come from an activation may barely move because they are saturated, which doubles would not mend.
bool ends_in_own_units(const graph& network) {
    if (!logarithmic_outputs(network).empty()) return true;
    const operation& last = network.nodes.back().op;
    const auto* const layer = std::get_if<dense_op>(&last);
    return std::holds_alternative<affine_op>(last) || (layer != nullptr && layer->function == activation::purelin);
}

std::vector<double> as_floats(std::vector<double> values) {
    std::ranges::transform(values, values.begin(), rounded_to_float);
    return values;
}

/// Whether any of the first outputs, which `moved` has, is too far from its exact value.
bool is_spoilt(std::span<const double> moved, std::span<const double> exact, std::span<const value_range> ranges) {
    for (std::size_t k = 0; k < moved.size(); ++k) {
        const auto [low, high] = ranges[k % ranges.size()];
        if (high > low && std::abs(moved[k] - exact[k]) > tolerated_share * (high - low)) return true;
    }
    return false;
}

}  // namespace

bool needs_doubles(const model& source, const input_box& box, std::span<const double> data) {
    if (std::ranges::any_of(box.ranges(), is_beyond_floats)) return true;

    // The data are what is rounded, where there are any. A short table says little about the outputs' spread, so rows
    // from all over the box follow them.
    random_source random(4);
    const std::size_t sample_rows = sample_rows_for(box);
    const std::vector<double> drawn = box.draw(sample_rows, random);
    const std::vector<double> judged = data.empty() ? drawn : thin_out(data, box.width(), sample_rows);
    std::vector<double> rows = judged;
    rows.insert(rows.end(), drawn.begin(), drawn.end());
    const std::vector<double> exact = evaluate(source.network, rows);
    const std::vector<value_range> ranges = column_ranges(exact, source.network.output_count());

    if (ends_in_own_units(source.network) && is_spoilt(as_floats(exact), exact, ranges)) return true;
    return std::ranges::any_of(box.ranges(), holds_few_floats) &&
           is_spoilt(evaluate(source.network, as_floats(judged)), exact, ranges);
}

}  // namespace netbake::generator
