// A scaled network takes and gives the caller's own units in every call.

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "library/problems.hpp"

using namespace netbake;
using namespace netbake::testing;

namespace {

// The identity, between an input of 0...10 and an output of 100...200.
using line = network<double, input<1>, dense<1>>;
constexpr std::array<line::sample, 2> ends{{{{0}, {100}}, {{10}, {200}}}};
constexpr scaled_network stretch(line{{1, 0}}, mapminmax(ends));
static_assert(stretch({2.5})[0] == 125 && bake(stretch)({2.5})[0] == 125);
static_assert(jacobian(stretch, {2.5})[0][0] == 10);
static_assert(stretch.without_scaling() == line{{1, 0}});
static_assert(stretch.input_ranges == std::array{value_range{0, 10}});
static_assert(assess(stretch, ends).error == 0);

constexpr auto fitted = train(scaled_network<line>::random(1, ends), ends, trainlm{}, {.epochs = 5});
static_assert(distance(resume(fitted, ends).net({2.5}), std::array{125.0}) < 1e-4);

// Targets go where the last layer can reach them, and probabilities stay as they are.
static_assert(scaled_network<network<double, input<1>, dense<1, logsig>>>::random(1, ends).output_scaling[0](0) == 100);
static_assert(scaled_network<network<double, input<1>, dense<1, tansig>>>::random(1, ends).output_scaling[0](0) == 150);
static_assert(scaled_network<line>::random(1, {})({3}) == line::random(1)({3}));

/// Moves and stretches each column differently. The first input spans about 736787...736795.
template <class Network>
std::vector<typename Network::sample> samples_in_own_units(std::size_t count) {
    using T = typename Network::scalar;
    auto samples = random_samples<Network>(count);
    for (auto& [x, target] : samples) {
        x[0] = 736791 + 4 * x[0];
        for (std::size_t i = 1; i < x.size(); ++i) x[i] = static_cast<T>(i) * (x[i] + 3);
        if constexpr (classifies<Network>) continue;
        for (std::size_t k = 0; k < target.size(); ++k) target[k] = static_cast<T>(k + 1) * (10 * target[k] + 20);
    }
    return samples;
}

using small = network<double, input<3>, dense<4, tansig>, dense<2>>;
using wide = network<float, input<19>, dense<5, tansig>, dense<3>>;

template <class Network, class Trainer>
void check_trains_as_on_scaled_samples(const Trainer& trainer) {
    constexpr double tolerance = sizeof(typename Network::scalar) == 4 ? 1e-4 : 1e-10;
    const auto samples = samples_in_own_units<Network>(150);
    const auto scale = mapminmax(samples);
    auto scaled = samples;
    for (auto& each : scaled) each = scale(each);

    const auto by_hand = train(Network::random(1), std::span(scaled).first(100), trainer, {.epochs = 4},
                               validate_on(std::span(scaled).last(50)));

    const auto start = scaled_network<Network>::random(1, samples);
    const auto training = std::span(samples).first(100);
    const auto validation = validate_on(std::span(samples).last(50));
    std::size_t reports_with_scaling = 0;
    const on_epoch watch([&](const epoch_report&, const scaled_network<Network>& net) {
        if (net.output_scaling == start.output_scaling) ++reports_with_scaling;
    });
    const auto first_half = train(start, training, trainer, {.epochs = 2}, validation, watch);
    const auto fit = resume(first_half, training, {}, validation, watch);

    CHECK(reports_with_scaling == 5);
    CHECK(distance(fit.net.parameters, by_hand.net.parameters) < tolerance);
    CHECK(fit.error == doctest::Approx(by_hand.error).epsilon(tolerance));
    CHECK(*fit.validation_error == doctest::Approx(*by_hand.validation_error).epsilon(tolerance));
    CHECK(assess(fit.net, training).error == doctest::Approx(fit.error).epsilon(tolerance));

    const auto& x = samples[0].input;
    CHECK(distance(fit.net(x), scale.target.reverse(by_hand.net(scale.input(x)))) < 100 * tolerance);
}

}  // namespace

TEST_CASE("a scaled network trains as its layers do on samples that were scaled by hand") {
    check_trains_as_on_scaled_samples<small>(trainlm{});
    check_trains_as_on_scaled_samples<small>(online{.lr = 0.01});
    check_trains_as_on_scaled_samples<wide>(online{.lr = 0.01});
    check_trains_as_on_scaled_samples<wide>(adam{.batch_size = 32});
}

TEST_CASE("learn takes a sample in own units") {
    const auto samples = samples_in_own_units<small>(10);
    auto net = scaled_network<small>::random(1, samples);
    small by_hand = net.without_scaling();
    CHECK(learn(net, samples[3], 0.1) == doctest::Approx(learn(by_hand, mapminmax(samples)(samples[3]), 0.1)));
    CHECK(distance(net.parameters, by_hand.parameters) < 1e-14);
}

TEST_CASE("a scaled classifier scales only its inputs") {
    using classifier = patternnet<3, 4, 3>;
    const auto samples = samples_in_own_units<classifier>(100);
    const auto start = scaled_network(classifier::random(1), mapminmax(samples));
    const auto fit = train(start, samples, trainlm{}, {.goal = 0.03});
    CHECK(fit.stopped_by == stop_reason::goal);
    CHECK(fit.epochs > 0);
    const auto y = fit.net(samples[0].input);
    CHECK(y[0] + y[1] + y[2] == doctest::Approx(1));
    CHECK(distance(y, samples[0].target) < 0.5);
}

TEST_CASE_TEMPLATE("a baked scaled network keeps the digits of an input far from zero", Network, small, wide,
                   network<float, input<1>, dense<3, tansig>, dense<1>>) {
    using T = typename Network::scalar;
    constexpr std::size_t inputs = Network::input_count;
    constexpr std::size_t outputs = Network::output_count;
    constexpr double tolerance = sizeof(T) == 4 ? 1e-4 : 1e-12;  // of outputs up to about 100

    // Enough rows for several blocks, and a ragged last one.
    const auto samples = samples_in_own_units<Network>(601);
    const auto net = scaled_network<Network>::random(1, samples);
    const auto exact_at = [&](exact_values x) {
        const auto apply = [](const auto& maps, exact_values& row) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                row[i] = (row[i] - maps[i].offset) * maps[i].gain + maps[i].shift;
            }
        };
        apply(net.input_scaling, x);
        exact_values y = exact_outputs(Network::layers, widened(net.parameters), x);
        apply(net.output_scaling, y);
        return y;
    };

    const auto fast = bake(net);
    std::vector<T> x;
    for (const auto& each : samples) x.insert(x.end(), each.input.begin(), each.input.end());
    std::vector<T> y(samples.size() * outputs);
    fast.predict_batch(x.data(), y.data(), samples.size());
    for (std::size_t q = 0; q < samples.size(); ++q) {
        const exact_values expected = exact_at(widened(samples[q].input));
        CHECK(distance(net(samples[q].input), expected) < tolerance);
        CHECK(distance(fast(samples[q].input), expected) < tolerance);
        CHECK(distance(std::span(y).subspan(q * outputs, outputs), expected) < tolerance);
    }

    const auto slopes = fast.jacobian(samples[0].input);
    for (std::size_t i = 0; i < inputs; ++i) {
        constexpr long double step = 0x1p-14L;
        exact_values above = widened(samples[0].input);
        exact_values below = above;
        above[i] += step;
        below[i] -= step;
        for (std::size_t k = 0; k < outputs; ++k) {
            const long double expected = (exact_at(above)[k] - exact_at(below)[k]) / (2 * step);
            CHECK(std::abs(slopes[k][i] - expected) < std::max(tolerance, 1e-6));
        }
    }
}
