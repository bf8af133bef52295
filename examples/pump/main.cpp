// Uses the header from `netbake train pump.csv -o pump.hpp`, beside the formula that the table was made from.

#include <cmath>
#include <cstdio>

#include "pump.hpp"

namespace {

float formula(float speed, float flow, float temperature) {
    const float head = 40 * (speed / 2900) * (speed / 2900) - 0.004F * flow * flow;
    const float density = 1000 - 0.005F * (temperature - 4) * (temperature - 4);
    return density * 9.81F * head / 1000;
}

}  // namespace

int main() {
    constexpr float speed = 2900;
    constexpr float temperature = 20;
    std::printf("At %.0f rpm and %.0f C:\nflow (m3/h)  network (kPa)  formula (kPa)\n", speed, temperature);

    bool agrees = pump::self_test();
    for (const float flow : {10.0F, 20.0F, 30.0F, 40.0F, 50.0F}) {
        const float predicted = pump::predict({speed, flow, temperature})[0];
        const float exact = formula(speed, flow, temperature);
        std::printf("%11.0f  %13.2f  %13.2f\n", flow, predicted, exact);
        agrees = agrees && std::abs(predicted - exact) < 1;
    }
    return agrees ? 0 : 1;
}
