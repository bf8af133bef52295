#pragma once

/// Pieces of JSON as text.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace netbake::generator::json_text {

using lines = std::vector<std::string>;

std::string string_literal(std::string_view text);

/// JSON has no NaN or infinity, so they are null.
std::string number_or_null(double number);

std::string member(std::string_view key, std::string_view value);

/// One item to a line, between brackets that sit `depth` levels in.
std::string block(std::string_view brackets, const lines& items, std::size_t depth);

}  // namespace netbake::generator::json_text
