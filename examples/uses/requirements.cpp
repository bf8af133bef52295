// A baked model's requirements as static_asserts. If a retrained model breaks one, the program does not build.

#include <cstdio>

#include "pump.hpp"

namespace {

constexpr float pressure(float speed, float flow) { return pump::predict({speed, flow, 20})[0]; }

constexpr bool falls_with_flow(float speed) {
    for (int step = 1; step < 11; ++step) {
        const float flow = 5.0F * static_cast<float>(step);
        if (pressure(speed, flow + 5) >= pressure(speed, flow)) return false;
    }
    return true;
}

constexpr float duty_point[]{2900, 30, 20};

static_assert(pump::in_range(duty_point), "the model must be trained around the duty point");
static_assert(pressure(2900, 30) > 350 && pressure(2900, 30) < 363, "the duty point must match the data sheet");
static_assert(pressure(3500, 5) < 600, "the casing is rated for 600 kPa");
static_assert(falls_with_flow(2000) && falls_with_flow(3400), "the controller needs a falling curve");

}  // namespace

int main() {
    std::puts("The compiler has checked every requirement.");
    return pump::self_test() ? 0 : 1;
}
