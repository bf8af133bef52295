#pragma once

/// The parts of MATLAB's toolbox that are neither a network, an activation nor a trainer: the usual shapes,
/// the delta rules and the error surface. docs/toolbox.md sets them beside MATLAB's names.

#include <array>
#include <cstddef>
#include <span>
#include <type_traits>

#include "mapminmax.hpp"
#include "network.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

/// The toolbox's network for fitting a function.
template <std::size_t Inputs, std::size_t Hidden = 10, std::size_t Outputs = 1>
using fitnet = network<double, input<Inputs>, dense<Hidden, tansig>, dense<Outputs, purelin>>;

/// The toolbox's classifier. A target is 1 for the sample's class and 0 for the others.
template <std::size_t Inputs, std::size_t Hidden, std::size_t Classes>
using patternnet = network<double, input<Inputs>, dense<Hidden, tansig>, dense<Classes, softmax>>;

namespace detail {

/// A layer's deltas for one sample, for an activation whose slope follows from its output alone.
template <activation Kind>
struct delta_rule {
    /// The output layer: f'(a) * (target - a).
    template <class T, size_t Neurons>
    constexpr std::array<T, Neurons> operator()(const std::array<T, Neurons>& output,
                                                const std::type_identity_t<values<T, Neurons>>& error) const noexcept {
        std::array<T, Neurons> delta{};
        for (size_t n = 0; n < Neurons; ++n) {
            const T unused_net_input = 0;
            delta[n] = formula<T, Kind>{}.slope(unused_net_input, output[n]) * error[n];
        }
        return delta;
    }

    /// A hidden layer: f'(a) * (W^T next_delta), where the next layer's W has one row for each of its neurons.
    template <class T, size_t Neurons, size_t Next>
    constexpr std::array<T, Neurons> operator()(
        const std::array<T, Neurons>& output, const std::array<T, Next>& next_delta,
        const std::type_identity_t<values<T, Next * Neurons>>& next_weights) const noexcept {
        std::array<T, Neurons> error{};
        for (size_t n = 0; n < Next; ++n) {
            add_scaled<T>(error.data(), next_delta[n], next_weights.data() + n * Neurons, Neurons);
        }
        return (*this)(output, error);
    }
};

}  // namespace detail

/// The deltas of a `purelin`, `tansig` or `logsig` layer, called as in `detail::delta_rule`.
inline constexpr detail::delta_rule<activation::purelin> deltalin{};
inline constexpr detail::delta_rule<activation::tansig> deltatan{};
inline constexpr detail::delta_rule<activation::logsig> deltalog{};

/// The summed squared error of one neuron with one input: a row for each bias, and a column for each weight.
template <class T, std::size_t Weights, std::size_t Biases, activation Kind>
constexpr std::array<std::array<T, Weights>, Biases> errsurf(
    std::type_identity_t<std::span<const sample<T, 1, 1>>> samples, const std::array<T, Weights>& weights,
    const std::array<T, Biases>& biases, activation_function<Kind> function) noexcept {
    std::array<std::array<T, Weights>, Biases> surface{};
    for (std::size_t row = 0; row < Biases; ++row) {
        for (std::size_t column = 0; column < Weights; ++column) {
            for (const auto& [x, target] : samples) {
                const T net_input = weights[column] * x[0] + biases[row];
                const T error = target[0] - function(net_input);
                surface[row][column] += error * error;
            }
        }
    }
    return surface;
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
