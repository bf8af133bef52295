// Back-propagation by hand, as a lecture works it on the board, and then on a whole curve.

#include <algorithm>
#include <cmath>

#include "lesson.hpp"

using namespace netbake;

namespace {

// One input, four hidden neurons, one output, and no biases: eight weights in all.
using lecture = network<double, input<1>, dense<4, logsig, no_bias>, dense<1, logsig, no_bias>>;
using four = std::array<double, 4>;

constexpr lecture start{{0.2, 0.3, 0.4, 0.5, /* and from hidden to output: */ 0.5, 0.2, 0.1, 0.4}};
constexpr double rate = 1;

void show(const char* name, const auto& numbers) {
    std::printf("  %-16s", name);
    for (const double number : numbers) std::printf(" %9.6f", number);
    std::puts("");
}

lecture step_by_hand(const lecture& net, double x, double target) {
    const auto& w = net.parameters;
    four to_hidden{w[0], w[1], w[2], w[3]};
    four to_output{w[4], w[5], w[6], w[7]};

    // Forward: each neuron squashes the weighted sum of its inputs.
    four hidden{};
    double sum = 0;
    for (std::size_t n = 0; n < 4; ++n) {
        hidden[n] = logsig{}(to_hidden[n] * x);
        sum += to_output[n] * hidden[n];
    }
    const std::array output{logsig{}(sum)};

    // Backward: a neuron's delta is its slope, a(1 - a), times its share of the error.
    const auto output_delta = deltalog(output, {target - output[0]});
    const auto hidden_delta = deltalog(hidden, output_delta, to_output);

    // Update: a weight moves by the delta at its end times the value at its start.
    lecture next = net;
    for (std::size_t n = 0; n < 4; ++n) {
        next.parameters[n] += rate * hidden_delta[n] * x;
        next.parameters[4 + n] += rate * output_delta[0] * hidden[n];
    }

    std::printf("x = %g, target = %g\n", x, target);
    show("hidden outputs", hidden);
    show("output", output);
    show("output delta", output_delta);
    show("hidden deltas", hidden_delta);
    show("new weights", next.parameters);
    return next;
}

void two_steps() {
    const lecture by_hand = step_by_hand(step_by_hand(start, 0, 0.5), 0.05, 0.525);

    lecture by_library = start;
    learn(by_library, {{0}, {0.5}}, rate);
    learn(by_library, {{0.05}, {0.525}}, rate);

    const auto agree = [](double a, double b) { return std::abs(a - b) < 1e-12; };
    conclude("`learn` takes the same steps.", std::ranges::equal(by_hand.parameters, by_library.parameters, agree));
}

// The two samples above are the first of eighty, on a tent that peaks at x = 1.
double tent(double x) { return x <= 1 ? 0.5 + x / 2 : 1 - (x - 1) / 6; }

void whole_curve() {
    const auto samples = samples_of<80>(tent, 0, 3.95);

    // E_RME is the root mean square of an epoch's errors, and E_max the largest of them.
    std::puts("epoch     E_RME     E_max");
    epoch_report last;
    const auto watch = [&](const epoch_report& now) {
        last = now;
        if (now.epoch == 1 || now.epoch == 10 || now.epoch == 100 || now.epoch == 1000) {
            std::printf("%5zu  %.6f  %.6f\n", now.epoch, now.e_rme, now.e_max);
        }
    };
    const auto fit = train(start, samples, online{.lr = rate}, {.epochs = 1000}, on_epoch(watch));

    std::puts("\n    x  target  network");
    for (const double x : {0.0, 0.5, 1.0, 2.0, 3.0, 3.95}) {
        std::printf("%5.2f  %6.3f  %7.3f\n", x, tent(x), fit.net({x})[0]);
    }
    conclude(
        "Eight weights follow the tent to about 0.04, and round off its peak.",
        std::abs(last.e_rme - 0.042689) < 1e-6 && std::abs(last.e_max - 0.112352) < 1e-6 && fit.net({1})[0] < 0.95);
}

}  // namespace

int main() {
    two_steps();
    whole_curve();
}
