// Networks learn best from values near zero, and real measurements seldom are. A scaled_network converts for you.

#include <cmath>

#include "lesson.hpp"

using namespace netbake;

namespace {

// A reservoir's level in metres, on days that are numbered from the year 0, as MATLAB numbers them.
constexpr double first_day = 736787;
constexpr double last_day = first_day + 8;
constexpr double swing = 3;

double level(double day) { return 450 + swing * std::sin((day - first_day) / 2); }

/// At noon of each day, which lies between the samples.
double largest_error(const auto& predict) {
    double largest = 0;
    for (int day = 0; day < 8; ++day) {
        const double noon = first_day + day + 0.5;
        largest = std::fmax(largest, std::abs(predict({noon})[0] - level(noon)));
    }
    return largest;
}

}  // namespace

int main() {
    using curve = fitnet<1, 4>;
    const auto samples = samples_of<26>(level, first_day, last_day);

    const auto plain = train(curve::random(1), samples, trainlm{}, {.epochs = 100});
    const auto scaled = train(scaled_network<curve>::random(1, samples), samples, trainlm{}, {.epochs = 100});
    const auto fast = bake(scaled.net);

    std::printf("largest error: %.4f m without scaling, %.4f m with it\n", largest_error(plain.net),
                largest_error(fast));
    conclude("Inputs this large saturate every tansig, so the plain network learns only the mean.",
             largest_error(plain.net) > swing / 2 && largest_error(fast) < 0.01);

    const double day = first_day + 1;
    const double rise = fast.jacobian({day})[0][0];
    const double true_rise = swing / 2 * std::cos((day - first_day) / 2);
    std::printf("on day %.0f the level is %.2f m, and rises by %.3f m a day\n", day, fast({day})[0], rise);
    conclude("Derivatives are in your own units too.", std::abs(rise - true_rise) < 0.01);
}
