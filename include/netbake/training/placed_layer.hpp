#pragma once

/// A layer as the batch passes see it: its shape, its activation as a function pointer, and where its numbers are.
/// These are run-time values, so the same passes serve typed networks and the tool.

#include <span>

#include "../activations.hpp"
#include "../detail/maths.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {
namespace detail {

/// Replaces the net inputs in some columns by their activations, and stores the slopes unless `slopes` is null.
/// The columns start `stride` apart, and `length` is a whole number of vectors.
template <class T>
using column_activation = void (*)(T* values, T* slopes, size_t length, size_t columns, size_t stride) noexcept;

/// The column_activation of a formula, which offers value(s) and slope(s, a).
template <class V, class Formula, class T = lane<V>>
constexpr void activate_column(T* values, T* slopes, size_t length, size_t columns, size_t stride) noexcept {
    for (size_t column = 0; column < columns; ++column) {
        const size_t start = column * stride;
        if constexpr (lanes_in<V> == 1) {
            // Plain numbers skip load and store, which would spend the constant-evaluation budget.
            for (size_t r = start; r < start + length; ++r) {
                const T net_input = values[r];
                values[r] = Formula{}.value(net_input);
                if (slopes != nullptr) slopes[r] = Formula{}.slope(net_input, values[r]);
            }
            continue;
        }
        for (size_t r = start; r < start + length; r += lanes_in<V>) {
            const V net_input = load<V>(values + r);
            const V output = Formula{}.value(net_input);
            store(values + r, output);
            if (slopes != nullptr) store(slopes + r, Formula{}.slope(net_input, output));
        }
    }
}

template <class T>
struct placed_layer : layer_shape {
    column_activation<T> activate = nullptr;
    size_t first_parameter = 0;  ///< among the network's parameters
    size_t first_neuron = 0;     ///< among the network's neurons
    size_t first_input = 0;      ///< among a block's columns of values; a column of ones follows its inputs

    /// The column of its first output, which is also the next layer's first input.
    constexpr size_t first_output() const noexcept { return first_input + inputs + 1; }
};

/// Fills `placed` with one entry for each shape. `activation_of(kind)` is called for each layer in turn and gives its
/// column_activation, so that a typed network compiles only the formulas that it uses.
template <class T, class ActivationOf>
constexpr void place_layers(std::span<const layer_shape> shapes, ActivationOf activation_of,
                            placed_layer<T>* placed) noexcept {
    size_t parameters = 0;
    size_t neurons = 0;
    size_t columns = 0;
    for (size_t l = 0; l < shapes.size(); ++l) {
        placed[l] = {shapes[l], activation_of(shapes[l].function), parameters, neurons, columns};
        parameters += shapes[l].parameter_count();
        neurons += shapes[l].neurons;
        columns = placed[l].first_output();
    }
}

constexpr size_t count_neurons(std::span<const layer_shape> layers) noexcept {
    size_t count = 0;
    for (const layer_shape layer : layers) count += layer.neurons;
    return count;
}

}  // namespace detail
}  // namespace NETBAKE_TARGET
}  // namespace netbake
