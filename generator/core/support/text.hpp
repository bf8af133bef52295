#pragma once

/// Text that comes from users, and text that goes to them.

#include <charconv>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace netbake::generator {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// The text without the spaces and tabs at its ends.
constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// Spells out control characters (`\x1b`), so that the text stays on one line and cannot steer a terminal.
std::string printable(std::string_view text);

/// Printable, in double quotes, and shortened if it would swamp a message.
std::string in_quotes(std::string_view text);

std::string ascii_lowercase(std::string_view text);

/// "a, b or c"
std::string one_of(std::span<const std::string_view> choices);

/// "1 row", "2 rows"
std::string counted(std::size_t count, std::string_view noun);

/// "512 bytes", "1.5 KiB"
std::string byte_size(std::size_t bytes);

/// The number that the whole text spells, in any locale.
template <class Number>
std::optional<Number> to_number(std::string_view text) {
    Number value{};
    const char* const first = std::to_address(text.begin());
    const auto [stop, problem] = std::from_chars(first, first + text.size(), value);
    if (problem != std::errc{} || stop != first + text.size()) return std::nullopt;
    return value;
}

}  // namespace netbake::generator
