#include "values.hpp"

#include <fmt/format.h>
#include <netbake/generator/error.hpp>
#include <netbake/generator/train.hpp>

#include "support/numbers.hpp"
#include "support/text.hpp"

namespace netbake::cli {

std::vector<std::string> split_list(std::string_view list) {
    std::vector<std::string> items(1);
    bool is_quoted = false;
    std::size_t open_brackets = 0;
    for (const char c : list) {
        if (c == '(' || c == '[') ++open_brackets;
        if ((c == ')' || c == ']') && open_brackets > 0) --open_brackets;
        // A quotation mark opens only at the start of an item, so that a name may hold one, as in 12" pipe.
        const bool starts_item = generator::trimmed(items.back()).empty();
        if (c == '"' && (is_quoted || starts_item)) {
            is_quoted = !is_quoted;
        } else if (c == ',' && !is_quoted && open_brackets == 0) {
            items.emplace_back();
        } else {
            items.back() += c;
        }
    }
    for (std::string& item : items) item = std::string(generator::trimmed(item));
    return items;
}

std::string as_text(std::string_view text, const std::string& /*flag*/) { return std::string(text); }

generator::api::table as_table(std::string_view text, const std::string& /*flag*/) { return {text}; }

double as_real(std::string_view text, const std::string& flag) {
    constexpr generator::allowed_values any_number{[](double) { return true; }, "a number"};
    return generator::parse_real(text, flag, any_number);
}

std::uint64_t as_count(std::string_view text, const std::string& flag) { return generator::parse_count(text, flag, 0); }

std::vector<double> as_reals(std::string_view text, const std::string& flag) {
    std::vector<double> numbers;
    for (const std::string& item : split_list(text)) numbers.push_back(as_real(item, "a value in " + flag));
    return numbers;
}

std::vector<std::size_t> as_counts(std::string_view text, const std::string& flag) {
    std::vector<std::size_t> counts;
    for (const std::string& item : split_list(text)) counts.push_back(as_count(item, "a value in " + flag));
    return counts;
}

generator::point as_point(std::string_view text, const std::string& flag) {
    const std::vector<double> numbers = as_reals(text, flag);
    if (numbers.size() == 2) return {numbers[0], numbers[1]};
    throw generator::error(
        fmt::format("{} is {}, but must be two values with a comma between", flag, generator::in_quotes(text)),
        fmt::format("as in {} -3,2.5", flag));
}

value_range as_range(std::string_view text, const std::string& flag) {
    const generator::point ends = as_point(text, flag);
    return {ends.x, ends.y};
}

std::vector<std::size_t> as_hidden_layers(std::string_view text, const std::string& flag) {
    if (generator::ascii_lowercase(text) == "auto") return {generator::api::automatic};
    return as_counts(text, flag);
}

}  // namespace netbake::cli
