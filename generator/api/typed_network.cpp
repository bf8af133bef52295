// The compiled part of `write` and `read`: between a typed network's plain lists and the generator's model.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <netbake/generator/typed_file.hpp>

#include "formats.hpp"
#include "model/layer_stack.hpp"
#include "support/error.hpp"

namespace netbake::typed_file {
namespace {

using generator::affine_op;
using generator::error;
using generator::layer_stack;
using generator::model;

/// A map for each of `width` columns. Without a scaling, each leaves its value as it is.
std::vector<affine_map> to_maps(const std::optional<affine_op>& scaling, std::size_t width) {
    std::vector<affine_map> maps(width);
    if (!scaling) return maps;
    for (std::size_t i = 0; i < width; ++i) maps[i] = {scaling->offset[i], scaling->gain[i], scaling->shift[i]};
    return maps;
}

/// The scaling that the maps make up, or none if they change nothing.
std::optional<affine_op> to_scaling(std::span<const affine_map> maps) {
    if (std::ranges::all_of(maps, [](const affine_map& map) { return map == affine_map{}; })) return std::nullopt;
    affine_op scaling;
    for (const affine_map& map : maps) {
        scaling.offset.push_back(map.offset);
        scaling.gain.push_back(map.gain);
        scaling.shift.push_back(map.shift);
    }
    return scaling;
}

[[noreturn]] void cannot_fold(std::string_view side, std::string_view reason) {
    throw error(fmt::format("a plain network cannot hold the model's {} scaling, because {}", side, reason),
                "read it as a scaled_network<...> of the same network");
}

/// Folding subtracts the offset after the multiplication, which costs the digits that the offset takes up.
void check_digits_survive(std::span<const affine_map> maps, bool is_float) {
    constexpr double tolerated_error = 1e-4;  // on an input scaled to about -1...1; the manual promises this figure
    const double epsilon = is_float ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    for (std::size_t i = 0; i < maps.size(); ++i) {
        const double rounding_error = std::abs(maps[i].offset * maps[i].gain) * epsilon;
        if (rounding_error <= tolerated_error) continue;
        cannot_fold("input", fmt::format("input {} varies too little around {} for the digits of a {}", i + 1,
                                         maps[i].offset, is_float ? "float" : "double"));
    }
}

/// Rewrites the first layer's parameters so that it takes the inputs before their scaling.
void fold_input_scaling(std::span<const affine_map> maps, const layer_shape& layer, std::span<double> parameters) {
    for (std::size_t n = 0; n < layer.neurons; ++n) {
        double added_bias = 0;
        for (std::size_t i = 0; i < layer.inputs; ++i) {
            double& weight = parameters[n * layer.inputs + i];
            added_bias += weight * maps[i](0);
            weight *= maps[i].gain;
        }
        if (added_bias == 0) continue;
        if (!layer.has_bias) cannot_fold("input", "the first layer has no bias");
        parameters[layer.weight_count() + n] += added_bias;
    }
}

/// Rewrites the last layer's parameters so that it gives the outputs after their scaling.
void fold_output_scaling(std::span<const affine_map> maps, const layer_shape& layer, std::span<double> parameters) {
    for (std::size_t n = 0; n < layer.neurons; ++n) {
        const affine_map& map = maps[n];
        const bool moves_zero = map(0) != 0;
        if (map.gain == 1 && !moves_zero) continue;
        if (layer.function != activation::purelin) cannot_fold("output", "the last layer is not purelin");
        if (!layer.has_bias && moves_zero) cannot_fold("output", "the last layer has no bias");
        for (double& weight : parameters.subspan(n * layer.inputs, layer.inputs)) weight *= map.gain;
        if (!layer.has_bias) continue;
        double& bias = parameters[layer.weight_count() + n];
        bias = map(bias);
    }
}

/// Moves both scalings into the parameters, for a network that has nothing else.
void fold_scalings(network_type type, network_value& value) {
    check_digits_survive(value.input_scaling, type.is_float);
    const std::span<double> parameters = value.parameters;
    const layer_shape& last = type.layers.back();
    fold_input_scaling(value.input_scaling, type.layers.front(), parameters);
    fold_output_scaling(value.output_scaling, last, parameters.last(last.parameter_count()));
    value = {.parameters = std::move(value.parameters)};
}

/// Refuses a number that the network's precision would turn into infinity.
void check_magnitudes(network_type type, const network_value& value) {
    const double largest = type.is_float ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
    const auto check = [largest](double number, std::string_view owner) {
        if (std::abs(number) <= largest) return;
        throw error(fmt::format("{} holds {}, which is too large for the network's type", owner, number));
    };
    const auto check_maps = [&](std::span<const affine_map> maps, std::string_view owner) {
        for (const affine_map& map : maps) {
            for (const double number : {map.offset, map.gain, map.shift}) check(number, owner);
        }
    };

    std::span<const double> remaining = value.parameters;
    for (std::size_t l = 0; l < type.layers.size(); ++l) {
        const std::size_t count = type.layers[l].parameter_count();
        const std::string owner = fmt::format("layer {}", l + 1);
        for (const double parameter : remaining.first(count)) check(parameter, owner);
        remaining = remaining.subspan(count);
    }
    check_maps(value.input_scaling, "the input scaling");
    check_maps(value.output_scaling, "the output scaling");
}

network_value value_of(const model& source, network_type type) {
    generator::refuse_logarithms(source, "a typed network");
    layer_stack stack = generator::to_layer_stack(source.network);
    const std::string in_file = generator::typed_layers(stack.layers);
    const std::string declared = generator::typed_layers(type.layers);
    if (in_file != declared) throw error(fmt::format("the model is {}, but the network is {}", in_file, declared));

    network_value value{.parameters = std::move(stack.parameters),
                        .input_scaling = to_maps(stack.input_scaling, type.layers.front().inputs),
                        .output_scaling = to_maps(stack.output_scaling, type.layers.back().neurons),
                        .input_ranges = source.input_ranges};
    if (!type.is_scaled) fold_scalings(type, value);
    check_magnitudes(type, value);
    return value;
}

}  // namespace

void write_network(network_type type, network_value value, const std::filesystem::path& file, const std::string& name) {
    const layer_stack stack{.layers = {type.layers.begin(), type.layers.end()},
                            .parameters = std::move(value.parameters),
                            .input_scaling = to_scaling(value.input_scaling),
                            .output_scaling = to_scaling(value.output_scaling)};
    model saved{generator::to_graph(stack)};
    saved.input_ranges = std::move(value.input_ranges);
    saved.default_precision = type.is_float ? generator::precision::f32 : generator::precision::f64;
    // A plain network cannot know whether its samples were scaled by hand, so its file must not promise any units.
    if (!type.is_scaled) {
        saved.training.emplace_back("scaling", "none, so any scaling of the samples is left to the caller");
    }
    generator::save(saved, file, {.name = name});
}

network_value read_network(network_type type, const std::filesystem::path& file) {
    const model source = generator::load_model(file);
    try {
        return value_of(source, type);
    } catch (const error& failure) {
        // Callers see only what(), so the hint goes there.
        const std::string_view joint = failure.hint().empty() ? "" : "; ";
        throw error(fmt::format("{}: {}{}{}", file.string(), failure.what(), joint, failure.hint()));
    }
}

}  // namespace netbake::typed_file
