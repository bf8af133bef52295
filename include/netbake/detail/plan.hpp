#pragma once

/// The cost model that picks a baked network's layout and kernels, for `bake` and for the generator alike.
///
/// It counts cycles on 64-byte vectors, where padding costs most, so that one choice serves every instruction set. It
/// assumes two multiply-adds or two loads in a cycle. Its other figures are rough, and come from timings on AVX-512.

#include <cstddef>
#include <span>

#include "../activations.hpp"
#include "../kernels/packing.hpp"
#include "../layer_shape.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Copies weights that have one row for each neuron to their packed places. The padding is left as it is.
template <class From, class To>
constexpr void pack(kernels::packing order, const From* rows, To* packed) noexcept {
    for (std::size_t n = 0; n < order.neurons; ++n) {
        // Asking for each index would spend too much of the compiler's budget for constant evaluation.
        To* const first_line = packed + order.index(n, 0);
        const std::size_t step = order.step(n * order.group);
        const From* const row = rows + n * order.inputs;
        for (std::size_t i = 0; i < order.inputs; ++i) first_line[i / order.group * step + i % order.group] = row[i];
    }
}

/// Cycles to activate one vector.
constexpr double activation_cycles(activation kind) noexcept { return activation_facts(kind).cycles; }

/// Cycles for one row with each vector across its values. In a batch, rows share the loads of the weights.
constexpr double row_cycles(layer_shape layer, std::size_t group, std::size_t number_bytes, bool in_batch) noexcept {
    constexpr double lane_sum_cycles = 3;
    constexpr double pair_sum_cycles = 1.25;  // two shuffles and an addition
    const auto vectors_for = [&](std::size_t values) {
        return static_cast<double>(kernels::divide_up(values * number_bytes, 64));
    };
    const double activating = vectors_for(layer.neurons) * activation_cycles(layer.function);
    if (layer.neurons == 1 && group > 1) return vectors_for(layer.inputs) + lane_sum_cycles + activating;

    const auto lines = static_cast<double>(kernels::divide_up(layer.inputs, group));
    const double input_loads = in_batch ? 0 : 1;
    const double multiplying = lines * (vectors_for(layer.neurons * group) + input_loads) / 2;
    const double masking = layer.inputs % group != 0 ? 1 : 0;
    double merging = 0;
    for (std::size_t left = group / 2; left > 0; left /= 2)
        merging += pair_sum_cycles * vectors_for(layer.neurons * left);
    return multiplying + masking + merging + activating;
}

/// How many neighbouring inputs share a line of the layer's weights. kernels/packing.hpp draws that.
constexpr std::size_t plan_group(layer_shape layer, std::size_t number_bytes) noexcept {
    const std::size_t largest_group = 16 / number_bytes;  // a group's sums must lie in one block of a vector
    if (layer.neurons == 1) return layer.inputs == 1 ? 1 : largest_group;

    // From a vector and a half, groups save little padding, and without them a layer can skip the inputs that are zero.
    if (layer.neurons * number_bytes >= 96) return 1;

    const auto cycles = [&](std::size_t group) {
        return row_cycles(layer, group, number_bytes, false) + row_cycles(layer, group, number_bytes, true);
    };
    std::size_t best = 1;
    for (std::size_t group = 2; group <= largest_group; group *= 2) {
        if (cycles(group) < cycles(best)) best = group;
    }
    return best;
}

/// The kernels in kernels/rows/ that multiply by a layer's weights.
enum class row_kernel { small_layer, single_neuron, grouped, wide, zero_skipping };

/// With fewer inputs, finding the zeros takes longer than multiplying by them.
inline constexpr std::size_t fewest_inputs_to_skip = 24;

constexpr row_kernel kernel_for(layer_shape layer, std::size_t number_bytes, bool follows_relu) noexcept {
    if (plan_group(layer, number_bytes) > 1)
        return layer.neurons == 1 ? row_kernel::single_neuron : row_kernel::grouped;

    // Below eight inputs the wide kernel keeps only one set of sums, and so does the same for a row as the small one.
    // With more than 64 weights, a microcontroller would miss the wide kernel's loops and its loads of eight.
    const bool is_one_panel = layer.neurons * number_bytes <= kernels::panel_bytes;
    if (layer.inputs < 8 && layer.weight_count() <= 64 && is_one_panel) return row_kernel::small_layer;

    const bool can_skip = follows_relu && layer.inputs >= fewest_inputs_to_skip;
    return can_skip ? row_kernel::zero_skipping : row_kernel::wide;
}

/// Whether a batch is faster with each vector across rows, which pads nothing but transposes at both ends.
constexpr bool plan_by_columns(std::span<const layer_shape> layers, std::size_t number_bytes) noexcept {
    // Beyond these, transposing is slow to run and to compile, or two buffers of columns take too much of the stack.
    constexpr std::size_t most_inputs = 64;
    constexpr std::size_t most_outputs = 32;
    constexpr std::size_t most_neurons = 160;
    if (layers.empty() || layers.front().inputs > most_inputs || layers.back().neurons > most_outputs) return false;

    constexpr double transposing_cycles = 2.5;  // for a vector of columns
    constexpr double share_when_skipping = 0.7;
    constexpr std::size_t most_bytes_without_skipping = 384;  // a tile of rows beats skipping on up to six vectors
    const double vectors_for_value = static_cast<double>(number_bytes) / 64;
    const auto ends = static_cast<double>(layers.front().inputs + layers.back().neurons);

    double by_rows = 0;
    double by_columns = transposing_cycles * ends * vectors_for_value;
    bool follows_relu = false;
    for (const layer_shape layer : layers) {
        if (layer.neurons > most_neurons) return false;
        const bool skips = follows_relu && layer.inputs >= fewest_inputs_to_skip &&
                           layer.neurons * number_bytes > most_bytes_without_skipping;
        const double cycles = row_cycles(layer, plan_group(layer, number_bytes), number_bytes, true);
        by_rows += cycles * (skips ? share_when_skipping : 1) + 1;  // and one for the loop over the rows

        const double neuron_cycles = static_cast<double>(layer.inputs) / 2 + activation_cycles(layer.function);
        by_columns += static_cast<double>(layer.neurons) * vectors_for_value * neuron_cycles;
        follows_relu = layer.function == activation::relu;
    }
    return by_columns < by_rows;
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
