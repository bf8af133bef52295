#include "support/numbers.hpp"

#include <cmath>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view what, std::string_view wanted) {
    throw error(fmt::format("{} is {}, but must be {}", what, in_quotes(text), wanted));
}

std::optional<std::uint64_t> to_count(std::string_view text) {
    if (const auto digits = to_number<std::uint64_t>(text)) return digits;
    const double real = to_number<double>(text).value_or(-1);
    if (real >= 0 && real < 0x1p53 && real == std::floor(real)) return static_cast<std::uint64_t>(real);
    return std::nullopt;
}

}  // namespace

double parse_real(std::string_view text, std::string_view what, const allowed_values& allowed) {
    const std::optional<double> value = to_number<double>(text);
    if (!value && text.find(',') != text.npos) refuse(text, what, "one number, with a decimal point");
    if (!value || !std::isfinite(*value) || !allowed.holds(*value)) refuse(text, what, allowed.wording);
    return *value;
}

std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least, std::uint64_t most) {
    const std::optional<std::uint64_t> value = to_count(text);
    if (value && *value >= least && *value <= most) return *value;
    const bool is_bounded = most < std::numeric_limits<std::uint64_t>::max();
    refuse(text, what, fmt::format("a whole number from {} {}", least, is_bounded ? fmt::format("to {}", most) : "up"));
}

}  // namespace netbake::generator
