#include <doctest/doctest.h>

#include "library/problems.hpp"

using namespace netbake;
using namespace netbake::testing;

namespace {

/// The mean squared error, or the mean cross-entropy of a classifier.
template <class Network>
long double exact_error(const exact_values& parameters, std::span<const typename Network::sample> samples) {
    long double sum = 0;
    for (const auto& [x, target] : samples) {
        const exact_values y = exact_outputs(Network::layers, parameters, widened(x));
        for (std::size_t k = 0; k < y.size(); ++k) {
            const long double miss = target[k] - y[k];
            sum += classifies<Network> ? -target[k] * std::log(y[k]) : miss * miss / Network::output_count;
        }
    }
    return sum / static_cast<long double>(samples.size());
}

template <class Network>
exact_values finite_differences(const Network& net, std::span<const typename Network::sample> samples) {
    constexpr long double step = 1e-6L;
    exact_values gradient, parameters = widened(net.parameters);
    for (long double& value : parameters) {
        const long double kept = std::exchange(value, value + step);
        const long double above = exact_error<Network>(parameters, samples);
        value = kept - step;
        gradient.push_back((above - exact_error<Network>(parameters, samples)) / (2 * step));
        value = kept;
    }
    return gradient;
}

template <class T>
using sigmoids =
    network<T, input<3>, dense<5, tansig>, dense<4, logsig, no_bias>, dense<3, bipolar>, dense<2, purelin>>;
template <class T>
using rectifiers = network<T, input<3>, dense<7, relu>, dense<3, leaky_relu, no_bias>, dense<4, elu>, dense<3, silu>,
                           dense<3, gelu>, dense<2, softplus>>;
template <class T>
using small_classifier = network<T, input<3>, dense<3, softmax, no_bias>>;
template <class T>
using looped_classifier = network<T, input<13>, dense<17, tansig>, dense<19, silu, no_bias>, dense<11, softmax>>;

static_assert(std::ranges::all_of(looped_classifier<float>::layers, [](layer_shape layer) {
    return layer.weight_count() > detail::most_unrolled_weights;
}));

}  // namespace

TEST_CASE_TEMPLATE("gradients match finite differences", Network, sigmoids<float>, sigmoids<double>, rectifiers<float>,
                   rectifiers<double>, small_classifier<float>, small_classifier<double>, looped_classifier<float>,
                   looped_classifier<double>) {
    constexpr double tolerance = sizeof(typename Network::scalar) == 4 ? 2e-5 : 1e-9;
    const Network net = Network::random(3);
    // The small networks get more than one block of samples, and a ragged last one.
    const auto samples = random_samples<Network>(Network::parameter_count < 200 ? 71 : 5);

    const auto batch = assess(net, samples);
    CHECK(std::abs(batch.error - exact_error<Network>(widened(net.parameters), samples)) < tolerance);
    CHECK(distance(batch.gradient, finite_differences(net, samples)) < tolerance);

    // At rate 1, `learn` descends the cross-entropy, or half the summed squares.
    constexpr long double scale = classifies<Network> ? 1 : Network::output_count / 2.0L;
    exact_values expected = finite_differences(net, std::span(samples).first(1));
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = net.parameters[i] - scale * expected[i];
    Network stepped = net;
    learn(stepped, samples[0], 1);
    CHECK(distance(stepped.parameters, expected) < tolerance);
}
