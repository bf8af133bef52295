#include "table/missing_values.hpp"

#include <cmath>
#include <optional>
#include <sstream>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"

namespace netbake::generator {
namespace {

constexpr std::string_view record_entry = "missing";
constexpr std::string_view none = "none";

/// Returns false if the word is neither a finite number nor "none".
bool add_word(missing_values& missing, const std::string& word) {
    if (ascii_lowercase(word) == none) {
        missing.keeps_sentinels = true;
        return true;
    }
    // A comma is more likely meant to separate two values than to mark decimals.
    const std::optional<double> number = word.find(',') == std::string::npos ? tables::number_in(word) : std::nullopt;
    if (!number || !std::isfinite(*number)) return false;
    missing.named.push_back(*number);
    return true;
}

}  // namespace

missing_values parse_missing_values(std::span<const std::string> words) {
    missing_values missing;
    for (const std::string& word : words) {
        if (add_word(missing, word)) continue;
        throw error(fmt::format("{} is {}, but must be a number or none", option_text("missing"), in_quotes(word)),
                    "give each number by itself, with a decimal point, as in " + option_text("missing", "-99.9"));
    }
    return missing;
}

missing_values missing_values_for(const model& known, const missing_values& given) {
    if (given.is_given()) return given;
    missing_values recorded;
    for (const auto& [name, value] : known.training) {
        if (name != record_entry) continue;
        // The record is free text that users may edit, so a stray word in it is no error.
        std::istringstream words(value);
        for (std::string word; words >> word;) add_word(recorded, word);
    }
    return recorded;
}

void record_missing_values(model& trained, const missing_values& missing) {
    if (!missing.is_given()) return;
    std::vector<std::string> words;
    if (missing.keeps_sentinels) words.emplace_back(none);
    for (const double value : missing.named) words.push_back(fmt::to_string(value));
    trained.training.emplace_back(record_entry, fmt::to_string(fmt::join(words, " ")));
}

}  // namespace netbake::generator
