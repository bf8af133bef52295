#include "model_file/json_writer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/layer_stack.hpp"
#include "model/names.hpp"
#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/json_text.hpp"

namespace netbake::generator {
namespace {

using json_text::block;
using json_text::lines;
using json_text::member;
using json_text::string_literal;

// How far in each kind of block is indented.
constexpr std::size_t file_depth = 0;
constexpr std::size_t key_depth = 1;      ///< the value of one of the file's keys
constexpr std::size_t item_depth = 2;     ///< a layer or a step
constexpr std::size_t weights_depth = 3;  ///< its rows of weights

void append(lines& all, const lines& more) { all.insert(all.end(), more.begin(), more.end()); }

template <class Items>
std::string one_line_list(const Items& items) {
    return fmt::format("[{}]", fmt::join(items, ", "));
}

// Numbers. In each call, `owner` is what an error says holds them: "layer 2".

/// The shortest digits that read back exactly.
std::string format_number(double number, std::string_view owner) {
    if (!std::isfinite(number)) throw error(fmt::format("{} holds {}, which is not a finite number", owner, number));
    const bool is_negative_zero = number == 0 && std::signbit(number);
    if (is_negative_zero) return "-0.0";  // a bare -0 would be read as an integer, and lose its sign
    return fmt::to_string(number);
}

std::string format_numbers(std::span<const double> numbers, std::string_view owner) {
    lines items;
    for (const double number : numbers) items.push_back(format_number(number, owner));
    return one_line_list(items);
}

// What layers and steps share

lines scaling_members(const affine_op& map, std::string_view owner) {
    return {member("offset", format_numbers(map.offset, owner)), member("gain", format_numbers(map.gain, owner)),
            member("shift", format_numbers(map.shift, owner))};
}

lines activation_members(activation kind, std::optional<double> alpha, std::string_view owner) {
    lines members{member("activation", string_literal(name_in(activation_names, kind)))};
    if (alpha) members.push_back(member("alpha", format_number(*alpha, owner)));
    return members;
}

lines dense_members(const dense_op& dense, std::size_t neurons, std::string_view owner) {
    const std::size_t inputs = dense.weights.size() / neurons;
    lines rows;
    for (std::size_t n = 0; n < neurons; ++n)
        rows.push_back(format_numbers(std::span(dense.weights).subspan(n * inputs, inputs), owner));

    lines members{member("weights", block("[]", rows, weights_depth))};
    if (!dense.bias.empty()) members.push_back(member("bias", format_numbers(dense.bias, owner)));
    append(members, activation_members(dense.function, dense.alpha, owner));
    return members;
}

// The network

/// For a network that is a layer stack.
lines layer_stack_members(const graph& network) {
    lines members;
    lines layers;
    for (const node& each : network.nodes) {
        if (const auto* const map = std::get_if<affine_op>(&each.op)) {
            const std::string_view key = layers.empty() ? "input_scaling" : "output_scaling";
            members.push_back(member(key, block("{}", scaling_members(*map, "the scaling"), key_depth)));
        } else if (const auto* const dense = std::get_if<dense_op>(&each.op)) {
            const std::string owner = fmt::format("layer {}", layers.size() + 1);
            layers.push_back(block("{}", dense_members(*dense, each.width, owner), item_depth));
        }
    }
    members.push_back(member("layers", block("[]", layers, key_depth)));
    return members;
}

struct step_description {
    std::string_view kind;
    lines own_members{};  ///< all but "step" and "of"
};

/// Describes the operation of one node.
struct step_describer {
    std::size_t width;
    std::string owner;

    /// The input is no step, and is never described.
    step_description operator()(const input_op& /*op*/) const { return {}; }

    step_description operator()(const dense_op& op) const { return {"dense", dense_members(op, width, owner)}; }
    step_description operator()(const affine_op& op) const { return {"scaling", scaling_members(op, owner)}; }
    step_description operator()(const pairwise_op& op) const { return {name_in(pairing_names, op.kind)}; }
    step_description operator()(const join_op& /*op*/) const { return {"join"}; }

    step_description operator()(const activation_op& op) const {
        return {"activation", activation_members(op.function, op.alpha, owner)};
    }

    /// A bound that holds nothing back is left out.
    step_description operator()(const function_op& op) const {
        lines bounds;
        if (op.low != -HUGE_VAL) bounds.push_back(member("low", format_number(op.low, owner)));
        if (op.high != HUGE_VAL) bounds.push_back(member("high", format_number(op.high, owner)));
        return {name_in(function_names, op.kind), bounds};
    }

    step_description operator()(const norm_op& op) const {
        return {op.centres ? "layer_norm" : "rms_norm", {member("epsilon", format_number(op.epsilon, owner))}};
    }

    step_description operator()(const pick_op& op) const {
        return {"pick", {member("positions", one_line_list(op.from))}};
    }

    step_description operator()(const constant_op& op) const {
        return {"constant", {member("values", format_numbers(op.values, owner))}};
    }
};

/// A step's number in the file is its node's id.
std::string format_step(const node& step, node_id id) {
    const step_description description = std::visit(step_describer{step.width, fmt::format("step {}", id)}, step.op);
    lines members{member("step", string_literal(description.kind))};
    if (!step.operands.empty()) members.push_back(member("of", one_line_list(step.operands)));
    append(members, description.own_members);
    return block("{}", members, item_depth);
}

lines graph_members(const graph& network) {
    lines steps;
    for (node_id id = 1; id < network.nodes.size(); ++id) steps.push_back(format_step(network.nodes[id], id));

    // A file needs a step, so a network that only hands its input back gets one that does nothing.
    if (steps.empty())
        steps.push_back(format_step({activation_op{activation::purelin}, {0}, network.input_count()}, 1));
    return {member("input_count", fmt::to_string(network.input_count())),
            member("steps", block("[]", steps, key_depth))};
}

// What is known about the network

std::string format_column(const column& source) {
    const std::string name = member("name", string_literal(source.name));
    if (source.categories.empty()) return fmt::format("{{{}}}", name);

    lines categories;
    for (const std::string& category : source.categories) categories.push_back(string_literal(category));
    return fmt::format("{{{}, {}}}", name, member("categories", one_line_list(categories)));
}

std::string format_columns(const std::vector<column>& columns) {
    lines items;
    for (const column& each : columns) items.push_back(format_column(each));
    return block("[]", items, key_depth);
}

bool has_optional_names(const model& source) { return source.input_names_are_optional && !source.inputs.empty(); }

lines column_members(const model& source) {
    lines members;
    if (!source.inputs.empty()) members.push_back(member("inputs", format_columns(source.inputs)));
    if (has_optional_names(source)) members.push_back(member("input_names_are_optional", "true"));
    if (!source.outputs.empty()) members.push_back(member("outputs", format_columns(source.outputs)));
    return members;
}

lines range_members(const model& source) {
    if (source.input_ranges.empty()) return {};
    lines ranges;
    for (const auto& [low, high] : source.input_ranges)
        ranges.push_back(format_numbers(std::array{low, high}, "an input's range"));
    return {member("input_ranges", one_line_list(ranges))};
}

lines training_members(const model& source) {
    if (source.training.empty()) return {};
    lines entries;
    for (const auto& [name, value] : source.training) entries.push_back(member(name, string_literal(value)));
    return {member("training", block("{}", entries, key_depth))};
}

// The version

/// The activations, functions and pairings that version 1 has. This list never changes, so any that is added to netbake
/// later raises the version of the files that use it.
constexpr auto names_in_version_1 = std::to_array<std::string_view>(
    {"purelin",    "tansig",   "logsig",  "bipolar",     "relu",      "leaky_relu", "elu", "silu",
     "gelu",       "softplus", "softmax", "clip",        "gelu_tanh", "exp",        "log", "sqrt",
     "reciprocal", "erf",      "abs",     "log_softmax", "add",       "multiply"});

/// The name of the activation, function or pairing that the node applies, if it applies one.
std::optional<std::string_view> name_applied_by(const node& step) {
    if (const auto* const op = std::get_if<dense_op>(&step.op)) return name_in(activation_names, op->function);
    if (const auto* const op = std::get_if<activation_op>(&step.op)) return name_in(activation_names, op->function);
    if (const auto* const op = std::get_if<function_op>(&step.op)) return name_in(function_names, op->kind);
    if (const auto* const op = std::get_if<pairwise_op>(&step.op)) return name_in(pairing_names, op->kind);
    return std::nullopt;
}

bool is_in_version_1(const node& step) {
    const std::optional<std::string_view> name = name_applied_by(step);
    return !name || std::ranges::count(names_in_version_1, *name) > 0;
}

/// The earliest version that can hold the model, so that as many releases as possible can read the file.
int version_for(const model& source) {
    const bool fits_version_1 =
        std::ranges::all_of(source.network.nodes, is_in_version_1) && !has_optional_names(source);
    return fits_version_1 ? 1 : model_file_version;
}

}  // namespace

std::string format_json_model(const model& source) {
    lines members{member("format", string_literal("netbake")), member("version", fmt::to_string(version_for(source))),
                  member("precision", string_literal(name_in(precision_names, source.default_precision)))};
    append(members, column_members(source));
    append(members, training_members(source));
    append(members, range_members(source));
    append(members,
           is_layer_stack(source.network) ? layer_stack_members(source.network) : graph_members(source.network));
    return block("{}", members, file_depth) + '\n';
}

std::string format_json_columns(const model& source) {
    lines members = column_members(source);
    append(members, range_members(source));
    return block("{}", members, file_depth);
}

}  // namespace netbake::generator
