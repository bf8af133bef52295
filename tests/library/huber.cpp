// The Huber loss: its value and gradient, and that outliers at any distance leave a fit where it belongs.

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include <netbake/netbake.hpp>

using namespace netbake;

namespace {

using curve = network<double, input<1>, dense<4, tansig>, dense<1, purelin>>;

/// A sine, in which every tenth target is replaced by `outlier`.
std::vector<curve::sample> spoilt_sine(double outlier) {
    std::vector<curve::sample> samples;
    for (int i = 0; i < 301; ++i) {
        const double x = i / 150.0 - 1;
        samples.push_back({{x}, {i % 10 == 5 ? outlier : std::sin(2 * x)}});
    }
    return samples;
}

double worst_error(const curve& net) {
    double worst = 0;
    for (int i = -9; i <= 9; ++i) worst = std::fmax(worst, std::abs(net({i / 10.0})[0] - std::sin(i / 5.0)));
    return worst;
}

using line = network<double, input<1>, dense<1, purelin>>;

constexpr line line_through_outlier = [] {
    const std::array<line::sample, 7> samples{
        {{{-3}, {-6}}, {{-2}, {-4}}, {{-1}, {-2}}, {{0}, {500}}, {{1}, {2}}, {{2}, {4}}, {{3}, {6}}}};
    return train(line{}, samples, trainlm{.performance = performance::huber, .huber_threshold = 0.01}, {.epochs = 30})
        .net;
}();
// The spread is 6, so the threshold is 0.06, and six good samples share the outlier's pull.
static_assert(line_through_outlier.parameters[0] > 1.999 && line_through_outlier.parameters[0] < 2.001);
static_assert(line_through_outlier.parameters[1] > 0.009 && line_through_outlier.parameters[1] < 0.011);

}  // namespace

TEST_CASE("outliers at any distance do not drag a fit on the Huber loss") {
    const curve start = curve::random(1);
    CHECK(worst_error(train(start, spoilt_sine(30), trainlm{}, {.epochs = 50}).net) > 1);
    for (const double outlier : {30.0, -9999.0, 1e30}) {
        CAPTURE(outlier);
        const auto samples = spoilt_sine(outlier);
        CHECK(worst_error(train(start, samples, trainlm{.performance = performance::huber}, {.epochs = 50}).net) <
              0.02);
        const adam in_batches{.lr = 0.01, .batch_size = 32, .performance = performance::huber};
        CHECK(worst_error(train(start, samples, in_batches, {.epochs = 300}).net) < 0.05);
    }
}

TEST_CASE("validation samples are scored by the same Huber loss") {
    const auto samples = spoilt_sine(30);
    const auto fit = train(curve::random(1), samples, trainlm{.performance = performance::huber}, {.epochs = 5},
                           validate_on(samples));
    CHECK(fit.validation_error.value_or(0) == doctest::Approx(fit.error));
    CHECK(assess(fit.net, samples, performance::huber).error == doctest::Approx(fit.error));
}

TEST_CASE("the Huber gradient of several outputs matches finite differences") {
    using pair = network<double, input<1>, dense<3, tansig>, dense<2, tansig>>;
    pair net = pair::random(2);
    std::vector<pair::sample> samples;
    for (int i = 0; i < 37; ++i) {
        const double x = i / 18.0 - 1;
        const auto y = net({x});
        samples.push_back({{x}, {y[0] + 0.01, y[1] + (i % 3 == 0 ? 2 : 0)}});
    }
    const auto gradient = assess(net, samples, performance::huber).gradient;
    for (std::size_t i = 0; i < gradient.size(); ++i) {
        const auto error_after = [&](double step) {
            pair moved = net;
            moved.parameters[i] += step;
            return assess(moved, samples, performance::huber).error;
        };
        CHECK(gradient[i] == doctest::Approx((error_after(1e-6) - error_after(-1e-6)) / 2e-6).epsilon(1e-7));
    }
}
