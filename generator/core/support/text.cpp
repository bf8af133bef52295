#include "support/text.hpp"

#include <array>

#include <fmt/format.h>

namespace netbake::generator {
namespace {

/// How many bytes of a user's text a message quotes: about one line of a terminal.
constexpr std::size_t longest_quote = 80;

/// How many bytes the control character at the start of the text takes, or 0 if there is none.
std::size_t control_length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };

    // ASCII's own.
    if (byte(0) < 0x20 || byte(0) == 0x7f) return 1;
    // U+0080 to U+009F, which some terminals obey too.
    if (byte(0) == 0xc2 && byte(1) >= 0x80 && byte(1) <= 0x9f) return 2;
    // U+2028 to U+202E, which break the line or change the direction of writing.
    if (byte(0) == 0xe2 && byte(1) == 0x80 && byte(2) >= 0xa8 && byte(2) <= 0xae) return 3;
    return 0;
}

/// In UTF-8, each byte of a character after the first has the form 10xxxxxx.
bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

}  // namespace

std::string ascii_lowercase(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lowered;
}

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::string_view control = text.substr(0, control_length(text));
        if (control.empty()) {
            safe += text.front();
            text.remove_prefix(1);
            continue;
        }
        for (const char byte : control) safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        text.remove_prefix(control.size());
    }
    return safe;
}

std::string in_quotes(std::string_view text) {
    if (text.size() <= longest_quote) return fmt::format("\"{}\"", printable(text));

    std::size_t cut = longest_quote;
    while (cut > 0 && continues_character(text[cut])) --cut;
    return fmt::format("\"{}...\"", printable(text.substr(0, cut)));
}

std::string one_of(std::span<const std::string_view> choices) {
    std::string list;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        const bool is_last = i + 1 == choices.size();
        if (i > 0) list += is_last ? " or " : ", ";
        list += choices[i];
    }
    return list;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string byte_size(std::size_t bytes) {
    constexpr std::size_t factor = 1024;
    if (bytes < factor) return counted(bytes, "byte");

    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    std::size_t unit = 0;
    double size = static_cast<double>(bytes) / factor;
    while (size >= factor) {
        size /= factor;
        ++unit;
    }
    return fmt::format("{:.1f} {}", size, units.at(unit));
}

}  // namespace netbake::generator
