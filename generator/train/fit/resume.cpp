#include "fit/resume.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>

#include <fmt/format.h>

#include "fit/stages.hpp"
#include "model/layer_stack.hpp"
#include "model/rows.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// A value is far if it lies more than this many widths of the usual range beyond that range. It then scales to more
/// than 5, where a sigmoid with weights near 1 is flat.
constexpr double far_widths = 2;

/// A few stray values do not stop the other rows from being learnt.
constexpr double telling_share = 0.25;

bool is_logged(const layer_stack& stack, std::size_t input) {
    return std::ranges::count(stack.logs.inputs, input, &logged_input::position) > 0;
}

/// The values of an input that the weights suit: those that scale to -1...1, or else those that they were trained on.
std::optional<value_range> usual_range(const model& start, const layer_stack& stack, std::size_t input) {
    if (!stack.input_scaling) {
        return start.input_ranges.empty() ? std::nullopt : std::optional(start.input_ranges[input]);
    }
    const affine_op& map = *stack.input_scaling;
    if (map.gain[input] == 0) return std::nullopt;
    const double centre = map.offset[input] - map.shift[input] / map.gain[input];
    const double half_width = 1 / std::abs(map.gain[input]);
    if (is_logged(stack, input))
        return value_range{portable_exp(centre - half_width), portable_exp(centre + half_width)};
    return value_range{centre - half_width, centre + half_width};
}

/// The values that are not far. The network sees none of a logarithm's that lie below its floor.
value_range near_range(const layer_stack& stack, std::size_t input, value_range usual) {
    const auto logged = std::ranges::find(stack.logs.inputs, input, &logged_input::position);
    if (logged != stack.logs.inputs.end())
        return {logged->floor, usual.high * std::pow(usual.high / usual.low, far_widths)};
    const double margin = far_widths * (usual.high - usual.low);
    return {usual.low - margin, usual.high + margin};
}

std::size_t count_far_rows(const dataset& data, std::size_t input, value_range near) {
    const std::size_t width = data.inputs.size() / data.rows;
    std::size_t count = 0;
    for (std::size_t row = 0; row < data.rows; ++row) {
        const double value = data.inputs[row * width + input];
        if (value < near.low || value > near.high) ++count;
    }
    return count;
}

std::optional<std::string> note_on_far_input(const model& start, const layer_stack& stack, const dataset& data) {
    for (std::size_t input = 0; input < start.network.input_count(); ++input) {
        const std::optional<value_range> usual = usual_range(start, stack, input);
        if (!usual || usual->low == usual->high) continue;
        const std::size_t far_rows = count_far_rows(data, input, near_range(stack, input, *usual));
        if (static_cast<double>(far_rows) < telling_share * static_cast<double>(data.rows)) continue;
        return fmt::format(
            "in {}, column {} is far from the {:.4g} to {:.4g} that the model was made for, where its neurons may "
            "saturate and stop learning; check the column's units, or train without {}",
            counted(far_rows, "row"), in_quotes(column_name_of_value(data.input_columns, input)), usual->low,
            usual->high, option_text("init"));
    }
    return std::nullopt;
}

std::optional<std::string> note_on_erased_input(const layer_stack& stack, const dataset& data) {
    if (!stack.input_scaling) return std::nullopt;
    const std::vector<double>& gains = stack.input_scaling->gain;
    const std::vector<value_range> ranges = column_ranges(data.inputs, gains.size());
    for (std::size_t input = 0; input < gains.size(); ++input) {
        if (gains[input] != 0 || ranges[input].low == ranges[input].high) continue;
        return fmt::format(
            "column {} varies here, but the model's scaling takes it for a constant; to learn from it, train without "
            "{}",
            in_quotes(column_name_of_value(data.input_columns, input)), option_text("init"));
    }
    return std::nullopt;
}

}  // namespace

std::vector<std::string> notes_on_resuming(const model& start, const dataset& data, bool kept_weights) {
    const layer_stack stack = to_layer_stack(start.network);
    std::vector<std::string> notes;
    if (const auto note = note_on_erased_input(stack, data)) notes.push_back(*note);
    if (!kept_weights) return notes;
    if (const auto note = note_on_far_input(start, stack, data)) notes.push_back(*note);
    return notes;
}

}  // namespace netbake::generator
