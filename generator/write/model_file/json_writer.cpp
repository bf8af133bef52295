#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/layer_stack.hpp"
#include "model/names.hpp"
#include "model_file/json_writer.hpp"
#include "support/json_text.hpp"

namespace netbake::generator {
namespace {

using namespace json_text;

/// The shortest digits that read back exactly. A bare -0 would be read as an integer and lose its sign.
std::string number_list(std::span<const double> numbers, std::string_view owner) {
    lines items;
    for (const double number : numbers) {
        if (!std::isfinite(number))
            throw error(fmt::format("{} holds {}, which is not a finite number", owner, number));
        items.push_back(number == 0 && std::signbit(number) ? "-0.0" : fmt::to_string(number));
    }
    return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string format_columns(const std::vector<column>& columns) {
    lines items;
    for (const column& each : columns) {
        lines names;
        for (const std::string& category : each.categories) names.push_back(string_literal(category));
        const std::string categories =
            names.empty() ? "" : fmt::format(", \"categories\": [{}]", fmt::join(names, ", "));
        items.push_back(fmt::format("{{\"name\": {}{}}}", string_literal(each.name), categories));
    }
    return block("[]", items, 1);
}

std::string format_ranges(const std::vector<value_range>& ranges) {
    lines items;
    for (const auto& [low, high] : ranges) items.push_back(number_list(std::array{low, high}, "an input's range"));
    return fmt::format("[{}]", fmt::join(items, ", "));
}

lines scaling_members(const affine_op& map) {
    const auto list = [](std::string_view key, const auto& values) {
        return member(key, number_list(values, "the scaling"));
    };
    return {list("offset", map.offset), list("gain", map.gain), list("shift", map.shift)};
}

std::string format_record(const std::vector<std::pair<std::string, std::string>>& record) {
    lines items;
    for (const auto& [name, value] : record) items.push_back(member(name, string_literal(value)));
    return block("{}", items, 1);
}

lines activation_members(activation function, std::optional<double> alpha) {
    lines members{member("activation", string_literal(name_in(activation_names, function)))};
    if (alpha) members.push_back(member("alpha", fmt::to_string(*alpha)));
    return members;
}

lines dense_members(const dense_op& op, std::size_t neurons, std::string_view name) {
    const std::size_t inputs = op.weights.size() / neurons;
    lines rows;
    for (std::size_t n = 0; n < neurons; ++n)
        rows.push_back(number_list(std::span(op.weights).subspan(n * inputs, inputs), name));
    lines members{member("weights", block("[]", rows, 3))};
    if (!op.bias.empty()) members.push_back(member("bias", number_list(op.bias, name)));
    std::ranges::move(activation_members(op.function, op.alpha), std::back_inserter(members));
    return members;
}

void add_stack(lines& members, const graph& network) {
    lines layers;
    for (node_id id = 1; id < network.nodes.size(); ++id) {
        const node& each = network.nodes[id];
        if (const auto* const map = std::get_if<affine_op>(&each.op)) {
            members.push_back(
                member(id == 1 ? "input_scaling" : "output_scaling", block("{}", scaling_members(*map), 1)));
        } else {
            const std::string name = fmt::format("layer {}", layers.size() + 1);
            layers.push_back(block("{}", dense_members(std::get<dense_op>(each.op), each.width, name), 2));
        }
    }
    members.push_back(member("layers", block("[]", layers, 1)));
}

/// Gives each step's kind, and its members.
struct step_describer {
    using description = std::pair<std::string_view, lines>;

    std::size_t width;
    std::string name;

    description operator()(const input_op&) const { return {}; }
    description operator()(const dense_op& op) const { return {"dense", dense_members(op, width, name)}; }
    description operator()(const affine_op& op) const { return {"scaling", scaling_members(op)}; }
    description operator()(const activation_op& op) const {
        return {"activation", activation_members(op.function, op.alpha)};
    }
    description operator()(const pairwise_op& op) const { return {name_in(pairing_names, op.kind), {}}; }
    description operator()(const join_op&) const { return {"join", {}}; }
    description operator()(const norm_op& op) const {
        return {op.centres ? "layer_norm" : "rms_norm", {member("epsilon", fmt::to_string(op.epsilon))}};
    }
    description operator()(const pick_op& op) const {
        return {"pick", {member("positions", fmt::format("[{}]", fmt::join(op.from, ", ")))}};
    }
    description operator()(const constant_op& op) const {
        return {"constant", {member("values", number_list(op.values, name))}};
    }
    description operator()(const function_op& op) const {
        lines bounds;
        if (std::isfinite(op.low)) bounds.push_back(member("low", fmt::to_string(op.low)));
        if (std::isfinite(op.high)) bounds.push_back(member("high", fmt::to_string(op.high)));
        return {name_in(function_names, op.kind), bounds};
    }
};

void add_steps(lines& members, graph network) {
    if (network.output() == 0) network.append(activation_op{}, network.input_count());
    lines steps;
    for (const node& each : std::span(network.nodes).subspan(1)) {
        auto [kind, own] = std::visit(step_describer{each.width, fmt::format("step {}", steps.size() + 1)}, each.op);
        if (!each.operands.empty())
            own.insert(own.begin(), member("of", fmt::format("[{}]", fmt::join(each.operands, ", "))));
        own.insert(own.begin(), member("step", string_literal(kind)));
        steps.push_back(block("{}", own, 2));
    }
    members.insert(members.end(), {member("input_count", fmt::to_string(network.input_count())),
                                   member("steps", block("[]", steps, 1))});
}

/// The activations, functions and pairings that version 1 has. The list never changes.
constexpr auto names_in_version_1 = std::to_array<std::string_view>(
    {"purelin",    "tansig",   "logsig",  "bipolar",     "relu",      "leaky_relu", "elu", "silu",
     "gelu",       "softplus", "softmax", "clip",        "gelu_tanh", "exp",        "log", "sqrt",
     "reciprocal", "erf",      "abs",     "log_softmax", "add",       "multiply"});

bool is_in_version_1(const node& step) {
    const auto is_listed = [](std::string_view name) { return std::ranges::count(names_in_version_1, name) > 0; };
    if (const auto* const op = std::get_if<dense_op>(&step.op))
        return is_listed(name_in(activation_names, op->function));
    if (const auto* const op = std::get_if<activation_op>(&step.op))
        return is_listed(name_in(activation_names, op->function));
    if (const auto* const op = std::get_if<function_op>(&step.op)) return is_listed(name_in(function_names, op->kind));
    if (const auto* const op = std::get_if<pairwise_op>(&step.op)) return is_listed(name_in(pairing_names, op->kind));
    return true;
}

/// The earliest version that can hold the network, so that as many releases as possible can read the file.
int version_for(const graph& network) {
    return std::ranges::all_of(network.nodes, is_in_version_1) ? 1 : model_file_version;
}

}  // namespace

std::string format_json_columns(const model& source) {
    lines members;
    if (!source.inputs.empty()) members.push_back(member("inputs", format_columns(source.inputs)));
    if (!source.outputs.empty()) members.push_back(member("outputs", format_columns(source.outputs)));
    if (!source.input_ranges.empty()) members.push_back(member("input_ranges", format_ranges(source.input_ranges)));
    return block("{}", members, 0);
}

std::string format_json_model(const model& source) {
    lines members;
    const auto add = [&](std::string_view key, std::string_view value) { members.push_back(member(key, value)); };
    add("format", string_literal("netbake"));
    add("version", std::to_string(version_for(source.network)));
    add("precision", string_literal(name_in(precision_names, source.default_precision)));
    if (!source.inputs.empty()) add("inputs", format_columns(source.inputs));
    if (!source.outputs.empty()) add("outputs", format_columns(source.outputs));
    if (!source.training.empty()) add("training", format_record(source.training));
    if (!source.input_ranges.empty()) add("input_ranges", format_ranges(source.input_ranges));
    is_layer_stack(source.network) ? add_stack(members, source.network) : add_steps(members, source.network);
    return block("{}", members, 0) + '\n';
}

}  // namespace netbake::generator
