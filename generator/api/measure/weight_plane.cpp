#include "measure/weight_plane.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>
#include <string_view>
#include <utility>
#include <variant>

#include <fmt/format.h>

#include "fit/decades.hpp"
#include "fit/errors.hpp"
#include "fit/scaling.hpp"
#include "measure/workload.hpp"
#include "model/layer_stack.hpp"
#include "model/rows.hpp"
#include "support/error.hpp"
#include "support/memory.hpp"
#include "support/numbers.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// The texts of the layer, the neuron and, unless it is a bias, the input.
std::vector<std::string> numbers_in_name(const std::string& name) {
    std::istringstream rest(name.empty() ? "" : name.substr(1) + '.');
    std::vector<std::string> numbers;
    for (std::string number; std::getline(rest, number, '.');) numbers.push_back(number);

    const bool names_weight = name.starts_with('w') && numbers.size() == 3;
    const bool names_bias = name.starts_with('b') && numbers.size() == 2;
    if (names_weight || names_bias) return numbers;
    throw error(fmt::format("{} has {}, which names no weight", option_text("weights"), in_quotes(name)),
                "w1.2.3 is the weight in layer 1 to neuron 2 from input 3, and b1.2 is that neuron's bias");
}

std::vector<node_id> dense_nodes_of(const graph& network) {
    std::vector<node_id> layers;
    for (node_id id = 0; id < network.nodes.size(); ++id) {
        if (std::holds_alternative<dense_op>(network.nodes[id].op)) layers.push_back(id);
    }
    return layers;
}

activation function_that_reaches(value_range targets) {
    if (targets.low < -1 || targets.high > 1) return activation::purelin;
    return targets.low < 0 ? activation::tansig : activation::logsig;
}

double length_or_one(value_range range) { return range.high > range.low ? range.high - range.low : 1; }

}  // namespace

free_weight find_weight(const graph& network, const std::string& name) {
    const std::vector<std::string> numbers = numbers_in_name(name);
    const auto index_from = [&](const std::string& number, std::string_view what, std::size_t count) {
        return parse_count(number, fmt::format("the {} of {}", what, name), 1, count) - 1;
    };
    const std::vector<node_id> nodes = dense_nodes_of(network);
    const std::vector<layer_shape> shapes = dense_shapes(network);
    const std::size_t layer = index_from(numbers[0], "layer", shapes.size());
    const layer_shape shape = shapes[layer];

    const bool is_bias = name.starts_with('b');
    if (is_bias && !shape.has_bias) {
        throw error(fmt::format("there is no {}: layer {} has no biases", name, layer + 1),
                    "name two weights with " + option_text("weights"));
    }
    const std::size_t neuron = index_from(numbers[1], "neuron", shape.neurons);
    const std::size_t index = is_bias ? neuron : neuron * shape.inputs + index_from(numbers[2], "input", shape.inputs);
    const std::size_t index_in_layer = is_bias ? shape.weight_count() + index : index;
    const std::size_t parameter = count_parameters(std::span(shapes).first(layer)) + index_in_layer;

    // The range reaches 0, and is wide enough to bend a sigmoid whose inputs are scaled to -1...1.
    const auto& dense = std::get<dense_op>(network.nodes[nodes[layer]].op);
    const double value = is_bias ? dense.bias[index] : dense.weights[index];
    const double reach = std::max(2.0, std::abs(value));
    return {name, nodes[layer], is_bias, index, parameter, {value - reach, value + reach}};
}

lone_neuron neuron_for(const dataset& data, std::optional<activation> function) {
    const value_range inputs = column_ranges(data.inputs, 1).front();
    const value_range targets = column_ranges(data.targets, 1).front();
    const activation chosen = function.value_or(function_that_reaches(targets));
    graph network(1);
    network.append(dense_op{{0}, {0}, chosen}, 1);

    // The net input is to sweep a sigmoid's whole bend, from -4 to 4, or else the range of the targets.
    const bool is_sigmoid =
        chosen == activation::logsig || chosen == activation::tansig || chosen == activation::bipolar;
    const double sweep = is_sigmoid ? 8 : length_or_one(targets);
    const double centre = is_sigmoid ? 0 : (targets.low + targets.high) / 2;

    // The largest weight does that twice over, and the bias has room to centre even that weight's net input.
    const double weight_reach = 2 * sweep / length_or_one(inputs);
    const double bias_reach = 0.75 * sweep + weight_reach * std::abs(inputs.low + inputs.high) / 2;
    const node_id layer = network.output();
    return {.network = {std::move(network)},
            .function = chosen,
            .weight = {"weight", layer, false, 0, 0, {-weight_reach, weight_reach}},
            .bias = {"bias", layer, true, 0, 1, {centre - bias_reach, centre + bias_reach}}};
}

weight_plane::weight_plane(model known, const dataset& data, free_weight x, free_weight y, std::size_t evaluations)
    : model_(std::move(known)), data_(data), x_(std::move(x)), y_(std::move(y)), origin_{value_of(x_), value_of(y_)} {
    constexpr std::size_t fewest_rows = 32;  // fewer would hardly show the surface's shape
    const std::size_t affordable_rows = 2 * work_budget / work_per_row(model_.network) / evaluations;
    sample_ = sample_of_rows(model_.network, all_rows(data_), std::max(affordable_rows, fewest_rows));
    if (!model_.is_classifier()) logged_targets_.outputs = logarithmic_outputs(model_.network);
    check_logged_targets(logged_targets_, data_, nullptr);
}

std::string weight_plane::measure() const {
    if (model_.is_classifier()) return "cross-entropy";
    return logged_targets_.empty() ? "sum of squared errors" : "sum of squared errors in logarithms";
}

std::string weight_plane::describe_rows() const {
    if (sample_.count == data_.rows) return "on " + counted(data_.rows, "row");
    return fmt::format("estimated from {} of {} rows", sample_.count, data_.rows);
}

double& weight_plane::value_of(const free_weight& weight) {
    auto& dense = std::get<dense_op>(model_.network.nodes[weight.layer].op);
    std::vector<double>& array = weight.is_bias ? dense.bias : dense.weights;
    return array[weight.index_in_array];
}

void weight_plane::move_to(point weights) {
    value_of(x_) = weights.x;
    value_of(y_) = weights.y;
}

model_errors weight_plane::errors_of_logarithms() const {
    std::vector<double> outputs = evaluate(model_.network, sample_.inputs);
    std::vector<double> targets = sample_.targets;
    take_target_logarithms(logged_targets_, outputs, model_.network.output_count());
    take_target_logarithms(logged_targets_, targets, model_.network.output_count());
    return measure_errors(model_, outputs, {sample_.inputs.data(), targets.data(), sample_.count});
}

double weight_plane::error_at(point weights) {
    move_to(weights);
    const model_errors errors =
        logged_targets_.empty() ? measure_errors(model_, sample_.view()) : errors_of_logarithms();
    if (errors.classes) return errors.classes->cross_entropy;
    double sum = 0;
    for (const output_errors& each : errors.outputs) sum += each.rmse * each.rmse * static_cast<double>(data_.rows);
    return sum;
}

/// By central differences, whose error is least for a nudge near the cube root of a double's precision.
point weight_plane::slope_at(point at, point extent) {
    const point nudge{extent.x * 1e-6, extent.y * 1e-6};
    const double rise_along_x = error_at({at.x + nudge.x, at.y}) - error_at({at.x - nudge.x, at.y});
    const double rise_along_y = error_at({at.x, at.y + nudge.y}) - error_at({at.x, at.y - nudge.y});
    return {rise_along_x / (2 * nudge.x), rise_along_y / (2 * nudge.y)};
}

std::vector<point> weight_plane::descend(point start, std::size_t most_steps, point extent) {
    // A step's length is a share of the extent. The longest still draws a smooth curve, and the shortest cannot be
    // seen.
    constexpr double longest = 0.02;
    constexpr double shortest = 1e-7;

    std::vector<point> path{start};
    double error_here = error_at(start);
    double length = longest;
    while (path.size() <= most_steps && length > shortest) {
        const point here = path.back();
        const point slope = slope_at(here, extent);
        const double rate = length / std::hypot(slope.x / extent.x, slope.y / extent.y);
        if (!std::isfinite(rate)) break;

        const point there{here.x - rate * slope.x, here.y - rate * slope.y};
        const double error_there = error_at(there);
        if (error_there < error_here) {
            path.push_back(there);
            error_here = error_there;
            length = std::min(1.5 * length, longest);
        } else {
            length /= 2;
        }
    }
    return path;
}

training_path weight_plane::train(point start, const training_choices& choices) {
    move_to(start);
    layer_stack stack = to_layer_stack(model_.network);
    row_set scaled{data_.rows, data_.inputs, data_.targets};
    take_input_logarithms(stack.logs, scaled.inputs, stack.layers.front().inputs);
    take_target_logarithms(stack.logs, scaled.targets, stack.layers.back().neurons);
    if (stack.input_scaling) apply_scaling(*stack.input_scaling, scaled.inputs);
    if (stack.output_scaling) apply_scaling(inverse(*stack.output_scaling), scaled.targets);
    const trainer_settings settings = plan_training(stack.layers, scaled.count, choices, usable_memory()).settings;

    training_path path;
    const auto record = [&](const epoch_report&, std::span<const double> parameters) {
        path.points.push_back({parameters[x_.parameter], parameters[y_.parameter]});
        return true;
    };
    const training_job job{stack.layers, settings.trainer, settings.rules, scaled.view()};
    path.has_diverged = train_parameters(job, stack.parameters, record).stopped_by == stop_reason::diverged;
    return path;
}

}  // namespace netbake::generator
