#include "report/markup.hpp"

#include <limits>

#include <utf8proc.h>

#include "support/text.hpp"

namespace netbake::generator {
namespace {

struct character {
    std::string_view bytes;
    std::size_t letters;  ///< its width: 2 for East Asian characters, and otherwise 1
};

/// Removes the first character from the text. What UTF-8 or XML forbids becomes the replacement character.
character take_character(std::string_view& text) {
    utf8proc_int32_t code = 0;
    const auto* const first_byte = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    const auto length = utf8proc_iterate(first_byte, std::ssize(text), &code);
    const bool is_utf8 = length > 0;
    const std::string_view bytes = text.substr(0, is_utf8 ? static_cast<std::size_t>(length) : 1);
    text.remove_prefix(bytes.size());

    const bool xml_forbids = code == 0xfffe || code == 0xffff;
    if (!is_utf8 || xml_forbids) return {"\ufffd", 1};
    return {bytes, utf8proc_charwidth(code) == 2 ? 2U : 1U};
}

}  // namespace

std::string shortened(std::string_view text, std::size_t letters) {
    const std::string safe = printable(text);
    std::string_view rest = safe;
    std::string kept;
    std::size_t used = 0;
    while (!rest.empty()) {
        const character next = take_character(rest);
        used += next.letters;
        if (used > letters) return kept + "…";
        kept += next.bytes;
    }
    return kept;
}

std::string escaped(std::string_view text) {
    const std::string valid = shortened(text, std::numeric_limits<std::size_t>::max());
    std::string safe;
    for (const char c : valid) {
        switch (c) {
        case '&': safe += "&amp;"; break;
        case '<': safe += "&lt;"; break;
        case '>': safe += "&gt;"; break;
        case '"': safe += "&quot;"; break;
        default: safe += c;
        }
    }
    return safe;
}

double text_width(std::string_view text) {
    std::size_t letters = 0;
    while (!text.empty()) letters += take_character(text).letters;
    return letter_width * static_cast<double>(letters);
}

}  // namespace netbake::generator
