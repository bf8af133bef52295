// An audio waveshaper. The table is the curve of a diode clipper, whose circuit has no closed form; the model takes
// its place for a block of samples at a time.

#include <array>
#include <cmath>
#include <complex>
#include <cstdio>

#include "clipper.hpp"

namespace {

constexpr std::size_t block = 256;
constexpr float turn = 6.2831853F;

float harmonic(const std::array<float, block>& samples, std::size_t number) {
    std::complex<float> sum;
    for (std::size_t n = 0; n < block; ++n)
        sum += samples[n] * std::polar(1.0F, turn * static_cast<float>(number * n) / block);
    return 2 * std::abs(sum) / block;
}

}  // namespace

int main() {
    std::array<float, block> dry{}, wet{};
    for (std::size_t n = 0; n < block; ++n) dry[n] = 3 * std::sin(turn * static_cast<float>(n) / block);
    clipper::predict_batch(dry.data(), wet.data(), block);

    for (std::size_t number = 1; number <= 5; ++number)
        std::printf("harmonic %zu: %.3f V\n", number, double{harmonic(wet, number)});
    // A symmetric clipper adds odd harmonics only.
    return harmonic(wet, 3) > 0.1F && harmonic(wet, 2) < 0.005F ? 0 : 1;
}
