#include "support/text.hpp"

#include <array>

#include <fmt/format.h>

namespace netbake::generator {
namespace {

/// How many bytes the control character at the start of the text takes; 0 if there is none.
std::size_t control_length(std::string_view text) {
    const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
    if (byte(0) < 0x20 || byte(0) == 0x7f) return 1;
    if (byte(0) == 0xc2 && byte(1) >= 0x80 && byte(1) <= 0x9f) return 2;                     // U+0080 to U+009F
    if (byte(0) == 0xe2 && byte(1) == 0x80 && byte(2) >= 0xa8 && byte(2) <= 0xae) return 3;  // line breaks, direction
    return 0;
}

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

}  // namespace

std::string printable(std::string_view text) {
    std::string safe;
    while (!text.empty()) {
        const std::size_t length = control_length(text);
        for (const char byte : text.substr(0, length))
            safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        if (length == 0) safe += text.front();
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return safe;
}

std::string in_quotes(std::string_view text) {
    std::size_t shown = 80;
    while (shown > 0 && shown < text.size() && continues_character(text[shown])) --shown;
    return fmt::format("\"{}{}\"", printable(text.substr(0, shown)), shown < text.size() ? "..." : "");
}

std::string ascii_lowercase(std::string_view text) {
    std::string lowered(text);
    for (char& c : lowered) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lowered;
}

std::string one_of(std::span<const std::string_view> choices) {
    std::string list;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (i > 0) list += i + 1 == choices.size() ? " or " : ", ";
        list += choices[i];
    }
    return list;
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string byte_size(std::size_t bytes) {
    if (bytes < 1024) return counted(bytes, "byte");
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double size = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; size >= 1024; ++unit) size /= 1024;
    return fmt::format("{:.1f} {}", size, units.at(unit));
}

}  // namespace netbake::generator
