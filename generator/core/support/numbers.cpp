#include "support/numbers.hpp"

#include <cmath>
#include <optional>
#include <string>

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

    // From here up, a double no longer tells each whole number from the next.
    constexpr double first_inexact = 0x1p53;
    const std::optional<double> real = to_number<double>(text);
    const bool is_count = real && *real >= 0 && *real < first_inexact && *real == std::floor(*real);
    if (!is_count) return std::nullopt;
    return static_cast<std::uint64_t>(*real);
}

}  // namespace

double parse_real(std::string_view text, std::string_view what, const allowed_values& allowed) {
    const std::optional<double> value = to_number<double>(text);
    const bool has_comma = text.find(',') != std::string_view::npos;
    if (has_comma) refuse(text, what, "one number, with a decimal point");
    if (!value || !std::isfinite(*value) || !allowed.holds(*value)) refuse(text, what, allowed.wording);
    return *value;
}

std::uint64_t parse_count(std::string_view text, std::string_view what, std::uint64_t least, std::uint64_t most) {
    const std::optional<std::uint64_t> value = to_count(text);
    if (value && *value >= least && *value <= most) return *value;

    const bool is_bounded = most < std::numeric_limits<std::uint64_t>::max();
    const std::string upper_end = is_bounded ? fmt::format("to {}", most) : "up";
    refuse(text, what, fmt::format("a whole number from {} {}", least, upper_end));
}

}  // namespace netbake::generator
