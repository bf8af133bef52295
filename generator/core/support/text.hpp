#pragma once

/// Small helpers for text that comes from users, and for text that goes to them.
/// All text is UTF-8. Nothing here depends on the locale, unlike <cctype> and strtod.

#include <charconv>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace netbake::generator {

// Reading

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Of ASCII only.
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// The text without the spaces and tabs at its ends.
constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// The text up to its first line end, of either kind.
constexpr std::string_view first_line_of(std::string_view text) { return text.substr(0, text.find_first_of("\r\n")); }

/// Some programs on Windows put the character U+FEFF at the start of a file.
constexpr std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

std::string ascii_lowercase(std::string_view text);

/// The number that the whole text spells, or nothing if it spells none that the type can hold.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
    const char* const first = std::to_address(text.begin());
    const char* const last = first + text.size();
    Number value{};
    const auto [stop, problem] = std::from_chars(first, last, value);
    if (problem != std::errc{} || stop != last) return std::nullopt;
    return value;
}

// Wording messages

/// Spells out control characters (`\x1b`), so that the text stays on one line and cannot steer a terminal.
std::string printable(std::string_view text);

/// Printable, in double quotes, and shortened if it would swamp a message.
std::string in_quotes(std::string_view text);

/// "a, b or c"
std::string one_of(std::span<const std::string_view> choices);

/// "1 row", "2 rows"
std::string counted(std::size_t count, std::string_view noun);

/// "512 bytes", "1.5 KiB"
std::string byte_size(std::size_t bytes);

}  // namespace netbake::generator
