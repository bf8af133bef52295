// Typed networks and their baked forms, against a forward pass in long double.

#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include <doctest/doctest.h>

#include "library/problems.hpp"

using namespace netbake;
using namespace netbake::testing;

namespace {

constexpr network<float, input<1>, dense<1, tansig>> one_tansig{{1, 0}};
static_assert(distance(one_tansig({0.5}), std::array{0.462117}) < 1e-6);
constexpr auto baked_tansig = bake(one_tansig);
static_assert(distance(baked_tansig({0.5}), std::array{0.462117}) < 1e-6);

using narrow = network<float, input<3>, dense<7, tansig>, dense<1, logsig, no_bias>>;
using wide = network<float, input<17>, dense<70, relu>, dense<9, softmax>>;
using sparse = network<double, input<2>, dense<25, relu>, dense<57, purelin>, dense<2, tansig>>;

template <class Network>
constexpr detail::row_kernel kernel_of_layer(std::size_t k) {
    const bool follows_relu = k > 0 && Network::layers[k - 1].function == activation::relu;
    return detail::kernel_for(Network::layers[k], sizeof(typename Network::scalar), follows_relu);
}

// Between them, these networks reach every kernel, and both kinds of batch.
static_assert(kernel_of_layer<narrow>(0) == detail::row_kernel::small_layer);
static_assert(kernel_of_layer<narrow>(1) == detail::row_kernel::single_neuron);
static_assert(kernel_of_layer<wide>(0) == detail::row_kernel::wide);
static_assert(kernel_of_layer<sparse>(1) == detail::row_kernel::zero_skipping);
static_assert(kernel_of_layer<sparse>(2) == detail::row_kernel::grouped);
static_assert(detail::baked_steps<narrow>::by_columns);
static_assert(!detail::baked_steps<sparse>::by_columns);

}  // namespace

TEST_CASE("every weight has a place of its own, within the stored array") {
    for (const std::size_t number_bytes : {4U, 8U}) {
        for (std::size_t neurons = 1; neurons <= 70; ++neurons) {
            for (std::size_t inputs = 1; inputs <= 9; ++inputs) {
                const std::size_t group = detail::plan_group({inputs, neurons}, number_bytes);
                const kernels::packing order{inputs, neurons, group, number_bytes};
                const std::vector<int> ones(inputs * neurons, 1);
                std::vector<int> stored(order.weight_count());
                detail::pack(order, ones.data(), stored.data());
                bool all_are_in_place = std::ranges::count(stored, 1) == std::ssize(ones);
                for (std::size_t k = 0; k < ones.size(); ++k) {
                    all_are_in_place = all_are_in_place && stored.at(order.index(k / inputs, k % inputs)) == 1;
                }
                REQUIRE(all_are_in_place);
            }
        }
    }
}

TEST_CASE_TEMPLATE("softmax is exact far from zero", T, float, double) {
    static constexpr network<T, input<1>, dense<3, softmax>> net{{1, 1, 1, -1, 0, 1}};
    constexpr std::array expected{0.090031, 0.244728, 0.665241};
    static_assert(distance(net({1001}), expected) < 1e-6);
    static_assert(distance(bake(net)({-1001}), expected) < 1e-6);
    for (const T x : {T(1001), T(-1001)}) {
        CHECK(distance(net({x}), expected) < 1e-6);
        CHECK(distance(bake(net)({x}), expected) < 1e-6);
    }
}

TEST_CASE_TEMPLATE("softmax reaches its limit at an infinite net input", T, float, double) {
    constexpr network<T, input<1>, dense<3, softmax>> net{{-1, 1, -1, 0, 0, 0}};
    constexpr T infinity = std::numeric_limits<T>::infinity();
    CHECK(net({infinity}) == std::array<T, 3>{0, 1, 0});
    CHECK(bake(net)({infinity}) == std::array<T, 3>{0, 1, 0});
    CHECK(bake(net)({-infinity}) == std::array<T, 3>{0.5, 0, 0.5});

    constexpr std::size_t rows = 83;
    const std::vector<T> x(rows, infinity);
    std::vector<T> y(3 * rows);
    bake(net).predict_batch(x.data(), y.data(), rows);
    for (std::size_t k = 0; k < y.size(); ++k) CHECK(y[k] == (k % 3 == 1 ? 1 : 0));
}

TEST_CASE("the last layer's activation is applied") {
    CHECK(one_tansig({0.5})[0] == doctest::Approx(0.462117));
    CHECK(bake(one_tansig)({0.5})[0] == doctest::Approx(0.462117));
}

TEST_CASE_TEMPLATE("bake agrees with the network", Network, gate, narrow, wide, sparse) {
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
        // The rows start one value in, so that they are not aligned. y has a guard value at each end.
        constexpr T guard = 99;
        std::vector<T> x(1);
        std::vector<T> y(rows * outputs + 2, guard);
        for (const auto& sample : samples) x.insert(x.end(), sample.input.begin(), sample.input.end());
        fast.predict_batch(x.data() + 1, y.data() + 1, rows);
        CHECK(y.front() == guard);
        CHECK(y.back() == guard);
        for (std::size_t r = 0; r < rows; ++r) {
            const auto expected = exact_outputs(Network::layers, widened(net.parameters), widened(samples[r].input));
            CHECK(distance(expected, net(samples[r].input)) < tolerance);
            CHECK(distance(expected, fast.predict(samples[r].input)) < tolerance);
            CHECK(distance(expected, std::span(y).subspan(1 + r * outputs, outputs)) < tolerance);
        }
    }
}

TEST_CASE_TEMPLATE("the Jacobian agrees with central differences", Network, gate, narrow, wide, sparse) {
    using T = typename Network::scalar;
    constexpr double tolerance = sizeof(T) == 4 ? 1e-5 : 1e-8;
    constexpr double step = 1e-6;
    static constexpr Network net = Network::random(5);
    constexpr std::array<T, Network::input_count> x{T(0.25), T(-0.5)};
    constexpr auto at_compile_time = jacobian(net, x);
    const auto at_run_time = bake(net).jacobian(x);
    for (std::size_t i = 0; i < x.size(); ++i) {
        const auto outputs_moved_by = [&](double change) {
            auto moved = widened(x);
            moved[i] += change;
            return exact_outputs(Network::layers, widened(net.parameters), moved);
        };
        const auto high = outputs_moved_by(step);
        const auto low = outputs_moved_by(-step);
        for (std::size_t k = 0; k < Network::output_count; ++k) {
            CHECK(std::abs(at_run_time[k][i] - (high[k] - low[k]) / (2 * step)) < tolerance);
            CHECK(std::abs(at_run_time[k][i] - at_compile_time[k][i]) < tolerance);
        }
    }
}
