#include "quantise/halves.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include <netbake/detail/plan.hpp>

namespace netbake::generator {
namespace {

constexpr int fraction_bits = 10;
constexpr int least_exponent = -14;  // of a normal half
constexpr int greatest_exponent = 15;
constexpr double largest_half = 65504;

/// The nearest half that is zero or normal, for a number that is not too large for one.
double nearest_half(double value) {
    const bool is_normal = value != 0 && std::ilogb(value) >= least_exponent;
    const int last_place = is_normal ? std::ilogb(value) - fraction_bits : least_exponent;
    return std::ldexp(std::rint(std::ldexp(value, -last_place)), last_place);
}

/// The power of two nearest to 1 that makes the smallest weight a normal half, unless the largest would then overflow.
double unit_for(std::span<const double> weights) {
    double smallest = 1;
    double largest = 0;
    for (const double weight : weights) {
        if (weight != 0) smallest = std::min(smallest, std::abs(weight));
        largest = std::max(largest, std::abs(weight));
    }
    if (largest == 0) return 1;
    constexpr int least_unit_exponent = -100;  // well within a float
    const int for_smallest = std::clamp(std::ilogb(smallest) - least_exponent, least_unit_exponent, 0);
    const double unit = std::ldexp(1, std::max(for_smallest, std::ilogb(largest) - greatest_exponent));
    return largest / unit > largest_half ? 2 * unit : unit;
}

/// Whether a program's style and arithmetic allow halves, and one of its layers gains from them.
bool suits_halves(const program& code, const layer& dense) {
    if (code.style != code_style::vector || code.arithmetic != precision::f32) return false;
    std::size_t network_weights = 0;
    for (const auto& each : code.layers) {
        if (each->floats() != nullptr) network_weights += each->inputs * each->neurons;
    }
    return gains_from_halves({dense.inputs, dense.neurons}, network_weights);
}

}  // namespace

bool gains_from_halves(layer_shape shape, std::size_t network_weights) {
    // Floats that fit the first-level cache arrive as fast as they can be multiplied. It has 32 to 48 KiB.
    constexpr std::size_t most_cached_weights = 48 * std::size_t{1024} / sizeof(float);
    constexpr std::size_t fewest_weights = 1024;  // a smaller layer frees too little of the cache
    const bool has_wide_kernel = detail::kernel_for(shape, sizeof(float), false) == detail::row_kernel::wide;
    const bool fills_a_panel = shape.neurons * sizeof(float) >= kernels::panel_bytes;
    return network_weights > most_cached_weights && shape.weight_count() >= fewest_weights && has_wide_kernel &&
           fills_a_panel;
}

bool are_exact_in_halves(std::span<const double> weights) {
    const double unit = unit_for(weights);
    return std::ranges::all_of(weights, [&](double weight) { return nearest_half(weight / unit) * unit == weight; });
}

program with_exact_halves(program code) {
    for (auto& dense : code.layers) {
        const auto* const numbers = std::get_if<float_encoding>(&dense->encoding);
        if (numbers == nullptr || !suits_halves(code, *dense) || !are_exact_in_halves(numbers->weights)) continue;
        layer in_halves = *dense;
        in_halves.encoding = half_encoding{*numbers, unit_for(numbers->weights)};
        dense = std::make_shared<const layer>(std::move(in_halves));
    }
    return code;
}

std::uint16_t bits_of_half(double half) {
    if (half == 0) return 0;
    constexpr int sign_bit = 1 << 15;
    const int exponent = std::ilogb(half);
    // The leading 1 of the significand lands in the exponent's field, whose count starts from 1.
    const auto significand = static_cast<int>(std::ldexp(std::abs(half), fraction_bits - exponent));
    const int magnitude = (exponent - least_exponent) * (1 << fraction_bits) + significand;
    return static_cast<std::uint16_t>(half < 0 ? sign_bit + magnitude : magnitude);
}

}  // namespace netbake::generator
