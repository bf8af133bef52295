// The random weights that a network starts from.

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include <doctest/doctest.h>

#include "library/problems.hpp"

using namespace netbake;
using namespace netbake::testing;

namespace {

/// Checks one layer of sigmoids against Nguyen and Widrow's rule, for inputs in the given ranges.
void check_spread(layer_shape layer, const double* w, double active_range, const std::vector<value_range>& ranges) {
    const auto varying = std::ranges::count_if(ranges, [](value_range range) { return range.high > range.low; });
    const auto neurons = static_cast<double>(layer.neurons);
    const double length = 0.7 * active_range * std::pow(neurons, 1 / static_cast<double>(varying));
    for (std::size_t n = 0; n < layer.neurons; ++n) {
        const double* row = w + n * layer.inputs;
        double squares = 0;
        double at_midpoint = w[layer.weight_count() + n];
        for (std::size_t i = 0; i < layer.inputs; ++i) {
            squares += std::pow(row[i] * (ranges[i].high - ranges[i].low) / 2, 2);
            at_midpoint += row[i] * (ranges[i].high + ranges[i].low) / 2;
            if (ranges[i].high == ranges[i].low) CHECK(row[i] == 0);
        }
        const double place = layer.neurons == 1 ? 0 : 2 * static_cast<double>(n) / (neurons - 1) - 1;
        CHECK(squares == doctest::Approx(length * length).epsilon(1e-12));
        CHECK(at_midpoint == doctest::Approx(std::copysign(length, row[0]) * place).epsilon(1e-12));
    }
}

}  // namespace

TEST_CASE("Nguyen-Widrow spreads each layer over the range of its inputs") {
    using deep = network<double, input<3>, dense<5, logsig>, dense<4, tansig>, dense<1, bipolar>>;
    constexpr deep net = deep::random(9, {{0, 10}, {4, 4}, {-3, -1}});
    const double* w = net.parameters.data();
    check_spread(deep::layers[0], w, 4, {{0, 10}, {4, 4}, {-3, -1}});
    w += deep::layers[0].parameter_count();
    check_spread(deep::layers[1], w, 2, std::vector(5, value_range{0, 1}));
    w += deep::layers[1].parameter_count();
    check_spread(deep::layers[2], w, 4, std::vector(4, value_range{-1, 1}));

    CHECK(distance(net.parameters, deep::random(9, {{0, 10}, {4, 4}, {-3, -1}}).parameters) < 1e-13);
    CHECK(deep::random(1) != deep::random(2));
    CHECK(gate::random(1, xor_table) == gate::random(1, {{0, 1}, {0, 1}}));
}

TEST_CASE("with one input, the neurons cross zero at even steps across its range") {
    using curve = network<double, input<1>, dense<5, tansig>>;
    const auto w = curve::random(4, {{2, 10}}).parameters;
    for (std::size_t n = 0; n < 5; ++n) CHECK(-w[5 + n] / w[n] == doctest::Approx(10 - 2 * static_cast<double>(n)));
    CHECK(curve::random(4, {{3, 3}}) == curve{});
}

TEST_CASE("other layers start uniform") {
    const auto check_reach = [](std::span<const double> drawn, double reach) {
        const auto [low, high] = std::ranges::minmax(drawn);
        CHECK((-reach <= low && low < -0.9 * reach && 0.9 * reach < high && high <= reach));
    };
    check_reach(network<double, input<24>, dense<10, purelin>>::random(1).parameters, 1);
    check_reach(network<double, input<24>, dense<10, tansig, no_bias>>::random(1).parameters, 1);
    const auto rectified = network<double, input<24>, dense<10, relu>>::random(1).parameters;
    check_reach(rectified, 0.5);
    CHECK(std::ranges::count(std::span(rectified).last(10), 0.0) == 10);
}
