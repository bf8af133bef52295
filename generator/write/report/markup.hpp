#pragma once

/// Users' text inside HTML and SVG. A name from a table may hold any bytes, and must stay text.

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace netbake::generator {

/// The mean width in pixels of a Latin letter, in the 12-pixel Helvetica of every picture.
inline constexpr double letter_width = 6.6;

/// As a number of letters, it cuts nothing.
inline constexpr std::size_t any_length = std::numeric_limits<std::size_t>::max();

/// Any real name or title is shorter. The limit only keeps a page small whatever a file holds.
inline constexpr std::size_t most_name_letters = 400;

/// Any bytes as the text of an element or an attribute.
std::string escaped(std::string_view text);

/// Printable, valid UTF-8, and cut with an ellipsis where it is wider than that many Latin letters.
std::string shortened(std::string_view text, std::size_t letters);

/// Printable, valid lines, each no wider than that many Latin letters of mean width. They end at a space or an
/// underscore where they can. Only text of more than a dozen lines is cut.
std::vector<std::string> wrapped(std::string_view text, std::size_t letters);

/// Roughly, in pixels.
double text_width(std::string_view text);

}  // namespace netbake::generator
