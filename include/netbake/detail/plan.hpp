#pragma once

/// The cost model that picks a baked network's layout, for `bake` and for the generator alike.
/// It counts cycles on 64-byte vectors, where padding costs most, so that one choice serves every target.

#include <span>

#include "../activations.hpp"
#include "../kernels/layers.hpp"
#include "../layer_shape.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Copies weights that have one row for each neuron to their packed places.
template <class From, class To>
constexpr void pack(kernels::packing layout, const From* rows, To* packed) noexcept {
    for (std::size_t n = 0; n < layout.neurons; ++n) {
        const std::size_t start = layout.index(n, 0), line_length = layout.index(n, layout.group) - start;
        for (std::size_t i = 0; i < layout.inputs; ++i)
            packed[start + i / layout.group * line_length + i % layout.group] = *rows++;
    }
}

/// Cycles to activate one vector.
constexpr double activation_cycles(activation kind) noexcept { return activation_facts(kind).cycles; }

/// Cycles for one row with each vector across its values. In a batch, rows share the loads of the weights.
constexpr double row_cycles(layer_shape layer, std::size_t group, std::size_t number_bytes, bool in_batch) noexcept {
    const std::size_t lanes = 64 / number_bytes;
    const auto count = [](std::size_t items, std::size_t step) {
        return static_cast<double>(kernels::divide_up(items, step));
    };
    const double outputs = count(layer.neurons, lanes);
    const double activating = outputs * activation_cycles(layer.function);
    if (layer.neurons == 1 && group > 1) return count(layer.inputs, lanes) + 3 + activating;

    const double vectors = count(layer.neurons * group, lanes);
    double merging = layer.inputs % group != 0 ? 1 : 0;
    for (std::size_t left = group / 2; left > 0; left /= 2) merging += 1.25 * count(layer.neurons * left, lanes);
    return count(layer.inputs, group) * (vectors + (in_batch ? 0 : 1)) / 2 + merging + activating;
}

/// How many neighbouring inputs share a line of the layer's weights.
constexpr std::size_t plan_group(layer_shape layer, std::size_t number_bytes) noexcept {
    const auto cycles = [&](std::size_t group) {
        return row_cycles(layer, group, number_bytes, false) + row_cycles(layer, group, number_bytes, true);
    };
    const std::size_t widest = 16 / number_bytes;
    if (layer.neurons == 1) return layer.inputs == 1 ? 1 : widest;
    // A wide layer has little padding to gain from groups, and without them it can skip the inputs that are zero.
    if (layer.neurons * number_bytes >= 96) return 1;
    std::size_t best = 1;
    for (std::size_t group = 2; group <= widest; group *= 2) {
        if (cycles(group) < cycles(best)) best = group;
    }
    return best;
}

/// Whether a batch is faster with each vector across rows, which pads nothing but transposes at both ends.
constexpr bool plan_by_columns(std::span<const layer_shape> layers, std::size_t number_bytes,
                               std::size_t layers_in_integers = 0) noexcept {
    if (layers.empty()) return false;
    const std::size_t ends = layers.front().inputs + layers.back().neurons;
    if (layers.front().inputs > 64 || layers.back().neurons > 32) return false;
    const double share = static_cast<double>(number_bytes) / 64;
    // Integers need each row's peak, which is slow to find along a vector, and they skip no zeros.
    double by_rows = 16 * static_cast<double>(layers_in_integers);
    double by_columns = 2.5 * static_cast<double>(ends) * share;
    bool follows_relu = false;
    for (const layer_shape layer : layers) {
        const bool skips =
            layers_in_integers == 0 && follows_relu && layer.inputs >= 24 && layer.neurons * number_bytes > 384;
        follows_relu = layer.function == activation::relu;
        // Two buffers of this width must stay within the stack limit.
        if (layer.neurons > 160) return false;
        by_rows += row_cycles(layer, plan_group(layer, number_bytes), number_bytes, true) * (skips ? 0.7 : 1) + 1;
        by_columns += static_cast<double>(layer.neurons) * share *
                      (static_cast<double>(layer.inputs) / 2 + activation_cycles(layer.function));
    }
    return by_columns < by_rows;
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
