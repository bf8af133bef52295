// A surrogate in a simulation loop. A pump fills a tank; at each step, Newton's method finds the flow at which the
// pump's pressure meets the pipe's and the tank's, using the model's own derivative.

#include <cmath>
#include <cstdio>
#include <optional>

#include "pump.hpp"

namespace {

constexpr float pipe_loss = 0.08F;  // kPa per (m3/h)^2
constexpr float kpa_per_metre = 9.79F, tank_area = 2;

/// Nothing where the answer lies outside what the model was trained on.
std::optional<float> solve_flow(float speed, float level, float flow) {
    for (int step = 0; step < 20; ++step) {
        const float x[]{speed, flow, 20};
        if (!pump::in_range(x)) break;
        float pressure = 0, slopes[pump::input_count];
        pump::jacobian(x, &pressure, slopes);
        const float excess = pressure - pipe_loss * flow * flow - kpa_per_metre * level;
        if (std::abs(excess) < 0.01F) return flow;
        flow -= excess / (slopes[pump::input::flow_m3h] - 2 * pipe_loss * flow);
    }
    return std::nullopt;
}

}  // namespace

int main() {
    float level = 0, flow = 55;
    int minutes = 0;
    for (; const std::optional<float> solved = solve_flow(2900, level, flow); ++minutes) {
        flow = *solved;
        level += flow / 60 / tank_area;
        if (minutes % 30 == 0) std::printf("%4d min  %5.1f m  %5.1f m3/h\n", minutes, double{level}, double{flow});
    }
    // At this speed the pump's head with no flow is 40 m.
    std::printf("After %d minutes the flow leaves the model's range, at %.1f m.\n", minutes, double{level});
    return std::abs(level - 40) < 0.5F ? 0 : 1;
}
