#include "source/identifiers.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "source/header.hpp"
#include "support/text.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

/// The words of a list in templates/names/, in which # starts a comment.
std::set<std::string> words_in(std::string_view file_name) {
    std::istringstream lines{std::string(embedded_text(file_name))};
    std::set<std::string> words;
    for (std::string word; lines >> word;) {
        if (word == "#") {
            std::getline(lines, word);
        } else {
            words.insert(word);
        }
    }
    return words;
}

bool is_keyword(const std::string& word) {
    static const std::set<std::string> keywords = words_in("names/keywords.txt");
    return keywords.contains(word);
}

/// An entry that ends in _ stands for every name that starts with it. Each function also has typed and locale forms.
bool is_library_name(const std::string& word) {
    static const std::set<std::string> names = words_in("names/library_names.txt");
    if (word.ends_with("_t") || names.contains(word.substr(0, word.find('_') + 1))) return true;
    return std::ranges::any_of(
        std::array{"", "f", "l", "f32", "f64", "f128", "f32x", "f64x", "64", "_r", "_l", "_unlocked"},
        [&](std::string_view suffix) {
            return word.ends_with(suffix) && names.contains(word.substr(0, word.size() - suffix.size()));
        });
}

/// The text's runs of letters and digits, joined by single underscores.
std::string joined_words(std::string_view text) {
    std::string joined;
    bool gap = false;
    for (const char c : text) {
        if (!is_letter(c) && !is_digit(c)) {
            gap = !joined.empty();
            continue;
        }
        if (std::exchange(gap, false)) joined += '_';
        joined += c;
    }
    return joined;
}

}  // namespace

std::vector<std::string> member_identifiers(std::span<const std::string> names) {
    std::vector<std::string> identifiers;
    std::set<std::string> taken;
    for (const std::string& name : names) {
        std::string stem = ascii_lowercase(joined_words(name));
        if (stem.empty() || is_digit(stem.front())) stem.insert(0, stem.empty() ? "value" : "value_");
        if (is_keyword(stem)) stem += "_value";
        std::string identifier = stem;
        for (std::size_t copy = 2; !taken.insert(identifier).second; ++copy)
            identifier = fmt::format("{}_{}", stem, copy);
        identifiers.push_back(identifier);
    }
    return identifiers;
}

std::string model_identifier(std::string_view wanted) {
    const std::string name = joined_words(wanted);
    if (name.empty()) return "model";
    if (is_digit(name.front())) return "model_" + name;
    return is_keyword(name) || is_library_name(name) ? name + "_model" : name;
}

}  // namespace netbake::generator
