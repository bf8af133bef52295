#pragma once

/// Users' text inside HTML and SVG. A name from a table may hold any bytes, and must stay text.

#include <cstddef>
#include <string>
#include <string_view>

namespace netbake::generator {

/// The mean width in pixels of a Latin letter, in the 12-pixel Helvetica of every picture.
inline constexpr double letter_width = 6.6;

/// Any bytes as the text of an element or an attribute.
std::string escaped(std::string_view text);

/// Printable, valid UTF-8, and cut with an ellipsis where it is wider than that many Latin letters.
std::string shortened(std::string_view text, std::size_t letters);

/// Roughly, in pixels.
double text_width(std::string_view text);

}  // namespace netbake::generator
