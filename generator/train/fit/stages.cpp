#include "fit/stages.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include <fmt/format.h>

#include "model/rows.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

void scale_columns(const affine_op& map, std::vector<double>& values, const std::vector<column>& columns) {
    apply_scaling(map, values);
    const auto overflowed = std::ranges::find_if(values, [](double value) { return !std::isfinite(value); });
    if (overflowed == values.end()) return;
    const std::size_t value = static_cast<std::size_t>(overflowed - values.begin()) % map.gain.size();
    throw error(fmt::format("column {} cannot be scaled: its range is too wide or too narrow for a double",
                            in_quotes(column_name_of_value(columns, value))),
                "look for a stray extreme value, or give the column in other units");
}

void check_targets_are_labels(const row_set& rows, bool is_scaled) {
    const auto is_binary = [](double target) { return target == 0 || target == 1; };
    const double ones = std::accumulate(rows.targets.begin(), rows.targets.end(), 0.0);
    if (std::ranges::all_of(rows.targets, is_binary) && ones == static_cast<double>(rows.count)) return;
    if (is_scaled) {
        throw error("the model scales its outputs after softmax, so they are not probabilities and cannot be trained",
                    "save it as .json, delete its \"output_scaling\", and go on from that");
    }
    throw error("the model ends in softmax, so each row needs one label, or targets that are all 0 but for one 1");
}

void take_logarithms(const layer_stack& stack, row_set& rows) {
    take_input_logarithms(stack.logs, rows.inputs, stack.layers.front().inputs);
    take_target_logarithms(stack.logs, rows.targets, stack.layers.back().neurons);
}

/// A logarithm tells apart values that a float would round to zero, and its inverse may give those or overflow.
bool logarithms_need_doubles(const layer_stack& stack, const dataset& data) {
    const auto is_beyond_floats = [](double value) {
        return value < std::numeric_limits<float>::min() || !fits_in_float(value);
    };
    if (std::ranges::any_of(stack.logs.inputs, is_beyond_floats, &logged_input::floor)) return true;
    if (stack.logs.outputs.empty()) return false;
    const std::vector<value_range> ranges = column_ranges(data.targets, stack.layers.back().neurons);
    return std::ranges::any_of(stack.logs.outputs, [&](std::size_t position) {
        return is_beyond_floats(ranges[position].low) || is_beyond_floats(ranges[position].high);
    });
}

}  // namespace

split_sets gather(const dataset& data, const row_split& split, const dataset* validation) {
    split_sets sets{select_rows(data, split.training), {}, select_rows(data, split.test)};
    if (const dataset* const test = split.test_table) sets.test = {test->rows, test->inputs, test->targets};
    if (validation != nullptr) {
        sets.validation = {validation->rows, validation->inputs, validation->targets};
    } else {
        sets.validation = select_rows(data, split.validation);
    }
    return sets;
}

void choose_scaling(layer_stack& stack, scaling kind, const row_set& given) {
    std::optional<row_set> logged;
    if (!stack.logs.empty()) take_logarithms(stack, logged.emplace(given));
    const row_set& rows = logged ? *logged : given;
    stack.input_scaling = input_scaling_for(kind, rows.inputs, stack.layers.front().inputs);
    if (ends_in_softmax(stack.layers)) return;
    stack.output_scaling = output_scaling_for(kind, rows.targets, stack.layers.back().neurons);
}

split_sets to_network_units(split_sets sets, const layer_stack& stack, const dataset& data) {
    for (row_set* const rows : {&sets.training, &sets.validation, &sets.test}) {
        take_logarithms(stack, *rows);
        if (stack.input_scaling) scale_columns(*stack.input_scaling, rows->inputs, data.input_columns);
        if (stack.output_scaling) scale_columns(inverse(*stack.output_scaling), rows->targets, data.target_columns);
        if (ends_in_softmax(stack.layers)) check_targets_are_labels(*rows, stack.output_scaling.has_value());
    }
    return sets;
}

model trained_model(const model& start, const layer_stack& stack, const dataset& data) {
    model trained = start;
    trained.network = to_graph(stack);
    trained.input_ranges = column_ranges(data.inputs, trained.network.input_count());
    for (std::size_t i = 0; i < start.input_ranges.size(); ++i) {
        value_range& range = trained.input_ranges[i];
        range = {std::min(range.low, start.input_ranges[i].low), std::max(range.high, start.input_ranges[i].high)};
    }
    for (const auto [low, high] : trained.input_ranges) {
        if (!fits_in_float(low) || !fits_in_float(high)) trained.default_precision = precision::f64;
    }
    if (logarithms_need_doubles(stack, data)) trained.default_precision = precision::f64;
    return trained;
}

std::vector<split_errors> errors_on(const model& trained, const split_sets& sets) {
    std::vector<split_errors> errors{{"training", measure_errors(trained, sets.training.view())},
                                     {"validation", measure_errors(trained, sets.validation.view())},
                                     {"test", measure_errors(trained, sets.test.view())}};
    std::erase_if(errors, [](const split_errors& each) { return each.errors.rows == 0; });
    return errors;
}

std::string column_name_of_value(const std::vector<column>& columns, std::size_t value) {
    for (const column& each : columns) {
        if (value < each.width()) return each.name;
        value -= each.width();
    }
    return {};
}

}  // namespace netbake::generator
