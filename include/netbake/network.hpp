#pragma once

#include <algorithm>
#include <array>
#include <boost/hana/scan_left.hpp>
#include <boost/hana/tuple.hpp>
#include <boost/hana/unpack.hpp>
#include <cstdint>
#include <span>

#include "activations.hpp"
#include "detail/initialize.hpp"
#include "detail/sample_pass.hpp"
#include "values.hpp"

namespace netbake {
inline namespace NETBAKE_TARGET {

template <std::size_t Size>
struct input {
    static_assert(Size > 0, "netbake: a network needs at least one input.");
    static constexpr std::size_t size = Size;
};

struct with_bias {};
struct no_bias {};

template <std::size_t Neurons, class Activation = purelin, class Bias = with_bias>
struct dense {
    static_assert(Neurons > 0, "netbake: a layer needs at least one neuron.");
    static_assert(
        requires { Activation::kind; },
        "netbake: the second argument of dense is an activation, such as tansig or purelin.");
    static_assert(std::is_same_v<Bias, with_bias> || std::is_same_v<Bias, no_bias>,
                  "netbake: the third argument of dense is no_bias, or is left out.");

    static constexpr layer_shape after(layer_shape previous) noexcept {
        return {previous.neurons, Neurons, Activation::kind, std::is_same_v<Bias, with_bias>};
    }
};

namespace detail {

template <class First>
constexpr std::size_t input_count_of() noexcept {
    static_assert(requires { First::size; }, "netbake: a network starts with input<N>, before its dense layers.");
    if constexpr (requires { First::size; }) return First::size;
    return 1;
}

/// Gives each layer as many inputs as the one before it has neurons.
template <class... Layers>
constexpr auto connect(std::size_t inputs) noexcept {
    static_assert((... && requires { Layers::after(layer_shape{}); }),
                  "netbake: every layer after input<N> is a dense<Neurons, Activation>.");
    namespace hana = boost::hana;
    const auto chain = hana::scan_left(hana::make_tuple(Layers{}...), layer_shape{.neurons = inputs},
                                       [](layer_shape previous, auto layer) { return layer.after(previous); });
    return hana::unpack(chain, [](layer_shape /*input*/, auto... layers) { return std::array{layers...}; });
}

}  // namespace detail

/// A feed-forward network whose shape is its type: network<double, input<2>, dense<4, tansig>, dense<1, logsig>>.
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

    static_assert(std::ranges::count(layers.begin(), layers.end() - 1, activation::softmax, &layer_shape::function) ==
                      0,
                  "netbake: softmax can only be the last layer's activation.");

    /// Layer by layer: one row of weights for each neuron, then the biases.
    std::array<T, parameter_count> parameters{};

    constexpr network() = default;

    template <std::size_t Given>
    constexpr network(const T (&given)[Given]) noexcept : parameters(values<T, parameter_count>(given)) {}

    template <std::size_t Given>
    constexpr explicit network(const std::array<T, Given>& given) noexcept
        : parameters(values<T, parameter_count>(given)) {}

    /// Nguyen-Widrow starting weights, for inputs from -1 to 1.
    static constexpr network random(std::uint64_t seed) noexcept { return spread_over({}, seed); }

    /// Nguyen-Widrow starting weights, for inputs in the given ranges.
    template <std::size_t Given>
    static constexpr network random(std::uint64_t seed, const value_range (&ranges)[Given]) noexcept {
        return length_matches<input_count, Given>() ? spread_over(ranges, seed) : network{};
    }

    /// Nguyen-Widrow starting weights, for the ranges that the samples' inputs cover.
    static constexpr network random(std::uint64_t seed, std::span<const sample> samples) noexcept {
        std::array<value_range, input_count> ranges;
        for (std::size_t i = 0; i < input_count && !samples.empty(); ++i) {
            const auto [low, high] = std::ranges::minmax(samples, {}, [i](const sample& s) { return s.input[i]; });
            ranges[i] = {low.input[i], high.input[i]};
        }
        return spread_over(ranges, seed);
    }

    NETBAKE_INLINE constexpr std::array<T, output_count> operator()(const values<T, input_count>& x) const noexcept {
        std::array<T, output_count> y;
        if (std::is_constant_evaluated()) {
            detail::typed_pass<T, network>::forward(parameters.data(), x.data(), y.data());
        } else {
            detail::typed_pass<kernels::vec<T>, network>::forward(parameters.data(), x.data(), y.data());
        }
        return y;
    }

    friend constexpr bool operator==(const network&, const network&) = default;

private:
    static constexpr network spread_over(std::span<const value_range> ranges, std::uint64_t seed) noexcept {
        network net;
        detail::initialize(layers, ranges, seed, net.parameters.data());
        return net;
    }
};

/// One step of online back-propagation, in place. Returns the sample's squared error before the step.
template <class T, class... Shape>
NETBAKE_INLINE constexpr T learn(network<T, Shape...>& net, const typename network<T, Shape...>::sample& example,
                                 std::type_identity_t<T> rate) noexcept {
    using Network = network<T, Shape...>;
    if (std::is_constant_evaluated()) {
        return detail::typed_pass<T, Network>::learn(net.parameters.data(), example.input.data(), example.target.data(),
                                                     rate);
    }
    return detail::typed_pass<kernels::vec<T>, Network>::learn(net.parameters.data(), example.input.data(),
                                                               example.target.data(), rate);
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake
