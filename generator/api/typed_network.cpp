#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <netbake/generator/typed_file.hpp>

#include "formats.hpp"
#include "model/layer_stack.hpp"
#include "support/error.hpp"

namespace netbake::generator {
namespace {

[[noreturn]] void cannot_fold(std::string_view side, std::string_view reason) {
    throw error(fmt::format("a typed network cannot hold the model's {} scaling, because {}", side, reason),
                "bake the model with `netbake generate`, or train it with --scale none");
}

/// Folding subtracts the offset after the multiplication, which costs the digits that the offset takes up.
void check_digits_survive(const affine_op& map, bool is_float) {
    constexpr double tolerated_error = 1e-4;  // on an input scaled to about -1...1
    const double epsilon = is_float ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    for (std::size_t i = 0; i < map.offset.size(); ++i) {
        if (std::abs(map.offset[i] * map.gain[i]) * epsilon <= tolerated_error) continue;
        cannot_fold("input", fmt::format("input {} varies too little around {} for the digits of a {}", i + 1,
                                         map.offset[i], is_float ? "float" : "double"));
    }
}

void fold_input_scaling(const affine_op& map, const layer_shape& layer, std::span<double> parameters) {
    for (std::size_t n = 0; n < layer.neurons; ++n) {
        double constant = 0;
        for (std::size_t i = 0; i < layer.inputs; ++i) {
            double& weight = parameters[n * layer.inputs + i];
            constant += weight * (map.shift[i] - map.offset[i] * map.gain[i]);
            weight *= map.gain[i];
        }
        if (constant == 0) continue;
        if (!layer.has_bias) cannot_fold("input", "the first layer has no bias");
        parameters[layer.weight_count() + n] += constant;
    }
}

void fold_output_scaling(const affine_op& map, const layer_shape& layer, std::span<double> parameters) {
    for (std::size_t n = 0; n < layer.neurons; ++n) {
        const double constant = map.shift[n] - map.offset[n] * map.gain[n];
        if (map.gain[n] == 1 && constant == 0) continue;
        if (layer.function != activation::purelin) cannot_fold("output", "the last layer is not purelin");
        if (!layer.has_bias && constant != 0) cannot_fold("output", "the last layer has no bias");
        for (double& weight : parameters.subspan(n * layer.inputs, layer.inputs)) weight *= map.gain[n];
        if (!layer.has_bias) continue;
        double& bias = parameters[layer.weight_count() + n];
        bias = bias * map.gain[n] + constant;
    }
}

void check_magnitudes(const layer_stack& stack, bool is_float) {
    const double largest = is_float ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
    std::span<const double> remaining = stack.parameters;
    for (std::size_t l = 0; l < stack.layers.size(); ++l) {
        for (const double value : remaining.first(stack.layers[l].parameter_count())) {
            if (std::abs(value) <= largest) continue;
            throw error(fmt::format("layer {} holds {}, which is too large for the network's type", l + 1, value));
        }
        remaining = remaining.subspan(stack.layers[l].parameter_count());
    }
}

std::vector<double> parameters_for(typed_file::network_type type, const model& source) {
    layer_stack stack = to_layer_stack(source.network);
    const std::string in_file = typed_layers(stack.layers);
    const std::string declared = typed_layers(type.layers);
    if (in_file != declared) throw error(fmt::format("the model is {}, but the network is {}", in_file, declared));

    const std::span<double> parameters = stack.parameters;
    if (stack.input_scaling) {
        check_digits_survive(*stack.input_scaling, type.is_float);
        fold_input_scaling(*stack.input_scaling, stack.layers.front(), parameters);
    }
    if (stack.output_scaling) {
        const layer_shape& last = stack.layers.back();
        fold_output_scaling(*stack.output_scaling, last, parameters.last(last.parameter_count()));
    }
    check_magnitudes(stack, type.is_float);
    return std::move(stack.parameters);
}

}  // namespace
}  // namespace netbake::generator

namespace netbake::typed_file {

void write_parameters(network_type type, std::vector<double> parameters, const std::filesystem::path& file,
                      const std::string& name) {
    using namespace generator;
    model source{to_graph({.layers = {type.layers.begin(), type.layers.end()}, .parameters = std::move(parameters)})};
    source.default_precision = type.is_float ? precision::f32 : precision::f64;
    save(source, file, {.name = name});
}

std::vector<double> read_parameters(network_type type, const std::filesystem::path& file) {
    using namespace generator;
    const model source = load_model(file);
    try {
        return parameters_for(type, source);
    } catch (const error& failure) {
        // Callers see only what(), so the hint goes there.
        const std::string_view joint = failure.hint().empty() ? "" : "; ";
        throw error(fmt::format("{}: {}{}{}", file.string(), failure.what(), joint, failure.hint()));
    }
}

}  // namespace netbake::typed_file
