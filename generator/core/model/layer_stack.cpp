#include "model/layer_stack.hpp"

#include <utility>

#include <fmt/format.h>

#include "model/names.hpp"
#include "support/error.hpp"

namespace netbake::generator {
namespace {

/// Where a dense layer reads a pick, it reads the pick's operand instead, with weights of 0 for the values left out.
/// That changes no result unless such a value is NaN or infinite.
graph with_picks_as_weights(graph network) {
    for (node& current : network.nodes) {
        auto* const layer = std::get_if<dense_op>(&current.op);
        if (layer == nullptr) continue;
        const node& operand = network.nodes[current.operands.front()];
        const auto* const pick = std::get_if<pick_op>(&operand.op);
        if (pick == nullptr) continue;

        const std::size_t inputs = network.nodes[operand.operands.front()].width;
        std::vector<double> weights(current.width * inputs);
        for (std::size_t n = 0; n < current.width; ++n) {
            for (std::size_t k = 0; k < operand.width; ++k)
                weights[n * inputs + pick->from[k]] += layer->weights[n * operand.width + k];
        }
        layer->weights = std::move(weights);
        current.operands = operand.operands;
    }
    drop_unread_nodes(network);
    return network;
}

}  // namespace

bool is_layer_stack(const graph& network) {
    const dense_op* before = nullptr;
    for (node_id id = 1; id < network.nodes.size(); ++id) {
        const node& current = network.nodes[id];
        if (current.operands != std::vector{id - 1}) return false;
        if (std::holds_alternative<affine_op>(current.op) && (id == 1 || id == network.output())) continue;
        if (before != nullptr && before->function == activation::softmax) return false;
        before = std::get_if<dense_op>(&current.op);
        if (before == nullptr || before->alpha) return false;
    }
    return before != nullptr;
}

layer_stack to_layer_stack(const graph& given) {
    const graph network = with_picks_as_weights(without_logarithms(given));
    if (!is_layer_stack(network)) {
        throw error("the model is not a plain chain of dense layers with the usual activations",
                    "it can be run and baked, but not trained");
    }
    layer_stack stack{.layers = dense_shapes(network), .logs = logarithms_of(given)};
    for (const node& current : network.nodes) {
        if (const auto* const dense = std::get_if<dense_op>(&current.op)) {
            stack.parameters.insert(stack.parameters.end(), dense->weights.begin(), dense->weights.end());
            stack.parameters.insert(stack.parameters.end(), dense->bias.begin(), dense->bias.end());
        } else if (const auto* const scaling = std::get_if<affine_op>(&current.op)) {
            (stack.parameters.empty() ? stack.input_scaling : stack.output_scaling) = *scaling;
        }
    }
    return stack;
}

graph to_graph(const layer_stack& stack) {
    graph network(stack.layers.front().inputs);
    if (stack.input_scaling) network.append(*stack.input_scaling, network.input_count());
    const double* weights = stack.parameters.data();
    for (const layer_shape& layer : stack.layers) {
        const double* const bias = weights + layer.weight_count();
        const double* const end = weights + layer.parameter_count();
        network.append(dense_op{{weights, bias}, {bias, end}, layer.function}, layer.neurons);
        weights = end;
    }
    if (stack.output_scaling) network.append(*stack.output_scaling, network.output_count());
    return with_logarithms(std::move(network), stack.logs);
}

std::string layer_sizes(std::span<const layer_shape> layers) {
    std::string sizes = std::to_string(layers.front().inputs);
    for (const layer_shape& layer : layers) sizes.append("-").append(std::to_string(layer.neurons));
    return sizes;
}

std::string typed_layers(std::span<const layer_shape> layers, std::string_view prefix) {
    std::string text = fmt::format("{}input<{}>", prefix, layers.front().inputs);
    for (const layer_shape& layer : layers) {
        text += fmt::format(", {0}dense<{1}, {0}{2}{3}>", prefix, layer.neurons, facts_of(layer.function).identifier,
                            layer.has_bias ? "" : fmt::format(", {}no_bias", prefix));
    }
    return text;
}

}  // namespace netbake::generator
