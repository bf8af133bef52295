#include "report/markup.hpp"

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

/// In letters of mean width. Capitals, m and w are wide enough that a line of them would overflow.
double width_of(character each) {
    const char first = each.bytes.front();
    if (std::string_view("MWmw@%").find(first) != std::string_view::npos) return 1.6;
    return first >= 'A' && first <= 'Z' ? 1.3 : static_cast<double>(each.letters);
}

/// The bytes of the text's first line. It has at least one character, and keeps the space that ends it.
std::size_t first_line_length(std::string_view text, std::size_t letters) {
    std::size_t last_break = 0;
    double used = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t start = text.size() - rest.size();
        const character next = take_character(rest);
        used += width_of(next);
        const bool overflows = used > static_cast<double>(letters) && start > 0 && next.bytes != " ";
        if (overflows) return last_break > 0 ? last_break : start;
        if (next.bytes == " " || next.bytes == "_") last_break = start + 1;
    }
    return text.size();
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

std::vector<std::string> wrapped(std::string_view text, std::size_t letters) {
    constexpr std::size_t most_lines = 12;
    const std::string valid = shortened(text, any_length);
    std::string_view rest = valid;
    std::vector<std::string> lines;
    while (!rest.empty() && lines.size() < most_lines) {
        const std::size_t length = first_line_length(rest, letters);
        lines.emplace_back(trimmed(rest.substr(0, length)));
        rest.remove_prefix(length);
    }
    if (!rest.empty()) lines.back() += "…";
    return lines;
}

std::string escaped(std::string_view text) {
    const std::string valid = shortened(text, any_length);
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
    double letters = 0;
    while (!text.empty()) letters += width_of(take_character(text));
    return letter_width * letters;
}

}  // namespace netbake::generator
