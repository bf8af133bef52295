#include "passes/simplify.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace netbake::generator {
namespace {

/// Folding an offset of this many half-ranges into a bias costs two bits of the input, and no more.
constexpr double harmless_offset = 3;

/// A node together with its one operand, which nothing else reads.
struct link {
    node& first;
    node& second;
    std::size_t inputs;  ///< of `first`
    bool is_last;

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

/// Keeps the blocks of `block` values that `kept` marks. Its marks repeat along the values.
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

bool fuse_activation(link pair) {
    auto* const layer = std::get_if<dense_op>(&pair.first.op);
    const auto* const after = std::get_if<activation_op>(&pair.second.op);
    if (layer == nullptr || after == nullptr || !is_linear(*layer)) return false;
    layer->function = after->function, layer->alpha = after->alpha;
    pair.second.op = std::move(*layer);
    pair.bypass_first();
    return true;
}

/// The offset that is subtracted first stays first, to keep its digits.
bool merge_scalings(link pair) {
    const auto* const first = std::get_if<affine_op>(&pair.first.op);
    auto* const second = std::get_if<affine_op>(&pair.second.op);
    if (first == nullptr || second == nullptr) return false;
    for (std::size_t i = 0; i < pair.first.width; ++i) {
        const bool first_only_shifts = first->gain[i] == 1 && first->offset[i] == 0;
        const double between = first->shift[i] - second->offset[i];
        second->offset[i] = first_only_shifts ? -between : first->offset[i];
        second->shift[i] += first_only_shifts ? 0 : between * second->gain[i];
        second->gain[i] *= first->gain[i];
    }
    pair.bypass_first();
    return true;
}

std::vector<double> picked_blocks(const std::vector<double>& values, const pick_op& pick, std::size_t block) {
    std::vector<double> picked;
    for (std::size_t k = 0; !values.empty() && k < pick.from.size() * block; ++k)
        picked.push_back(values[pick.from[k / block] * block + k % block]);
    return picked;
}

/// A layer computes only the neurons that are picked.
bool fold_pick_backward(link pair) {
    auto* const layer = std::get_if<dense_op>(&pair.first.op);
    const auto* const pick = std::get_if<pick_op>(&pair.second.op);
    if (layer == nullptr || pick == nullptr || layer->function == activation::softmax ||
        pair.second.width > pair.first.width)
        return false;
    layer->weights = picked_blocks(layer->weights, *pick, pair.inputs);
    layer->bias = picked_blocks(layer->bias, *pick, 1);
    pair.second.op = std::move(*layer);
    pair.bypass_first();
    return true;
}

/// A scaling does too, which lets the pick move on to the layer before it.
bool pick_before_scaling(link pair) {
    const auto* const scaling = std::get_if<affine_op>(&pair.first.op);
    const auto* const pick = std::get_if<pick_op>(&pair.second.op);
    if (scaling == nullptr || pick == nullptr || !pair.is_last || pair.second.width > pair.first.width) return false;
    affine_op picked{picked_blocks(scaling->offset, *pick, 1), picked_blocks(scaling->gain, *pick, 1),
                     picked_blocks(scaling->shift, *pick, 1)};
    pair.first.op = *pick;
    pair.first.width = pair.second.width;
    pair.second.op = std::move(picked);
    return true;
}

/// Not where the pick leaves a value out: that may be anything, and a weight of zero would pass on a NaN.
bool fold_pick_forward(link pair) {
    const auto* const pick = std::get_if<pick_op>(&pair.first.op);
    if (pick == nullptr) return false;
    if (auto* const next = std::get_if<pick_op>(&pair.second.op)) {
        for (std::size_t& from : next->from) from = pick->from[from];
        pair.bypass_first();
        return true;
    }
    auto* const layer = std::get_if<dense_op>(&pair.second.op);
    if (layer == nullptr || std::set(pick->from.begin(), pick->from.end()).size() < pair.inputs) return false;
    std::vector<double> weights(pair.second.width * pair.inputs);
    for (std::size_t k = 0; k < layer->weights.size(); ++k)
        weights[k / pair.first.width * pair.inputs + pick->from[k % pair.first.width]] += layer->weights[k];
    layer->weights = std::move(weights);
    pair.bypass_first();
    return true;
}

bool does_nothing(const graph& network, const node& step) {
    if (const auto* const map = std::get_if<affine_op>(&step.op))
        return map->only_subtracts() && std::ranges::all_of(map->offset, [](double offset) { return offset == 0; });
    if (const auto* const pick = std::get_if<pick_op>(&step.op))
        return step.width == network.nodes[step.operands[0]].width &&
               std::ranges::adjacent_find(pick->from, std::greater_equal{}) == pick->from.end();
    const auto* const op = std::get_if<activation_op>(&step.op);
    return op != nullptr && op->function == activation::purelin;
}

void drop_idle_steps(graph& network) {
    for (node& step : network.nodes) {
        for (node_id& operand : step.operands) {
            if (does_nothing(network, network.nodes[operand])) operand = network.nodes[operand].operands[0];
        }
    }
    const node& last = network.nodes.back();
    if (does_nothing(network, last) && last.operands[0] != 0) network.nodes.resize(last.operands[0] + 1);
    drop_unread_nodes(network);
}

using rule = bool (*)(link);

/// Folds the scalings between layers, and an output's that only shifts: that is the last layer's bias.
bool fold_inner_scaling(link pair) {
    const auto* const after = std::get_if<affine_op>(&pair.second.op);
    if (after == nullptr) return pair.first.operands[0] != 0 && fold_scaling_forward(pair);
    return (!pair.is_last || std::ranges::all_of(after->gain, [](double gain) { return gain == 1; })) &&
           fold_scaling_backward(pair);
}

/// Comes before scalings merge, which would leave the last layer with no bias.
bool fold_bias(link pair) {
    const auto* const layer = std::get_if<dense_op>(&pair.first.op);
    return layer != nullptr && layer->bias.empty() && fold_inner_scaling({pair.first, pair.second, pair.inputs, true});
}

/// Applies a rule wherever it fits.
bool sweep(graph& network, rule rewrite) {
    const std::vector<std::size_t> readers = count_readers(network);
    bool changed = false;
    for (node& second : network.nodes) {
        if (second.operands.size() != 1 || readers[second.operands[0]] != 1) continue;
        node& first = network.nodes[second.operands[0]];
        if (first.operands.size() != 1) continue;
        changed |= rewrite({first, second, network.nodes[first.operands[0]].width, &second == &network.nodes.back()});
    }
    return changed;
}

/// An earlier rule has its way before a later one is tried.
graph rewritten(graph network, std::initializer_list<rule> rules) {
    do {
        drop_idle_steps(network);
    } while (std::ranges::any_of(rules, [&](rule each) { return sweep(network, each); }));
    return network;
}

}  // namespace

graph into_layers(graph network) {
    return rewritten(std::move(network), {pick_before_scaling, fold_bias, merge_scalings, fuse_activation,
                                          fold_pick_backward, fold_pick_forward, fold_inner_scaling});
}

graph simplify(graph network) {
    return rewritten(std::move(network),
                     {fold_scaling_backward, merge_scalings, fuse_activation, fold_pick_backward, fold_pick_forward,
                      fold_scaling_forward, drop_idle_neurons, merge_linear_layer});
}

}  // namespace netbake::generator
