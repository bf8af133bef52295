// The toolbox's shapes, delta rules, error surface and scaling. Most of it is checked by the compiler.

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>
#include <vector>

#include "library/problems.hpp"
#include "library/trace_files.hpp"

using namespace netbake;
using namespace netbake::testing;
using nlohmann::json;

namespace {

template <std::size_t Size>
std::array<double, Size> numbers(const json& list) {
    REQUIRE(list.size() == Size);
    return list.get<std::array<double, Size>>();
}

// newff, initff and simuff
static_assert(fitnet<3>::parameter_count == 51 && fitnet<3>::random(1) != fitnet<3>::random(2));
static_assert(distance(fitnet<1, 1>{{1, 0, 2, 3}}({0.5}), std::array{2 * 0.462117 + 3}) < 1e-6);
static_assert(distance(patternnet<1, 1, 3>{{0, 0, 0, 0, 0, 1000, 1001, 1002}}({0}),
                       std::array{0.090031, 0.244728, 0.665241}) < 1e-6);

// The activations by themselves
static_assert(purelin{}(-3.0) == -3 && logsig{}(0.0) == 0.5);
static_assert(distance(std::array{tansig{}(1.0), bipolar{}(1.0)}, std::array{0.761594, 0.462117}) < 1e-6);

// The delta rules, for an output layer and then a hidden one
constexpr std::array outputs{0.5, 0.25};
constexpr std::array next_delta{1.0, 10.0, 100.0};
static_assert(deltalin(outputs, {2, 4}) == std::array{2.0, 4.0});
static_assert(deltatan(outputs, {2, 4}) == std::array{1.5, 3.75});
static_assert(deltalog(outputs, {2, 4}) == std::array{0.5, 0.75});
static_assert(deltatan(std::array{0.5F}, {2}) == std::array{1.5F});
static_assert(deltalin(outputs, next_delta, {1, 2, 3, 4, 5, 6}) == std::array{531.0, 642.0});
static_assert(deltatan(outputs, next_delta, {1, 2, 3, 4, 5, 6}) == std::array{531 * 0.75, 642 * 0.9375});

// errsurf
constexpr std::array<sample<double, 1, 1>, 2> line{{{{0}, {1}}, {{1}, {3}}}};
static_assert(errsurf(line, std::array{0.0, 1.0, 2.0}, std::array{0.0, 1.0}, purelin{}) ==
              std::array{std::array{10.0, 5.0, 2.0}, std::array{4.0, 1.0, 0.0}});

// mapminmax, with an input far from zero, a constant input and a constant target
using reading = sample<double, 2, 2>;
constexpr std::array<reading, 3> readings{
    {{{736795, 101325}, {100, 7}}, {{736787, 101325}, {228, 7}}, {{736789, 101325}, {132, 7}}}};
constexpr auto scale = mapminmax(readings);
static_assert(scale(readings[0]).input == std::array{1.0, 0.0} && scale(readings[0]).target == std::array{-1.0, 0.0});
static_assert(scale.input({736799, 5}) == std::array{2.0, 0.0}, "no clamping, and a constant stays at 0");
static_assert(scale.target.reverse({-0.5, 0.3}) == readings[2].target);
static_assert(mapminmax(readings, {0, 1}).input(readings[2].input) == std::array{0.25, 0.0});
static_assert(mapminmax(std::span<const reading>{}).input({3, 4}) == std::array{3.0, 4.0});

}  // namespace

TEST_CASE("deltalog gives the lecture's deltas") {
    const json trace = read_trace("textbook_example");
    auto w = numbers<8>(trace["initial_weights"]);
    REQUIRE_FALSE(trace["steps"].empty());
    for (const json& step : trace["steps"]) {
        const double y = step["output"];
        const auto at_output = deltalog(std::array{y}, {step["target"].get<double>() - y});
        const auto at_hidden = deltalog(numbers<4>(step["hidden_output"]), at_output, {w[4], w[5], w[6], w[7]});
        CHECK(std::abs(at_output[0] - step["output_delta"].get<double>()) <= trace["tolerance"].get<double>());
        CHECK(distance(at_hidden, numbers<4>(step["hidden_delta"])) <= trace["tolerance"].get<double>());
        w = numbers<8>(step["weights_after"]);
    }
}

TEST_CASE("errsurf reproduces its trace") {
    const json trace = read_trace("errsurf");
    REQUIRE(trace["activation"] == "logsig");
    std::vector<sample<double, 1, 1>> samples(trace["inputs"].size());
    for (std::size_t q = 0; q < samples.size(); ++q) {
        samples[q] = {{trace["inputs"][q].get<double>()}, {trace["targets"][q].get<double>()}};
    }
    const auto surface =
        errsurf(samples, numbers<13>(trace["weight_values"]), numbers<9>(trace["bias_values"]), logsig{});
    for (std::size_t row = 0; row < surface.size(); ++row) {
        CHECK(distance(surface[row], numbers<13>(trace["sse"][row])) <= trace["tolerance"].get<double>());
    }
}

TEST_CASE("a fitnet learns a curve from samples that mapminmax scaled in place") {
    using curve = fitnet<1, 3>;
    std::vector<curve::sample> samples;
    for (int rpm = 1000; rpm <= 3000; rpm += 100) samples.emplace_back(rpm, 1e-4 * rpm * rpm);
    const auto scaled = mapminmax(samples);
    for (auto& each : samples) each = scaled(each);
    const auto fit = train(curve::random(1), samples, trainlm{}, {.epochs = 100});
    CHECK(scaled.target.reverse(fit.net(scaled.input({2050})))[0] == doctest::Approx(420.25).epsilon(1e-3));
}
