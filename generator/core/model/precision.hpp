#pragma once

/// The kinds of number that emitted code can compute in.

#include <cmath>
#include <cstddef>
#include <limits>

namespace netbake::generator {

enum class precision { f32, f64 };

/// Emitted code can also run in integers, between calls that convert from and to float.
enum class integer_width { int16, int8 };

constexpr std::size_t bytes_of(precision number_type) { return number_type == precision::f32 ? 4 : 8; }

/// The largest float is often written 3.4028235e38, which is a little above it and rounds to it.
inline bool fits_in_float(double value) { return std::abs(value) < 0x1.ffffffp127; }

inline double rounded_to_float(double value) {
    return fits_in_float(value) ? static_cast<float>(value) : value * std::numeric_limits<double>::infinity();
}

}  // namespace netbake::generator
