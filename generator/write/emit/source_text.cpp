#include "emit/source_text.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/emit.hpp"
#include "support/text.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t line_width = 120;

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
    static const std::set<std::string> keywords = words_in("keywords.txt");
    return keywords.contains(word);
}

/// An entry that ends in _ stands for every name that starts with it. Each function also has typed and locale forms.
bool is_library_name(const std::string& word) {
    static const std::set<std::string> names = words_in("library_names.txt");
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
        if (c == '_' || !is_word_character(c)) {
            gap = !joined.empty();
            continue;
        }
        if (std::exchange(gap, false)) joined += '_';
        joined += c;
    }
    return joined;
}

template <class Literal>
std::string array_text(std::span<const double> values, std::size_t indent, Literal literal) {
    std::vector<std::string> literals(values.size());
    std::ranges::transform(values, literals.begin(), literal);
    // The compiler supplies trailing zeros.
    while (literals.size() > 1 && literals.back() == "0") literals.pop_back();
    return brace_list(literals, indent);
}

}  // namespace

std::string number_literal(double value, precision number_type) {
    if (value == 0 && !std::signbit(value)) return "0";
    return number_type == precision::f32 ? fmt::format("{:#}f", static_cast<float>(value)) : fmt::format("{:#}", value);
}

std::string brace_list(std::span<const std::string> items, std::size_t indent) {
    if (items.size() < line_width) {
        const std::string one_line = fmt::format("{{{}}}", fmt::join(items, ", "));
        if (one_line.size() < (indent == 0 ? line_width / 2 - 10 : line_width - indent)) return one_line;
    }
    std::string text = "{";
    std::size_t column = line_width;
    for (const std::string& item : items) {
        if (column + item.size() + 2 > line_width) text.append("\n").append(column = indent + 3, ' ');
        text.append(" ").append(item).append(",");
        column += item.size() + 2;
    }
    return text.append("\n").append(indent, ' ').append("}");
}

std::string number_list(std::span<const double> values, precision number_type, std::size_t indent) {
    return array_text(values, indent, [&](double value) { return number_literal(value, number_type); });
}

std::string word_list(std::span<const double> values, std::size_t indent) {
    return array_text(values, indent, [](double value) {
        return value == 0 ? "0" : fmt::format("{:#010x}", static_cast<std::uint32_t>(value));
    });
}

std::string integer_list(std::span<const double> values) {
    return array_text(values, 0, [](double value) { return fmt::to_string(std::llround(value)); });
}

std::string string_list(std::span<const std::string> texts) {
    std::vector<std::string> literals(texts.size());
    std::ranges::transform(texts, literals.begin(), string_literal);
    return brace_list(literals);
}

/// The 32-bit FNV-1a hash, which unlike std::hash is the same everywhere.
std::string fingerprint_of(std::string_view text) {
    std::uint32_t hash = 2166136261U;
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
    return fmt::format("{:08x}", hash);
}

std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
    for (std::size_t at = 0; (at = text.find(old_part, at)) != text.npos; at += new_part.size())
        text.replace(at, old_part.size(), new_part);
    return text;
}

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    std::size_t hidden = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        // Among U+2000 to U+207F are the marks that reorder or break a line on screen.
        if (text.substr(at, 2) == "\xE2\x80" || text.substr(at, 2) == "\xE2\x81") hidden = at + 3;
        if (byte < 0x20 || byte == 0x7F || at < hidden) {
            literal += fmt::format("\\{:03o}", byte);
            continue;
        }
        if (byte == '"' || byte == '\\' || (byte == '?' && literal.back() == '?')) literal += '\\';
        literal += text[at];
    }
    return literal + '"';
}

std::vector<std::string> member_identifiers(std::span<const std::string> names) {
    std::vector<std::string> identifiers;
    std::set<std::string> taken;
    for (const std::string& name : names) {
        std::string stem = ascii_lowercase(joined_words(name));
        if (stem.empty() || stem.front() <= '9') stem.insert(0, stem.empty() ? "value" : "value_");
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
    if (name.front() <= '9') return "model_" + name;
    return is_keyword(name) || is_library_name(name) ? name + "_model" : name;
}

}  // namespace netbake::generator
