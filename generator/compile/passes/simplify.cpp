/// Each rule looks at two neighbouring nodes, and returns whether it changed them. The rules are applied until none
/// does. A scaling is y = (x - offset) gain + shift, and a layer is y = f(W x + bias).

#include "passes/simplify.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "model/node_queries.hpp"

namespace netbake::generator {
namespace {

/// A scaling's gain makes its input's spread about 1. Folding an offset of this many spreads into a bias costs two bits
/// of the input, and no more.
constexpr double harmless_offset = 3;

/// Where the weights do the scaling instead, the offset shows as a term in the bias that the input must cancel. One of
/// this size leaves a float 14 of its 24 bits.
constexpr double harmless_bias_term = 0x1p10;

/// Whether a product with this factor might overflow a float, or lose digits as a subnormal one. The bounds are about
/// the square roots of a float's, so the product of two numbers within them is safe.
bool is_extreme(double factor) { return factor != 0 && (std::abs(factor) < 0x1p-60 || std::abs(factor) > 0x1p60); }

/// A node `second` together with its one operand `first`, which nothing else reads.
struct link {
    node& first;
    node& second;
    std::size_t inputs;  ///< of `first`
    bool is_last;        ///< whether `second` is the graph's output
    const layer_test& keeps_weights;

    /// Leaves `second` to do the work of both.
    void bypass_first() const { second.operands = first.operands; }

    /// Moves `first`'s operation, which now does the work of both, to the node that others read.
    void keep_only_first() const {
        second.op = std::move(first.op);
        bypass_first();
    }
};

using rule = bool (*)(link);

bool is_linear(const dense_op& layer) { return layer.function == activation::purelin; }

/// Gives a layer without a bias one.
void add_to_bias(dense_op& layer, std::size_t neurons, std::size_t neuron, double amount) {
    layer.bias.resize(neurons);
    layer.bias[neuron] += amount;
}

/// The largest magnitude among every `stride`-th number from `first` on.
double largest_magnitude(std::span<const double> numbers, std::size_t first = 0, std::size_t stride = 1) {
    double largest = 0;
    for (std::size_t k = first; k < numbers.size(); k += stride) largest = std::max(largest, std::abs(numbers[k]));
    return largest;
}

// Scalings

/// What must be subtracted from input i before the layer, so that the layer's sum does not cancel its digits: the input
/// at which the scaling gives 0, if that is far out, or else 0. It is rounded so that it is exact in float too.
double offset_to_keep(const affine_op& scaling, const dense_op& layer, std::size_t i) {
    const double gain = scaling.gain[i];
    if (gain == 0) return 0;
    const double centre = scaling.offset[i] - scaling.shift[i] / gain;
    const double bias_term = scaling.offset[i] * gain * largest_magnitude(layer.weights, i, scaling.gain.size());
    if (std::abs(centre * gain) <= harmless_offset && std::abs(bias_term) <= harmless_bias_term) return 0;
    return fits_in_float(centre) ? rounded_to_float(centre) : centre;
}

/// Whether a scaling stays a step of its own, to leave a layer's weights alone. Not if it would lose digits in float.
bool stays_apart(link pair, const affine_op& scaling, const dense_op& layer, layer_shape shape) {
    const auto is_float = [](double offset) { return fits_in_float(offset) && rounded_to_float(offset) == offset; };
    const auto is_harmless = [](double shift) { return std::abs(shift) <= harmless_offset; };
    const bool has_gains = std::ranges::any_of(scaling.gain, [](double gain) { return gain != 1; });
    return pair.keeps_weights && has_gains && std::ranges::all_of(scaling.offset, is_float) &&
           std::ranges::all_of(scaling.shift, is_harmless) && pair.keeps_weights(layer, shape);
}

/// scaling, layer -> layer, with a subtraction before it if an offset must be kept
bool fold_scaling_forward(link pair) {
    auto* const scaling = std::get_if<affine_op>(&pair.first.op);
    auto* const layer = std::get_if<dense_op>(&pair.second.op);
    if (scaling == nullptr || layer == nullptr || scaling->only_subtracts()) return false;
    if (std::ranges::any_of(scaling->gain, is_extreme)) return false;

    const std::size_t inputs = pair.first.width;
    const std::size_t neurons = pair.second.width;
    if (stays_apart(pair, *scaling, *layer, {inputs, neurons})) return false;
    affine_op centring = affine_op::uniform(inputs, 1, 0);
    for (std::size_t i = 0; i < inputs; ++i) {
        centring.offset[i] = offset_to_keep(*scaling, *layer, i);
        const double rest = (centring.offset[i] - scaling->offset[i]) * scaling->gain[i] + scaling->shift[i];
        for (std::size_t n = 0; n < neurons; ++n) {
            double& weight = layer->weights[n * inputs + i];
            add_to_bias(*layer, neurons, n, weight * rest);
            weight *= scaling->gain[i];
        }
    }
    if (largest_magnitude(centring.offset) == 0) pair.bypass_first();
    *scaling = std::move(centring);
    return true;
}

/// linear layer, scaling -> layer
bool fold_scaling_backward(link pair) {
    auto* const layer = std::get_if<dense_op>(&pair.first.op);
    const auto* const scaling = std::get_if<affine_op>(&pair.second.op);
    if (layer == nullptr || scaling == nullptr || !is_linear(*layer)) return false;
    if (std::ranges::any_of(scaling->gain, is_extreme)) return false;
    if (stays_apart(pair, *scaling, *layer, {pair.inputs, pair.first.width})) return false;

    layer->bias.resize(pair.first.width);
    for (std::size_t n = 0; n < pair.first.width; ++n) {
        for (std::size_t i = 0; i < pair.inputs; ++i) layer->weights[n * pair.inputs + i] *= scaling->gain[n];
        layer->bias[n] = (layer->bias[n] - scaling->offset[n]) * scaling->gain[n] + scaling->shift[n];
    }
    pair.keep_only_first();
    return true;
}

/// scaling, scaling -> scaling. Whichever subtraction is exact in the two stays in front of the product.
bool merge_scalings(link pair) {
    const auto* const first = std::get_if<affine_op>(&pair.first.op);
    auto* const second = std::get_if<affine_op>(&pair.second.op);
    if (first == nullptr || second == nullptr) return false;
    for (std::size_t i = 0; i < pair.first.width; ++i) {
        const bool both_scale = first->gain[i] != 1 && second->gain[i] != 1;
        if (both_scale && is_extreme(first->gain[i] * second->gain[i])) return false;
    }

    for (std::size_t i = 0; i < pair.first.width; ++i) {
        // The two together are ((x - first offset) first gain + between) second gain + second shift.
        const double between = first->shift[i] - second->offset[i];
        const bool first_keeps_digits = std::abs(first->gain[i]) == 1 && first->offset[i] == 0;
        if (first_keeps_digits) {
            second->offset[i] = -between * first->gain[i];
        } else {
            second->offset[i] = first->offset[i];
            second->shift[i] += between * second->gain[i];
        }
        second->gain[i] *= first->gain[i];
    }
    pair.bypass_first();
    return true;
}

/// Whether the link ends in a scaling that only adds, which after a layer is its bias.
bool ends_in_shift(link pair) {
    const auto* const scaling = std::get_if<affine_op>(&pair.second.op);
    return scaling != nullptr && std::ranges::all_of(scaling->gain, [](double gain) { return gain == 1; });
}

/// Folds the scalings between layers, but neither the input's nor the output's.
bool fold_inner_scaling(link pair) {
    if (std::holds_alternative<affine_op>(pair.second.op))
        return (!pair.is_last || ends_in_shift(pair)) && fold_scaling_backward(pair);
    const bool scales_input = pair.first.operands[0] == 0;
    return !scales_input && fold_scaling_forward(pair);
}

/// Comes before scalings merge, which would join the last layer's bias to the output's scaling.
bool fold_bias(link pair) {
    const auto* const layer = std::get_if<dense_op>(&pair.first.op);
    return layer != nullptr && layer->bias.empty() && ends_in_shift(pair) && fold_scaling_backward(pair);
}

// Layers

/// linear layer, activation -> layer
bool fuse_activation(link pair) {
    auto* const layer = std::get_if<dense_op>(&pair.first.op);
    const auto* const after = std::get_if<activation_op>(&pair.second.op);
    if (layer == nullptr || after == nullptr || !is_linear(*layer)) return false;
    layer->function = after->function;
    layer->alpha = after->alpha;
    pair.keep_only_first();
    return true;
}

/// linear layer, layer -> layer, unless the first is a bottleneck that saves work
bool merge_linear_layer(link pair) {
    const auto* const first = std::get_if<dense_op>(&pair.first.op);
    auto* const second = std::get_if<dense_op>(&pair.second.op);
    if (first == nullptr || second == nullptr || !is_linear(*first)) return false;
    const std::size_t inputs = pair.inputs;
    const std::size_t middle = pair.first.width;
    const std::size_t neurons = pair.second.width;
    if (inputs * neurons > middle * (inputs + neurons)) return false;
    if (is_extreme(largest_magnitude(first->weights) * largest_magnitude(second->weights))) return false;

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

/// Keeps the blocks of `block_size` numbers that `is_kept` marks. Its marks repeat along the numbers.
void keep_blocks(std::vector<double>& numbers, const std::vector<bool>& is_kept, std::size_t block_size) {
    std::vector<double> remaining;
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        if (is_kept[k / block_size % is_kept.size()]) remaining.push_back(numbers[k]);
    }
    numbers = std::move(remaining);
}

/// Drops the first layer's neurons that are constant or that the second does not read. One always stays, so that a NaN
/// among the inputs still reaches the outputs.
bool drop_idle_neurons(link pair) {
    auto* const first = std::get_if<dense_op>(&pair.first.op);
    auto* const second = std::get_if<dense_op>(&pair.second.op);
    if (first == nullptr || second == nullptr || first->function == activation::softmax) return false;
    const std::size_t inputs = pair.inputs;
    const std::size_t middle = pair.first.width;
    const std::size_t neurons = pair.second.width;

    std::vector<bool> is_kept(middle);
    for (std::size_t m = 0; m < middle; ++m) {
        const bool varies = largest_magnitude(std::span(first->weights).subspan(m * inputs, inputs)) != 0;
        const bool is_read = largest_magnitude(second->weights, m, middle) != 0;
        is_kept[m] = varies && is_read;
    }
    if (std::ranges::count(is_kept, true) == 0) is_kept[0] = true;
    const auto remaining = static_cast<std::size_t>(std::ranges::count(is_kept, true));
    if (remaining == middle) return false;

    // What a constant neuron gives moves into the next layer's bias.
    graph first_alone(inputs);
    first_alone.append(*first, middle);
    const std::vector<double> at_zero = evaluate(first_alone, std::vector(inputs, 0.0));
    for (std::size_t n = 0; n < neurons; ++n) {
        for (std::size_t m = 0; m < middle; ++m) {
            if (!is_kept[m]) add_to_bias(*second, neurons, n, second->weights[n * middle + m] * at_zero[m]);
        }
    }
    keep_blocks(first->weights, is_kept, inputs);
    keep_blocks(first->bias, is_kept, 1);
    keep_blocks(second->weights, is_kept, 1);
    pair.first.width = remaining;
    return true;
}

// Picks

/// Picks blocks of `block_size` numbers. No numbers, as in a missing bias, stay none.
std::vector<double> picked_blocks(const std::vector<double>& numbers, const pick_op& pick, std::size_t block_size = 1) {
    std::vector<double> picked;
    if (numbers.empty()) return picked;
    for (const std::size_t from : pick.from) {
        const auto block = std::span(numbers).subspan(from * block_size, block_size);
        picked.insert(picked.end(), block.begin(), block.end());
    }
    return picked;
}

/// layer, pick -> a layer of only the neurons that are picked
bool fold_pick_backward(link pair) {
    auto* const layer = std::get_if<dense_op>(&pair.first.op);
    const auto* const pick = std::get_if<pick_op>(&pair.second.op);
    if (layer == nullptr || pick == nullptr) return false;
    if (layer->function == activation::softmax || pair.second.width > pair.first.width) return false;
    layer->weights = picked_blocks(layer->weights, *pick, pair.inputs);
    layer->bias = picked_blocks(layer->bias, *pick);
    pair.keep_only_first();
    return true;
}

/// scaling, pick -> pick, scaling. The pick can then join the layer before the two, and the scaling the one after.
bool pick_before_scaling(link pair) {
    const auto* const scaling = std::get_if<affine_op>(&pair.first.op);
    const auto* const pick = std::get_if<pick_op>(&pair.second.op);
    if (scaling == nullptr || pick == nullptr || pair.second.width > pair.first.width) return false;
    affine_op picked{picked_blocks(scaling->offset, *pick), picked_blocks(scaling->gain, *pick),
                     picked_blocks(scaling->shift, *pick)};
    pair.first.op = *pick;
    pair.first.width = pair.second.width;
    pair.second.op = std::move(picked);
    return true;
}

/// Only at the output: elsewhere it would take the input's scaling away from the input, where training looks for it.
bool pick_before_output_scaling(link pair) { return pair.is_last && pick_before_scaling(pair); }

/// pick, pick -> pick
bool merge_picks(link pair) {
    const auto* const first = std::get_if<pick_op>(&pair.first.op);
    auto* const second = std::get_if<pick_op>(&pair.second.op);
    if (first == nullptr || second == nullptr) return false;
    for (std::size_t& from : second->from) from = first->from[from];
    pair.bypass_first();
    return true;
}

/// pick, layer -> layer. Not where the pick leaves a value out: that may be anything, and a weight of zero would pass
/// on a NaN.
bool fold_pick_forward(link pair) {
    const auto* const pick = std::get_if<pick_op>(&pair.first.op);
    auto* const layer = std::get_if<dense_op>(&pair.second.op);
    if (pick == nullptr || layer == nullptr) return false;
    if (std::set(pick->from.begin(), pick->from.end()).size() < pair.inputs) return false;

    const std::size_t picked = pair.first.width;
    std::vector<double> weights(pair.second.width * pair.inputs);
    for (std::size_t n = 0; n < pair.second.width; ++n) {
        for (std::size_t k = 0; k < picked; ++k)
            weights[n * pair.inputs + pick->from[k]] += layer->weights[n * picked + k];
    }
    layer->weights = std::move(weights);
    pair.bypass_first();
    return true;
}

// Applying the rules

/// Drops the steps that change nothing, and those that nothing reads.
void drop_idle_steps(graph& network) {
    for (node& step : network.nodes) {
        for (node_id& operand : step.operands) {
            if (is_identity(network, operand)) operand = network.nodes[operand].operands[0];
        }
    }
    if (is_identity(network, network.output())) {
        // A graph that only passes its input on keeps one step to do so.
        const node_id source = network.nodes.back().operands[0];
        if (source != 0) network.nodes.resize(source + 1);
    }
    drop_unread_nodes(network);
}

/// Applies a rule wherever it fits, and returns whether it did anywhere.
bool sweep(graph& network, rule rewrite, const layer_test& keeps_weights) {
    const std::vector<std::size_t> readers = count_readers(network);
    bool has_changed = false;
    for (node& second : network.nodes) {
        if (second.operands.size() != 1 || readers[second.operands[0]] != 1) continue;
        node& first = network.nodes[second.operands[0]];
        if (first.operands.size() != 1) continue;
        const std::size_t inputs = network.nodes[first.operands[0]].width;
        const bool is_last = &second == &network.nodes.back();
        if (rewrite({first, second, inputs, is_last, keeps_weights})) has_changed = true;
    }
    return has_changed;
}

/// A rule is tried only when no earlier one fits anywhere.
graph rewritten(graph network, std::initializer_list<rule> rules, const layer_test& keeps_weights = {}) {
    do {
        drop_idle_steps(network);
    } while (std::ranges::any_of(rules, [&](rule each) { return sweep(network, each, keeps_weights); }));
    return network;
}

}  // namespace

graph into_layers(graph network) {
    return rewritten(std::move(network), {pick_before_output_scaling, fold_bias, merge_scalings, fuse_activation,
                                          fold_pick_backward, merge_picks, fold_pick_forward, fold_inner_scaling});
}

graph simplify(graph network, const layer_test& keeps_weights) {
    return rewritten(
        std::move(network),
        {fold_scaling_backward, merge_scalings, fuse_activation, fold_pick_backward, merge_picks, fold_pick_forward,
         pick_before_scaling, fold_scaling_forward, drop_idle_neurons, merge_linear_layer},
        keeps_weights);
}

}  // namespace netbake::generator
