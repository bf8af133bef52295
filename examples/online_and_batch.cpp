// Online training moves the weights after every sample. Batch training adds up those moves, and makes one per epoch.

#include <algorithm>
#include <cmath>

#include "lesson.hpp"

using namespace netbake;

namespace {

using curve = fitnet<1, 4>;
using table = std::array<curve::sample, 40>;

constexpr curve start = curve::random(1);

// `online` and `trainbp` take the same step for a sample. They differ only in when they take it.
double error_after(std::size_t epochs, const auto& trainer, const table& samples) {
    const auto fit = train(start, samples, trainer, {.epochs = epochs, .goal = 0});
    return fit.stopped_by == stop_reason::diverged ? HUGE_VAL : assess(fit.net, samples).error;
}

struct errors {
    double online;
    double batch;
};

errors compare(const char* title, double rate, const table& samples) {
    const errors after{error_after(200, online{.lr = rate}, samples), error_after(200, trainbp{.lr = rate}, samples)};
    std::printf("%-14s rate %-6g  online %-10.4g batch %.4g\n", title, rate, after.online, after.batch);
    return after;
}

}  // namespace

int main() {
    const table samples = samples_of<40>([](double x) { return std::sin(3 * x); }, -1, 1);
    const double untrained = assess(start, samples).error;
    std::printf("The mean squared error starts at %.4g. After 200 epochs:\n\n", untrained);

    const errors timid = compare("left to right", 0.0001, samples);
    conclude("At a tiny rate the weights hardly change within an epoch, so the two agree.",
             std::abs(timid.online / timid.batch - 1) < 0.02 && timid.batch < untrained);

    const errors bold = compare("left to right", 0.05, samples);
    conclude("At a larger rate online training corrects itself as it goes, while forty moves at once overshoot.",
             bold.online < timid.online / 10 && bold.batch > untrained);

    table reversed = samples;
    std::ranges::reverse(reversed);
    const errors forth = compare("left to right", 0.005, samples);
    const errors back = compare("right to left", 0.005, reversed);
    conclude("The order of the samples matters to online training alone.",
             std::abs(forth.online / back.online - 1) > 1e-3 && std::abs(forth.batch / back.batch - 1) < 1e-9);
}
