#include "onnx/element_type.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "model/precision.hpp"
#include "support/error.hpp"

namespace netbake::generator::importing {
namespace {

/// A binary floating-point format that C++20 has no type for.
struct short_format {
    int digits;          ///< of the significand, with its hidden bit
    int least_exponent;  ///< of a normal number
    double largest;
};

constexpr short_format float16_format{11, -14, 65504};  // binary16 of IEEE 754
constexpr short_format bfloat16_format{8, -126, 0x1.fep127};

/// Rounds to the nearest, and ties to even.
double rounded_to(const short_format& format, double number) {
    if (number == 0 || !std::isfinite(number)) return number;
    const int exponent = std::max(std::ilogb(number), format.least_exponent);
    const double last_place = std::ldexp(1.0, exponent - format.digits + 1);
    const double rounded = std::nearbyint(number / last_place) * last_place;
    return std::abs(rounded) > format.largest ? std::copysign(HUGE_VAL, rounded) : rounded;
}

double truncated_to(element_type type, double number) {
    const double value_count = std::ldexp(1.0, static_cast<int>(8 * bytes_of(type)));
    const double least = is_signed_integer(type) ? -value_count / 2 : 0;
    const double most = least + value_count - 1;
    const double whole = std::trunc(number) + 0.0;  // the sum turns -0 into 0
    const bool fits = whole >= least && whole <= most;
    if (!fits) throw error(fmt::format("{} does not fit in its integer type", number));
    return whole;
}

}  // namespace

element_type element_type_numbered(std::int64_t number) {
    const auto number_of = [](element_type type) { return static_cast<std::int64_t>(type); };
    const bool is_classic = number >= number_of(element_type::float32) && number <= number_of(element_type::uint64);
    if (!is_classic && number != number_of(element_type::bfloat16))
        throw error(fmt::format("the element type {} is not supported", number), "export the model in float or double");
    return static_cast<element_type>(number);
}

bool is_real(element_type type) {
    using enum element_type;
    return type == float32 || type == float64 || type == float16 || type == bfloat16;
}

bool is_signed_integer(element_type type) {
    using enum element_type;
    return type == int8 || type == int16 || type == int32 || type == int64;
}

std::size_t bytes_of(element_type type) {
    using enum element_type;
    if (type == float64 || type == int64 || type == uint64) return 8;
    if (type == float32 || type == int32 || type == uint32) return 4;
    if (type == int8 || type == uint8 || type == boolean) return 1;
    return 2;
}

double converted(double number, element_type type) {
    switch (type) {
    case element_type::float64: return number;
    case element_type::float32: return rounded_to_float(number);
    case element_type::float16: return rounded_to(float16_format, number);
    case element_type::bfloat16: return rounded_to(bfloat16_format, number);
    case element_type::boolean: return number == 0 ? 0 : 1;
    default: return truncated_to(type, number);
    }
}

}  // namespace netbake::generator::importing
