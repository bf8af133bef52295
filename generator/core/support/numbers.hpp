#pragma once

/// Numbers that users type as options. `what` opens the message about one that is wrong.

#include <cstdint>
#include <limits>
#include <string_view>

namespace netbake::generator {

/// The values that make sense for an option, and how to say so.
struct allowed_values {
    bool (*holds)(double);
    std::string_view wording;
};

inline constexpr allowed_values above_zero{[](double x) { return x > 0; }, "a number above 0"};
inline constexpr allowed_values zero_or_more{[](double x) { return x >= 0; }, "a number from 0 up"};

double parse_real(std::string_view text, std::string_view what, const allowed_values& allowed);

/// Also takes 1e4 for 10000.
std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least,
                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

}  // namespace netbake::generator
