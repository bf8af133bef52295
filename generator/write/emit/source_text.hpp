#pragma once

/// Numbers, names and users' text, written so that C and C++ compilers read them as intended.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator {

constexpr bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// The shortest literal that compiles to exactly this value, once rounded to the precision.
std::string number_literal(double value, precision number_type);

/// "{a, b, c}" where that fits on a line, and otherwise one line after another, `indent` deep.
std::string brace_list(std::span<const std::string> items, std::size_t indent = 0);
std::string number_list(std::span<const double> values, precision number_type, std::size_t indent = 0);

/// Unsigned 32-bit integers, in hexadecimal.
std::string word_list(std::span<const double> values, std::size_t indent = 0);

std::string integer_list(std::span<const double> values);
std::string string_list(std::span<const std::string> texts);

/// Eight hexadecimal digits that set this text apart from others.
std::string fingerprint_of(std::string_view text);

std::string replaced(std::string text, std::string_view old_part, std::string_view new_part);

/// In double quotes. Also safe at the end of a // comment.
std::string string_literal(std::string_view text);

/// Distinct lower-case identifiers, for use inside a namespace of the model's.
std::vector<std::string> member_identifiers(std::span<const std::string> names);

}  // namespace netbake::generator
