#include "emit/kernel_text.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/source_text.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

/// The identifiers and single punctuation marks of some source, without its comments.
std::vector<std::string_view> tokens_of(std::string_view source) {
    std::vector<std::string_view> tokens;
    while (!source.empty()) {
        std::size_t length = 1;
        if (source.starts_with("//")) {
            length = std::min(source.find('\n'), source.size());
        } else if (source.front() != ' ' && source.front() != '\n') {
            length = std::max(
                length, static_cast<std::size_t>(std::ranges::find_if_not(source, is_word_character) - source.begin()));
            tokens.push_back(source.substr(0, length));
        }
        source.remove_prefix(length);
    }
    return tokens;
}

/// A paragraph of a kernel header, which declares one name.
struct declaration {
    std::string_view text;
    std::vector<std::string_view> tokens = tokens_of(text);
    std::string_view name = declared_name();
    bool needed = false;

    /// The first word outside template brackets that follows `struct` or comes before one of ( = ;
    std::string_view declared_name() const {
        int depth = 0;
        for (std::size_t k = 0; k + 1 < tokens.size(); ++k) {
            depth += tokens[k] == "<" ? 1 : tokens[k] == ">" ? -1 : 0;
            if (depth != 0 || !is_word_character(tokens[k].front())) continue;
            if (tokens[k] == "struct") return tokens[k + 1];
            const bool is_macro = tokens[k].starts_with("NETBAKE_") || tokens[k] == "defined";
            if (!is_macro && tokens[k + 1].find_first_of("(=;") == 0) return tokens[k];
        }
        return {};
    }
};

/// What a kernel header has inside its namespace.
std::string_view declarations_in(std::string_view header) {
    constexpr std::string_view opening = "inline namespace NETBAKE_TARGET {\n\n";
    header = header.substr(0, header.find("}  // namespace NETBAKE_TARGET"));
    return header.substr(header.find(opening) + opening.size());
}

void add_declarations(std::string_view rest, std::vector<declaration>& declarations) {
    for (std::size_t gap = 0; (gap = rest.find("\n\n", gap)) != rest.npos;) {
        if (rest.substr(gap + 2).starts_with(' ')) {
            ++gap;
            continue;
        }
        declarations.push_back({rest.substr(0, gap)});
        rest.remove_prefix(std::exchange(gap, 0) + 2);
    }
    if (!rest.empty()) declarations.push_back({rest.substr(0, rest.find_last_not_of('\n') + 1)});
}

/// A header undefines its macros at its end, so they must not be the library's own.
std::string with_own_macros(std::string text) {
    return replaced(replaced(std::move(text), "NETBAKE_", "BAKED_"), "BAKED_NO_SIMD", "NETBAKE_NO_SIMD");
}

}  // namespace

std::string target_text() {
    const std::string_view header = embedded_text("target.hpp");
    const std::size_t first = header.find("//");
    return with_own_macros(std::string(header.substr(first, header.size() - first - 1)));
}

std::string kernel_text(std::span<const std::string_view> headers, std::string_view user) {
    std::vector<std::string_view> texts;
    texts.reserve(headers.size());
    for (const std::string_view header : headers) texts.push_back(declarations_in(embedded_text(header)));
    return with_own_macros(needed_paragraphs(texts, user));
}

std::string needed_paragraphs(std::span<const std::string_view> texts, std::string_view user) {
    std::vector<declaration> declarations;
    for (const std::string_view text : texts) add_declarations(text, declarations);

    std::set<std::string_view> used;
    for (const std::string_view token : tokens_of(user)) {
        if (token.front() > '9') used.insert(token);  // a large model is mostly numbers
    }
    const auto is_missing = [&](const declaration& d) { return !d.needed && used.contains(d.name); };
    for (auto next = declarations.end();
         (next = std::ranges::find_if(declarations, is_missing)) != declarations.end();) {
        next->needed = true;
        used.insert(next->tokens.begin(), next->tokens.end());
    }

    std::vector<std::string_view> paragraphs;
    for (const declaration& d : declarations) {
        if (d.needed) paragraphs.push_back(d.text);
    }
    return fmt::to_string(fmt::join(paragraphs, "\n\n"));
}

}  // namespace netbake::generator
