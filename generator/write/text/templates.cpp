#include "text/templates.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace netbake::generator {
namespace {

/// Removes the text up to a mark, and the mark, from the front of `rest`, and returns that text.
std::string_view take_until(std::string_view& rest, std::string_view mark) {
    const std::string_view taken = rest.substr(0, rest.find(mark));
    rest.remove_prefix(std::min(taken.size() + mark.size(), rest.size()));
    return taken;
}

/// Takes a hole, whose opening @ is gone already, from the front of `rest`, and returns its value.
std::string take_hole(std::string_view& rest, const hole_values& values) {
    const std::string_view name = rest.substr(0, rest.find_first_of("@("));
    const bool takes_text = rest.substr(name.size()).starts_with('(');
    take_until(rest, takes_text ? "(" : "@");
    if (name.empty()) return "@";
    const auto found = values.find(name);
    if (found == values.end()) throw std::logic_error(fmt::format("a template has no value for @{}@", name));
    if (!takes_text) return found->second;
    return fmt::format(fmt::runtime(found->second), fill_text(take_until(rest, ")@"), values));
}

}  // namespace

std::string_view embedded_text(std::string_view file_name) {
    static const std::map<std::string_view, std::string_view> files{
#include "embedded_text.inc"
    };
    const auto found = files.find(file_name);
    if (found == files.end()) throw std::logic_error(fmt::format("there is no template {}", file_name));
    return found->second;
}

std::string fill_text(std::string_view text, const hole_values& values) {
    const std::string_view marks = values.contains("$") ? "@$" : "@";
    std::string filled;
    for (std::size_t at = text.find_first_of(marks); at != text.npos; at = text.find_first_of(marks)) {
        const char mark = text[at];
        filled += text.substr(0, at);
        text.remove_prefix(at + 1);
        filled += mark == '$' ? values.at("$") : take_hole(text, values);
    }
    return filled.append(text);
}

template_section find_section(std::span<const std::string_view> file_names, std::string_view name) {
    constexpr std::string_view opening = "\n== ";
    for (const std::string_view file_name : file_names) {
        std::string_view rest = embedded_text(file_name);
        for (take_until(rest, opening); !rest.empty();) {
            std::string_view text = take_until(rest, opening);
            std::string_view heading = take_until(text, "\n");
            if (take_until(heading, ": ") != name) continue;
            template_section found{{}, text.substr(0, text.find_last_not_of('\n') + 1)};
            while (!heading.empty()) found.needs.push_back(take_until(heading, " "));
            return found;
        }
    }
    throw std::logic_error(fmt::format("no template has a section called {}", name));
}

}  // namespace netbake::generator
