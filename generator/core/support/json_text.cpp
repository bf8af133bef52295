#include "support/json_text.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace netbake::generator::json_text {

std::string string_literal(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string number_or_null(double number) { return std::isfinite(number) ? fmt::to_string(number) : "null"; }

std::string member(std::string_view key, std::string_view value) {
    return fmt::format("{}: {}", string_literal(key), value);
}

std::string block(std::string_view brackets, const lines& items, std::size_t depth) {
    if (items.empty()) return std::string(brackets);
    const std::string outer = '\n' + std::string(2 * depth, ' ');
    const std::string inner = outer + "  ";
    return fmt::format("{}{}{}{}{}", brackets.front(), inner, fmt::join(items, ',' + inner), outer, brackets.back());
}

}  // namespace netbake::generator::json_text
