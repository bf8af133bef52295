#pragma once

/// Comparing and listing the names in a table.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace netbake::generator {

/// The text with each accent joined to its letter, or nothing where it is not UTF-8.
std::optional<std::string> composed(std::string_view text);

/// What is left of a name without its letter case, character widths, and choice of spaces or underscores.
std::string folded(std::string_view name);

/// The first few names, in quotes.
std::string listed(std::span<const std::string> names);

/// `did you mean "x"? ` where one of the names is close to the wanted one, or else nothing.
std::string suggestion(std::string_view wanted, std::span<const std::string> names);

}  // namespace netbake::generator
