#pragma once

/// A feed-forward network whose shape is its type, and whose value is its parameters:
///
///     using gate = network<double, input<2>, dense<4, tansig>, dense<1, logsig>>;
///     gate net = gate::random(1);
///     learn(net, {{0, 1}, {1}}, 0.5);
///     double y = net({0, 1})[0];

#include <algorithm>
#include <array>
#include <boost/hana/scan_left.hpp>
#include <boost/hana/tuple.hpp>
#include <boost/hana/unpack.hpp>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "activations.hpp"
#include "detail/initialize.hpp"
#include "detail/sample_pass.hpp"
#include "detail/targets.hpp"
#include "mapminmax.hpp"
#include "values.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

/// The first part of a network's shape: how many values it takes.
template <std::size_t Size>
struct input {
    static_assert(Size > 0, "netbake: a network needs at least one input.");
    static constexpr std::size_t size = Size;
};

struct with_bias {};
struct no_bias {};

/// A layer in which every neuron reads every output of the layer before.
template <std::size_t Neurons, class Activation = purelin, class Bias = with_bias>
struct dense {
    static_assert(Neurons > 0, "netbake: a layer needs at least one neuron.");
    static_assert(
        requires { Activation::kind; },
        "netbake: the second argument of dense is an activation, such as tansig or purelin.");
    static_assert(std::is_same_v<Bias, with_bias> || std::is_same_v<Bias, no_bias>,
                  "netbake: the third argument of dense is no_bias, or is left out.");

    static constexpr layer_shape after(layer_shape previous) noexcept {
        return {.inputs = previous.neurons,
                .neurons = Neurons,
                .function = Activation::kind,
                .has_bias = std::is_same_v<Bias, with_bias>};
    }
};

namespace detail {

template <class First>
constexpr std::size_t input_count_of() noexcept {
    constexpr bool is_input = requires { First::size; };
    static_assert(is_input, "netbake: a network starts with input<N>, before its dense layers.");
    if constexpr (is_input) return First::size;
    return 1;  // any valid count, so that no further errors follow
}

/// Gives each layer as many inputs as the one before it has neurons.
template <class... Layers>
constexpr auto connect(std::size_t inputs) noexcept {
    static_assert((... && requires { Layers::after(layer_shape{}); }),
                  "netbake: every layer after input<N> is a dense<Neurons, Activation>.");
    namespace hana = boost::hana;
    const auto next_shape = [](layer_shape previous, auto layer) { return layer.after(previous); };
    const auto chain = hana::scan_left(hana::make_tuple(Layers{}...), layer_shape{.neurons = inputs}, next_shape);
    return hana::unpack(chain, [](layer_shape /*input*/, auto... layers) { return std::array{layers...}; });
}

constexpr bool has_hidden_softmax(std::span<const layer_shape> layers) noexcept {
    const auto is_softmax = [](layer_shape layer) { return layer.function == activation::softmax; };
    return std::ranges::any_of(layers.first(layers.size() - 1), is_softmax);
}

/// The outputs of a network's layers. Vectors cannot be used in a constant evaluation, so that takes plain numbers.
template <class Network, class T>
NETBAKE_INLINE constexpr std::array<T, Network::output_count> run_layers(const T* parameters, const T* x) noexcept {
    std::array<T, Network::output_count> y;
    if (std::is_constant_evaluated()) {
        typed_pass<T, Network>::forward(parameters, x, y.data());
    } else {
        typed_pass<kernels::vec<T>, Network>::forward(parameters, x, y.data());
    }
    return y;
}

/// One online step of a network's layers, as `learn` describes it.
template <class Network, class T>
NETBAKE_INLINE constexpr T learn_sample(T* parameters, const T* x, const T* target, T rate) noexcept {
    if constexpr (ends_in_softmax<Network>) {
        if (!check_probabilities(target, Network::output_count)) return static_cast<T>(undefined_error);
    }
    if (std::is_constant_evaluated()) return typed_pass<T, Network>::learn(parameters, x, target, rate);
    return typed_pass<kernels::vec<T>, Network>::learn(parameters, x, target, rate);
}

}  // namespace detail

/// T is float or double, Input is an `input`, and each of Layers is a `dense`.
template <class T, class Input, class... Layers>
struct network {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>,
                  "netbake: a network computes in float or double.");
    static_assert(sizeof...(Layers) > 0, "netbake: a network needs at least one dense layer after its input.");

    using scalar = T;
    static constexpr std::size_t input_count = detail::input_count_of<Input>();
    static constexpr std::array<layer_shape, sizeof...(Layers)> layers = detail::connect<Layers...>(input_count);
    static constexpr std::size_t output_count = layers.back().neurons;
    static constexpr std::size_t parameter_count = count_parameters(layers);
    using sample = netbake::sample<T, input_count, output_count>;

    static_assert(!detail::has_hidden_softmax(layers), "netbake: softmax can only be the last layer's activation.");

    /// Layer by layer: one row of weights for each neuron, then the biases.
    std::array<T, parameter_count> parameters{};

    constexpr network() = default;

    template <std::size_t Given>
    constexpr network(const T (&given)[Given]) noexcept : parameters(values<T, parameter_count>(given)) {}

    template <std::size_t Given>
    constexpr explicit network(const std::array<T, Given>& given) noexcept
        : parameters(values<T, parameter_count>(given)) {}

    /// Starting weights for inputs from -1 to 1. One seed gives the same weights on every machine.
    static constexpr network random(std::uint64_t seed) noexcept { return initialized({}, seed); }

    /// Starting weights for inputs in the given ranges.
    template <std::size_t Given>
    static constexpr network random(std::uint64_t seed, const value_range (&ranges)[Given]) noexcept {
        if constexpr (length_matches<input_count, Given>()) return initialized(ranges, seed);
        return {};
    }

    /// Starting weights for the ranges that the samples' inputs cover.
    static constexpr network random(std::uint64_t seed, std::span<const sample> samples) noexcept {
        if (samples.empty()) return random(seed);
        return initialized(detail::column_ranges(samples, &sample::input), seed);
    }

    NETBAKE_INLINE constexpr std::array<T, output_count> operator()(const values<T, input_count>& x) const noexcept {
        return detail::run_layers<network>(parameters.data(), x.data());
    }

    friend constexpr bool operator==(const network&, const network&) = default;

private:
    static constexpr network initialized(std::span<const value_range> ranges, std::uint64_t seed) noexcept {
        network net;
        detail::initialize(layers, ranges, seed, net.parameters.data());
        return net;
    }
};

/// A `network` or a `scaled_network`: a value with the shape of its layers in its type, and their parameters.
template <class Network>
concept typed_network = requires(Network net) {
    typename Network::scalar;
    typename Network::sample;
    std::span<const layer_shape>(Network::layers);
    net.parameters.data();
};

/// One step of online back-propagation, in place. Returns the sample's squared error before the step.
/// A softmax network whose targets are not probabilities stays as it was, and the result is NaN.
template <class T, class... Shape>
NETBAKE_INLINE constexpr T learn(network<T, Shape...>& net, const typename network<T, Shape...>::sample& example,
                                 std::type_identity_t<T> rate) noexcept {
    return detail::learn_sample<network<T, Shape...>>(net.parameters.data(), example.input.data(),
                                                      example.target.data(), rate);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
