// Every form of back-propagation agrees with finite differences of a plain forward pass in long double.

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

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

/// The gradient of `exact_error`, by central differences.
template <class Network>
exact_values finite_differences(const Network& net, std::span<const typename Network::sample> samples) {
    constexpr long double step = 1e-6L;
    exact_values parameters = widened(net.parameters);
    exact_values gradient;
    for (long double& value : parameters) {
        const long double kept = value;
        value = kept + step;
        const long double above = exact_error<Network>(parameters, samples);
        value = kept - step;
        const long double below = exact_error<Network>(parameters, samples);
        gradient.push_back((above - below) / (2 * step));
        value = kept;
    }
    return gradient;
}

/// For each output, its derivatives by the parameters, by forward differences.
template <class Network>
std::vector<exact_values> exact_jacobian(const exact_values& parameters, const exact_values& x) {
    constexpr long double step = 1e-9L;
    const exact_values y = exact_outputs(Network::layers, parameters, x);
    std::vector<exact_values> rows(y.size());
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        exact_values moved = parameters;
        moved[i] += step;
        const exact_values moved_y = exact_outputs(Network::layers, moved, x);
        for (std::size_t k = 0; k < y.size(); ++k) rows[k].push_back((moved_y[k] - y[k]) / step);
    }
    return rows;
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

TEST_CASE_TEMPLATE("an online epoch is `learn` on each sample in turn", Network, sigmoids<double>, rectifiers<float>,
                   looped_classifier<double>) {
    const auto samples = random_samples<Network>(9);
    Network stepped = Network::random(3);
    const Network trained = train(stepped, samples, online{.lr = 0.05}, {.epochs = 2}).net;
    for (std::size_t k = 0; k < 2 * samples.size(); ++k) {
        learn(stepped, samples[k % samples.size()], typename Network::scalar(0.05));
    }
    CHECK(distance(trained.parameters, stepped.parameters) < (sizeof(typename Network::scalar) == 4 ? 1e-5 : 1e-13));
}

template <std::size_t Outputs>
using shallow = network<double, input<3>, dense<13, tansig>, dense<Outputs>>;

TEST_CASE_TEMPLATE("a trainlm step solves the normal equations of the Jacobian", Network, shallow<1>, shallow<4>,
                   sigmoids<double>, network<double, input<3>, dense<2>>) {
    const Network net = Network::random(3);
    const auto samples = random_samples<Network>(141);
    const trainlm trainer{.mu = 1, .performance = performance::sse};
    double mu = 0;  // of the step that was taken, after which the report's has already been lowered
    const auto note_mu = [&](const epoch_report& report) { mu = report.mu / trainer.mu_dec; };
    const Network stepped = train(net, samples, trainer, {.epochs = 1}, on_epoch(note_mu)).net;

    const exact_values w = widened(net.parameters);
    exact_values step(w.size());
    for (std::size_t i = 0; i < w.size(); ++i) step[i] = stepped.parameters[i] - w[i];

    // The equations are mu * step + J^T (J * step - e) = 0.
    exact_values residual(w.size());
    for (std::size_t i = 0; i < w.size(); ++i) residual[i] = mu * step[i];
    for (const auto& [x, target] : samples) {
        const exact_values y = exact_outputs(Network::layers, w, widened(x));
        const std::vector<exact_values> jacobian_rows = exact_jacobian<Network>(w, widened(x));
        for (std::size_t k = 0; k < y.size(); ++k) {
            const exact_values& row = jacobian_rows[k];
            const long double miss = std::inner_product(row.begin(), row.end(), step.begin(), y[k] - target[k]);
            for (std::size_t i = 0; i < w.size(); ++i) residual[i] += row[i] * miss;
        }
    }
    CHECK(distance(residual, exact_values(w.size())) < 1e-5);
}
