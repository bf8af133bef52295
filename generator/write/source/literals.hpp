#pragma once

/// Numbers and users' text, written so that C and C++ compilers read them as intended.

#include <span>
#include <string>
#include <string_view>

#include "program/constants.hpp"

namespace netbake::generator {

inline constexpr std::size_t line_width = 120;

/// "float", "int16_t"
std::string_view type_name(element_type type);

/// The shortest literal that compiles to exactly this value, once it is rounded to the precision. Throws if
/// the value is too large for that.
std::string number_literal(double value, precision number_type);

/// " * 3U", to follow an index. A factor of 1 is left out, because MISRA counts it as dead code.
std::string times(std::size_t factor);

/// In double quotes. It is also safe at the end of a // comment.
std::string string_literal(std::string_view text);

/// `opening`, then the items between braces, on as many lines as they need.
std::string brace_list(std::string_view opening, std::span<const std::string> items);

/// The same for an array's values. With `omits_last_zeros`, the compiler is left to supply those.
std::string array_values(std::string_view opening, const stored_array& array, bool omits_last_zeros);

/// Eight hexadecimal digits that set this text apart from others.
std::string fingerprint_of(std::string_view text);

}  // namespace netbake::generator
