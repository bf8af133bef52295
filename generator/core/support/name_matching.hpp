#pragma once

/// Comparing the names of columns, categories and outputs as people do, and helping with a name that matches none.
/// The Unicode forms are those of Unicode Standard Annex 15, as utf8proc computes them.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace netbake::generator {

/// The text with each accent joined to its letter (the form NFC), or nothing where it is not UTF-8.
std::optional<std::string> composed(std::string_view text);

/// A key under which names that people take for the same are equal. It drops letter case, character widths, invisible
/// characters, and the choice between spaces and underscores.
std::string folded(std::string_view name);

/// The first few names in quotes, for a message: `"a", "b" and 3 more`.
std::string listed(std::span<const std::string> names);

/// `did you mean "x"? ` where one of the names is close to the wanted one, and otherwise an empty text.
std::string suggestion(std::string_view wanted, std::span<const std::string> names);

}  // namespace netbake::generator
