// Training walks downhill on the error surface. Three features of that landscape decide where it ends.

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "lesson.hpp"

using namespace netbake;

namespace {

// One neuron has only a weight and a bias, so its whole surface can be drawn.
using neuron = network<double, input<1>, dense<1, logsig>>;

// The inner two samples ask for a rising curve and the outer two for a falling one. No neuron can please all four.
constexpr std::array<neuron::sample, 4> samples{{{{-5}, {0.8}}, {{-0.5}, {0.1}}, {{0.5}, {0.9}}, {{5}, {0.2}}}};

template <std::size_t Count>
std::array<double, Count> steps(double first, double step) {
    std::array<double, Count> values{};
    for (std::size_t i = 0; i < Count; ++i) values[i] = first + step * static_cast<double>(i);
    return values;
}

char shade_of(double error) {
    constexpr std::string_view shades = " .:-=+*#%@";
    constexpr double lowest_error = 0.29;  // about the bottom of this surface
    constexpr double shades_per_unit = 6;
    const double level = std::clamp((error - lowest_error) * shades_per_unit, 0.0, double{shades.size() - 1});
    return shades[static_cast<std::size_t>(level)];
}

void draw_surface() {
    const auto weights = steps<65>(-2, 0.125);
    const auto biases = steps<13>(3, -0.5);
    const auto surface = errsurf(samples, weights, biases, logsig{});

    std::puts("bias   summed squared error: the more ink, the higher");
    for (std::size_t row = 0; row < biases.size(); ++row) {
        std::printf("%4.1f |", biases[row]);
        for (const double error : surface[row]) std::putchar(shade_of(error));
        std::puts("|");
    }
    std::puts("     -2               0               2               4               6  weight\n");
}

template <class Trainer>
auto descend(const neuron& start, Trainer trainer, const stop_rules& rules = {}) {
    trainer.performance = performance::sse;
    const auto fit = train(start, samples, trainer, rules);
    std::printf("%-7s from (%g, %g) to (%.3f, %.3f) in %zu epochs, error %.4f\n", std::string(Trainer::name).c_str(),
                start.parameters[0], start.parameters[1], fit.net.parameters[0], fit.net.parameters[1], fit.epochs,
                fit.error);
    return fit;
}

void local_minimum() {
    const auto left = descend({{-1, 1}}, traingd{.lr = 0.2});
    const auto right = descend({{3, 1}}, traingd{.lr = 5});
    conclude("Both runs end where the slope vanishes, but the second is caught in a local minimum.",
             left.stopped_by == stop_reason::min_grad && right.stopped_by == stop_reason::min_grad &&
                 right.error > 3 * left.error);
}

// With a large bias the neuron answers 1 to everything, and a small change of its weights changes nothing.
void flat_region() {
    const neuron saturated{{0, 15}};
    const auto by_slope = descend(saturated, traingd{.lr = 0.2}, {.epochs = 100, .min_grad = 0});
    const auto by_sign = descend(saturated, trainrp{}, {.epochs = 100, .min_grad = 0});
    conclude("On a plateau, steps in proportion to the slope go nowhere. trainrp uses only its sign, and gets away.",
             std::abs(by_slope.net.parameters[1] - 15) < 0.001 && by_sign.error < by_slope.error - 0.1);
}

// Hidden neurons have no order, and tanh(-s) = -tanh(s). So n of them give n! * 2^n copies of every minimum.
void equal_global_minima() {
    using pair = fitnet<1, 2>;
    //                    weights    biases    output weights and bias
    const pair original{{3.0, 1.0, -1.0, 0.5, 0.7, -0.4, 0.1}};
    const pair swapped{{1.0, 3.0, 0.5, -1.0, -0.4, 0.7, 0.1}};
    const pair mirrored{{-3.0, 1.0, 1.0, 0.5, -0.7, -0.4, 0.1}};
    const auto curve = samples_of<21>([&](double x) { return original({x})[0]; }, -2, 2);

    pair halfway;
    for (std::size_t i = 0; i < pair::parameter_count; ++i) {
        halfway.parameters[i] = (original.parameters[i] + swapped.parameters[i]) / 2;
    }
    const auto error_of = [&](const char* name, const pair& net) {
        const double error = assess(net, curve).error;
        std::printf("%-27s error %.4f\n", name, error);
        return error;
    };
    const double worst_copy = std::max({error_of("a perfect fit", original), error_of("its neurons swapped", swapped),
                                        error_of("one neuron's signs flipped", mirrored)});
    const double between = error_of("halfway to the swapped one", halfway);
    conclude("Different weights fit equally well, with higher ground between them.",
             worst_copy < 1e-20 && between > 0.01);
}

}  // namespace

int main() {
    draw_surface();
    local_minimum();
    flat_region();
    equal_global_minima();
}
