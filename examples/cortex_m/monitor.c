// Bare-metal C: compares a pump's measured pressure with what its model expects, in integers.

#include "board.h"
#include "pump.h"

int main(void) {
    if (!pump_self_test()) return 1;

    // Speed, flow and temperature, then the pressure: a healthy pump, and one with a worn impeller.
    static const float readings[][4] = {{2546, 44, 23, 226}, {3291, 28, 40, 380}};
    int alarms = 0;
    for (size_t k = 0; k < 2; ++k) {
        if (!pump_in_range(readings[k])) continue;
        float expected = 0;
        pump_predict(readings[k], &expected);
        const bool is_low = readings[k][3] < 0.9F * expected;
        print("measured ");
        print_number((int32_t)readings[k][3]);
        print(" kPa, expected ");
        print_number((int32_t)expected);
        print(is_low ? ": alarm\n" : "\n");
        alarms += is_low;
    }
    return alarms == 1 ? 0 : 1;
}
