#include "passes/simplify.hpp"

#include <algorithm>
#include <cmath>

namespace netbake::generator {
namespace {

/// Folding an offset of this many half-ranges into a bias costs two bits of the input, and no more.
constexpr double harmless_offset = 3;

/// A node together with its one operand, which nothing else reads.
struct link {
    node& first;
    node& second;
    std::size_t inputs;  ///< of `first`

    /// Leaves `second` to do the work of both.
    void bypass_first() const { second.operands = first.operands; }
};

bool is_linear(const dense_op& layer) { return layer.function == activation::purelin; }

void add_to_bias(dense_op& layer, std::size_t neurons, std::size_t n, double amount) {
    layer.bias.resize(neurons);
    layer.bias[n] += amount;
}

/// Folds gain and shift into the next layer. An offset that is large beside the input's spread is left to be
/// subtracted first, rounded so that it is exact in float too.
bool fold_scaling_forward(link pair) {
    auto* const scaling = std::get_if<affine_op>(&pair.first.op);
    auto* const layer = std::get_if<dense_op>(&pair.second.op);
    if (scaling == nullptr || layer == nullptr || scaling->only_subtracts()) return false;

    const std::size_t inputs = pair.first.width, neurons = pair.second.width;
    affine_op centring{std::vector(inputs, 0.0), std::vector(inputs, 1.0), std::vector(inputs, 0.0)};
    bool centres = false;
    for (std::size_t i = 0; i < inputs; ++i) {
        const double gain = scaling->gain[i], middle = scaling->offset[i] - scaling->shift[i] / gain;
        if (gain != 0 && std::abs(middle * gain) > harmless_offset) {
            centring.offset[i] = fits_in_float(middle) ? static_cast<float>(middle) : middle;
            centres = true;
        }
        const double rest = (centring.offset[i] - scaling->offset[i]) * gain + scaling->shift[i];
        for (std::size_t n = 0; n < neurons; ++n) {
            add_to_bias(*layer, neurons, n, layer->weights[n * inputs + i] * rest);
            layer->weights[n * inputs + i] *= gain;
        }
    }
    *scaling = std::move(centring);
    if (!centres) pair.bypass_first();
    return true;
}

bool fold_scaling_backward(link pair) {
    auto* const layer = std::get_if<dense_op>(&pair.first.op);
    const auto* const scaling = std::get_if<affine_op>(&pair.second.op);
    if (layer == nullptr || scaling == nullptr || !is_linear(*layer)) return false;

    layer->bias.resize(pair.first.width);
    for (std::size_t n = 0; n < pair.first.width; ++n) {
        for (std::size_t i = 0; i < pair.inputs; ++i) layer->weights[n * pair.inputs + i] *= scaling->gain[n];
        layer->bias[n] = (layer->bias[n] - scaling->offset[n]) * scaling->gain[n] + scaling->shift[n];
    }
    pair.second.op = std::move(*layer);
    pair.bypass_first();
    return true;
}

/// A linear layer joins the next, unless it is a bottleneck that saves work.
bool merge_linear_layer(link pair) {
    const auto* const first = std::get_if<dense_op>(&pair.first.op);
    auto* const second = std::get_if<dense_op>(&pair.second.op);
    const std::size_t inputs = pair.inputs, middle = pair.first.width, neurons = pair.second.width;
    if (first == nullptr || second == nullptr || !is_linear(*first)) return false;
    if (inputs * neurons > middle * (inputs + neurons)) return false;

    std::vector<double> merged(neurons * inputs);
    for (std::size_t n = 0; n < neurons; ++n) {
        for (std::size_t m = 0; m < middle; ++m) {
            const double weight = second->weights[n * middle + m];
            for (std::size_t i = 0; i < inputs; ++i) merged[n * inputs + i] += weight * first->weights[m * inputs + i];
            if (!first->bias.empty()) add_to_bias(*second, neurons, n, weight * first->bias[m]);
        }
    }
    second->weights = std::move(merged);
    pair.bypass_first();
    return true;
}

/// Keeps the chosen ones of each `count` blocks of `block` values.
void keep_blocks(std::vector<double>& values, const std::vector<bool>& kept, std::size_t block) {
    std::vector<double> remaining;
    for (std::size_t k = 0; k < values.size(); ++k) {
        if (kept[k / block % kept.size()]) remaining.push_back(values[k]);
    }
    values = std::move(remaining);
}

/// One neuron always stays, so that a NaN among the inputs still reaches the outputs.
bool drop_idle_neurons(link pair) {
    auto* const first = std::get_if<dense_op>(&pair.first.op);
    auto* const second = std::get_if<dense_op>(&pair.second.op);
    if (first == nullptr || second == nullptr || first->function == activation::softmax) return false;

    const std::size_t inputs = pair.inputs, middle = pair.first.width, neurons = pair.second.width;
    std::vector<bool> kept(middle);
    for (std::size_t m = 0; m < middle; ++m) {
        bool is_read = false;
        for (std::size_t n = 0; n < neurons && !is_read; ++n) is_read = second->weights[n * middle + m] != 0;
        kept[m] = is_read && std::ranges::any_of(std::span(first->weights).subspan(m * inputs, inputs),
                                                 [](double w) { return w != 0; });
    }
    if (std::ranges::count(kept, true) == 0) kept[0] = true;
    const auto remaining = static_cast<std::size_t>(std::ranges::count(kept, true));
    if (remaining == middle) return false;

    graph alone(inputs);
    alone.append(*first, middle);
    const std::vector<double> constants = evaluate(alone, std::vector(inputs, 0.0));
    for (std::size_t k = 0; k < neurons * middle; ++k) {
        if (!kept[k % middle]) add_to_bias(*second, neurons, k / middle, second->weights[k] * constants[k % middle]);
    }
    keep_blocks(first->weights, kept, inputs);
    keep_blocks(first->bias, kept, 1);
    keep_blocks(second->weights, kept, 1);
    pair.first.width = remaining;
    return true;
}

/// Applies the first rule that fits anywhere.
bool rewrite_once(graph& network) {
    const std::vector<std::size_t> readers = count_readers(network);
    for (const auto rule : {fold_scaling_backward, fold_scaling_forward, drop_idle_neurons, merge_linear_layer}) {
        for (node& second : network.nodes) {
            if (second.operands.size() != 1 || readers[second.operands[0]] != 1) continue;
            node& first = network.nodes[second.operands[0]];
            if (first.operands.size() == 1 && rule({first, second, network.nodes[first.operands[0]].width}))
                return true;
        }
    }
    return false;
}

}  // namespace

graph simplify(graph network) {
    while (rewrite_once(network)) drop_unread_nodes(network);
    return network;
}

}  // namespace netbake::generator
