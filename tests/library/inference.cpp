#include <doctest/doctest.h>

#include "library/problems.hpp"

using namespace netbake;
using namespace netbake::testing;

namespace {

template <class Activation, class T>
T on_a_vector(T s) {
    std::array<T, kernels::native_lanes<T>> lanes;
    lanes.fill(s);
    kernels::store(lanes.data(),
                   detail::formula<T, Activation::kind>{}.value(kernels::load<kernels::vec<T>>(lanes.data())));
    return lanes.back();
}

/// The error in units in the last place of the exact value.
template <class T>
double ulps(activation kind, T s, T got) {
    const long double wanted = exact(kind, s);
    const auto rounded = std::abs(static_cast<T>(wanted));
    return static_cast<double>(std::abs(got - wanted) / (std::nextafter(rounded, 2 * rounded + 1) - rounded));
}

template <class Activation, class T>
void check_accuracy() {
    double worst = 0;
    T size = T(1e-12);
    while ((size *= T(1.003)) < 80) {
        for (const T s : {size, -size}) {
            // In gelu's left tail, rounding s * s / 2 alone moves the value by that many units.
            const bool in_tail = Activation::kind == activation::gelu && s < -1;
            if (in_tail && s < -12) continue;
            for (const T got : {Activation{}(s), on_a_vector<Activation>(s)}) {
                const double error = ulps(Activation::kind, s, got) - (in_tail ? s * s : 0);
                if (std::isnan(error) || error > worst) worst = error;
            }
        }
    }

    CHECK(worst <= 5);
}

/// The value far from zero, where each activation is constant or linear.
template <class T>
T limit_of(activation kind, T s) {
    const bool bounded = kind == activation::tansig || kind == activation::logsig || kind == activation::bipolar;
    if (s > 0) return bounded ? 1 : s;
    if (kind == activation::purelin) return s;
    if (kind == activation::leaky_relu) return s * T(0.01);
    return kind == activation::tansig || kind == activation::bipolar || kind == activation::elu ? -1 : 0;
}

template <class Activation, class T>
void check_limits() {
    constexpr T largest = std::numeric_limits<T>::max(), infinity = std::numeric_limits<T>::infinity();
    static constexpr std::array extremes{T(1e10), T(-1e10), largest, -largest, infinity, -infinity};
    constexpr auto folded = [] {
        auto results = extremes;
        for (T& s : results) s = Activation{}(s);
        return results;
    }();
    for (std::size_t i = 0; i < extremes.size(); ++i) {
        const T s = extremes[i], limit = limit_of(Activation::kind, s);
        CAPTURE(s);
        CHECK(folded[i] == limit);
        CHECK(Activation{}(s) == limit);
        CHECK(on_a_vector<Activation>(s) == limit);
    }
    CHECK(std::isnan(Activation{}(std::numeric_limits<T>::quiet_NaN())));
    CHECK(std::isnan(on_a_vector<Activation>(std::numeric_limits<T>::quiet_NaN())));
}

/// Checks one layer of sigmoids against Nguyen and Widrow's rule, for inputs in the given ranges.
void check_spread(layer_shape layer, const double* w, double active_range, const std::vector<value_range>& ranges) {
    const auto varying = std::ranges::count_if(ranges, [](value_range range) { return range.high > range.low; });
    const auto neurons = static_cast<double>(layer.neurons);
    const double length = 0.7 * active_range * std::pow(neurons, 1 / static_cast<double>(varying));
    for (std::size_t n = 0; n < layer.neurons; ++n) {
        const double* row = w + n * layer.inputs;
        double squares = 0, at_midpoint = w[layer.weight_count() + n];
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

constexpr network<float, input<1>, dense<1, tansig>> one_tansig{{1, 0}};
static_assert(distance(one_tansig({0.5}), std::array{0.462117}) < 1e-6);
constexpr auto baked_tansig = bake(one_tansig);
static_assert(distance(baked_tansig({0.5}), std::array{0.462117}) < 1e-6);

using narrow = network<float, input<3>, dense<7, tansig>, dense<1, logsig, no_bias>>;
using wide = network<float, input<17>, dense<70, relu>, dense<9, softmax>>;

}  // namespace

TEST_CASE_TEMPLATE("an activation is accurate and reaches its limits", Activation, purelin, tansig, logsig, bipolar,
                   relu, leaky_relu, elu, silu, gelu, softplus) {
    check_accuracy<Activation, float>();
    check_accuracy<Activation, double>();
    check_limits<Activation, float>();
    check_limits<Activation, double>();
}

TEST_CASE_TEMPLATE("softmax is exact far from zero", T, float, double) {
    static constexpr network<T, input<1>, dense<3, softmax>> net{{1, 1, 1, -1, 0, 1}};
    constexpr std::array expected{0.090031, 0.244728, 0.665241};
    static_assert(distance(net({1001}), expected) < 1e-6 && distance(bake(net)({-1001}), expected) < 1e-6);
    for (const T x : {T(1001), T(-1001)}) {
        CHECK(distance(net({x}), expected) < 1e-6);
        CHECK(distance(bake(net)({x}), expected) < 1e-6);
    }
}

TEST_CASE("the last layer's activation is applied") {
    CHECK(one_tansig({0.5})[0] == doctest::Approx(0.462117));
    CHECK(bake(one_tansig)({0.5})[0] == doctest::Approx(0.462117));
}

TEST_CASE_TEMPLATE("bake agrees with the network", Network, gate, narrow, wide) {
    using T = typename Network::scalar;
    constexpr double tolerance = sizeof(T) == 4 ? 1e-5 : 1e-14;
    constexpr std::size_t outputs = Network::output_count;
    static constexpr Network net = Network::random(5);
    static constexpr auto fast = bake(net);
    constexpr std::array<T, Network::input_count> probe{T(0.25), T(-0.5)};
    static_assert(distance(fast(probe), net(probe)) < tolerance);

    for (const std::size_t rows : {0U, 1U, 3U, 7U, 9U, 17U, 64U, 131U}) {
        CAPTURE(rows);
        const auto samples = random_samples<Network>(rows);
        // The rows start one value in, so that they are not aligned; y has a guard value at each end.
        std::vector<T> x(1), y(rows * outputs + 2, 99);
        for (const auto& s : samples) x.insert(x.end(), s.input.begin(), s.input.end());
        fast.predict_batch(x.data() + 1, y.data() + 1, rows);
        CHECK((y.front() == 99 && y.back() == 99));
        for (std::size_t q = 0; q < rows; ++q) {
            const auto expected = exact_outputs(Network::layers, widened(net.parameters), widened(samples[q].input));
            CHECK(distance(expected, net(samples[q].input)) < tolerance);
            CHECK(distance(expected, fast.predict(samples[q].input)) < tolerance);
            CHECK(distance(expected, std::span(y).subspan(1 + q * outputs, outputs)) < tolerance);
        }
    }
}

TEST_CASE_TEMPLATE("the Jacobian agrees with central differences", Network, gate, narrow, wide) {
    using T = typename Network::scalar;
    constexpr double tolerance = sizeof(T) == 4 ? 1e-5 : 1e-8, step = 1e-6;
    static constexpr Network net = Network::random(5);
    constexpr std::array<T, Network::input_count> x{T(0.25), T(-0.5)};
    constexpr auto at_compile_time = jacobian(net, x);
    const auto at_run_time = bake(net).jacobian(x);
    for (std::size_t i = 0; i < x.size(); ++i) {
        auto above = widened(x), below = above;
        above[i] += step, below[i] -= step;
        const auto high = exact_outputs(Network::layers, widened(net.parameters), above);
        const auto low = exact_outputs(Network::layers, widened(net.parameters), below);
        for (std::size_t k = 0; k < Network::output_count; ++k) {
            CHECK(std::abs(at_run_time[k][i] - (high[k] - low[k]) / (2 * step)) < tolerance);
            CHECK(std::abs(at_run_time[k][i] - at_compile_time[k][i]) < tolerance);
        }
    }
}

TEST_CASE("Nguyen-Widrow spreads each layer over the range of its inputs") {
    using deep = network<double, input<3>, dense<5, logsig>, dense<4, tansig>, dense<1, bipolar>>;
    constexpr deep net = deep::random(9, {{0, 10}, {4, 4}, {-3, -1}});
    const double* w = net.parameters.data();
    check_spread(deep::layers[0], w, 4, {{0, 10}, {4, 4}, {-3, -1}});
    check_spread(deep::layers[1], w += deep::layers[0].parameter_count(), 2, std::vector(5, value_range{0, 1}));
    check_spread(deep::layers[2], w + deep::layers[1].parameter_count(), 4, std::vector(4, value_range{-1, 1}));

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
