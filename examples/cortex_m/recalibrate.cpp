// Learning on the device: a temperature sensor drifts, and Levenberg-Marquardt recalibrates its model from a few
// reference readings. It is built without exceptions, RTTI or any allocator.

#include "board.h"
#include "sensor.hpp"

namespace {

/// What the aged sensor reads at a true temperature. The model was trained on a new one, whose gain was 1 and offset 0.
constexpr float millivolts_at(float celsius) { return 1.06F * (500 + 10 * celsius - 0.02F * celsius * celsius) - 18; }

float largest_error(const sensor::network& net) {
    float largest = 0;
    for (int step = 0; step <= 100; ++step) {
        const auto celsius = static_cast<float>(step);
        largest = std::max(largest, std::abs(sensor::predict(net, {millivolts_at(celsius)})[0] - celsius));
    }
    return largest;
}

void report(const char* when, float error) {
    print(when);
    print_number(static_cast<std::int32_t>(1000 * error));
    print(" millikelvin\n");
}

}  // namespace

int main() {
    std::array<sensor::network::sample, 11> references;
    for (std::size_t k = 0; k < references.size(); ++k) {
        const auto celsius = static_cast<float>(10 * k);
        references[k] = sensor::sample({millivolts_at(celsius)}, {celsius});
    }
    const auto fit = netbake::train(sensor::trained, references, netbake::trainlm{}, {.epochs = 30});

    const float before = largest_error(sensor::trained), after = largest_error(fit.net);
    report("largest error after the drift: ", before);
    report("after recalibrating: ", after);
    return after < before / 20 ? 0 : 1;
}
