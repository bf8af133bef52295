#pragma once

/// Numbers that users type as options. `what` names the option, and opens the message about a number that is wrong:
/// `WHAT is "-1", but must be a number above 0`.

#include <cstdint>
#include <limits>
#include <string_view>

namespace netbake::generator {

/// The values that make sense for an option, and how to say so.
struct allowed_values {
    bool (*holds)(double);
    std::string_view wording;  ///< follows "but must be"
};

inline constexpr allowed_values above_zero{[](double x) { return x > 0; }, "a number above 0"};
inline constexpr allowed_values zero_or_more{[](double x) { return x >= 0; }, "a number from 0 up"};

/// Takes only finite numbers, with a decimal point in any locale.
double parse_real(std::string_view text, std::string_view what, const allowed_values& allowed);

/// A whole number from `least` to `most`. It also takes 1e4 for 10000.
std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least,
                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

}  // namespace netbake::generator
