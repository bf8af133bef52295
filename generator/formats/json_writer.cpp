#include <cmath>
#include <span>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "formats/json_model.hpp"
#include "formats/names.hpp"
#include "model/layer_stack.hpp"

namespace netbake::generator {
namespace {

using lines = std::vector<std::string>;

std::string string_literal(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string member(std::string_view key, std::string_view value) {
    return fmt::format("{}: {}", string_literal(key), value);
}

/// One item to a line, between brackets that sit `depth` levels in.
std::string block(std::string_view brackets, const lines& items, std::size_t depth) {
    const std::string outer = '\n' + std::string(2 * depth, ' ');
    const std::string inner = outer + "  ";
    return fmt::format("{}{}{}{}{}", brackets.front(), inner, fmt::join(items, ',' + inner), outer, brackets.back());
}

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

std::string format_scaling(const affine_op& map) {
    const auto list = [](std::string_view key, const auto& values) {
        return member(key, number_list(values, "the scaling"));
    };
    return block("{}", {list("offset", map.offset), list("gain", map.gain), list("shift", map.shift)}, 1);
}

std::string format_record(const std::vector<std::pair<std::string, std::string>>& record) {
    lines items;
    for (const auto& [name, value] : record) items.push_back(member(name, string_literal(value)));
    return block("{}", items, 1);
}

std::string format_layer(const layer_shape& layer, std::span<const double> parameters, std::string_view name) {
    lines rows;
    for (std::size_t n = 0; n < layer.neurons; ++n) {
        rows.push_back(number_list(parameters.subspan(n * layer.inputs, layer.inputs), name));
    }
    lines members{member("weights", block("[]", rows, 3))};
    if (layer.has_bias) members.push_back(member("bias", number_list(parameters.last(layer.neurons), name)));
    members.push_back(member("activation", string_literal(name_in(activation_names, layer.function))));
    return block("{}", members, 2);
}

std::string format_layers(const layer_stack& stack) {
    lines items;
    std::span<const double> remaining = stack.parameters;
    for (const layer_shape& layer : stack.layers) {
        const std::string name = fmt::format("layer {}", items.size() + 1);
        items.push_back(format_layer(layer, remaining.first(layer.parameter_count()), name));
        remaining = remaining.subspan(layer.parameter_count());
    }
    return block("[]", items, 1);
}

}  // namespace

std::string format_json_model(const model& source) {
    const layer_stack stack = to_layer_stack(source.network);
    lines members;
    const auto add = [&](std::string_view key, std::string_view value) { members.push_back(member(key, value)); };
    add("format", string_literal("netbake"));
    add("version", std::to_string(model_file_version));
    add("precision", string_literal(name_in(precision_names, source.default_precision)));
    if (!source.inputs.empty()) add("inputs", format_columns(source.inputs));
    if (!source.outputs.empty()) add("outputs", format_columns(source.outputs));
    if (!source.training.empty()) add("training", format_record(source.training));
    if (!source.input_ranges.empty()) add("input_ranges", format_ranges(source.input_ranges));
    if (stack.input_scaling) add("input_scaling", format_scaling(*stack.input_scaling));
    if (stack.output_scaling) add("output_scaling", format_scaling(*stack.output_scaling));
    add("layers", format_layers(stack));
    return block("{}", members, 0) + '\n';
}

}  // namespace netbake::generator
