#include "support/json_text.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace netbake::generator::json_text {

std::string string_literal(std::string_view text) {
    constexpr int no_indent = -1;
    constexpr bool only_ascii = false;
    return nlohmann::json(text).dump(no_indent, ' ', only_ascii, nlohmann::json::error_handler_t::replace);
}

std::string number_or_null(double number) { return std::isfinite(number) ? fmt::to_string(number) : "null"; }

std::string member(std::string_view key, std::string_view value) {
    return fmt::format("{}: {}", string_literal(key), value);
}

std::string block(std::string_view brackets, const lines& items, std::size_t depth) {
    if (items.empty()) return std::string(brackets);
    const std::string before_closer = '\n' + std::string(2 * depth, ' ');
    const std::string before_item = before_closer + "  ";
    const std::string between_items = ',' + before_item;
    return fmt::format("{}{}{}{}{}", brackets.front(), before_item, fmt::join(items, between_items), before_closer,
                       brackets.back());
}

}  // namespace netbake::generator::json_text
