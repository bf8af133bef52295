// A classifier with labels, and an input that is text. The table was labelled by a rule: hot bearings need grease, and
// a rigid mounting allows less vibration than a flexible one.

#include <cstdio>

#include "bearings.hpp"

namespace {

std::size_t judge(float vibration, float temperature, std::size_t mounting) {
    std::array<float, bearings::input_count> x{};
    x[bearings::input::vibration_mm_s] = vibration;
    x[bearings::input::temperature_c] = temperature;
    x[mounting] = 1;
    const auto chances = bearings::predict(x);
    const std::size_t state = bearings::likeliest(chances);
    std::printf("%.1f mm/s, %.0f C, %s: %s (%.0f%%)\n", double{vibration}, double{temperature},
                bearings::input_names[mounting], bearings::labels[state], 100 * double{chances[state]});
    return state;
}

}  // namespace

int main() {
    using namespace bearings;
    return judge(5.8F, 50, input::mounting_flexible) == label::healthy &&
                   judge(5.8F, 50, input::mounting_rigid) == label::worn &&
                   judge(2, 95, input::mounting_rigid) == label::needs_grease
               ? 0
               : 1;
}
