#pragma once

/// Pieces of JSON as text, for writers that choose their own layout. A `value` or an item is JSON already.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace netbake::generator::json_text {

using lines = std::vector<std::string>;

/// The text in quotes, with escapes. A byte that is not UTF-8 becomes U+FFFD, the replacement character.
std::string string_literal(std::string_view text);

/// The shortest digits that read back exactly. JSON has no NaN or infinity, so they are null.
std::string number_or_null(double number);

/// `"key": value`
std::string member(std::string_view key, std::string_view value);

/// A list or an object with one item to a line. `brackets` is "[]" or "{}", and they stand `depth` levels in.
std::string block(std::string_view brackets, const lines& items, std::size_t depth);

}  // namespace netbake::generator::json_text
