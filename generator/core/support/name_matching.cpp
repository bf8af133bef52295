#include "support/name_matching.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <utf8proc.h>

namespace netbake::generator {
namespace {

constexpr std::size_t longest_compared = 60;

std::optional<std::string> normalised(std::string_view text, int options) {
    if (text.empty()) return "";
    utf8proc_uint8_t* bytes = nullptr;
    const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                                   static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
    if (size < 0) return std::nullopt;
    return std::string(bytes, bytes + size);
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> costs(to.size() + 1);
    std::iota(costs.begin(), costs.end(), std::size_t{0});
    for (const char letter : from) {
        std::size_t diagonal = costs[0]++;
        for (std::size_t i = 1; i <= to.size(); ++i) {
            const std::size_t replace = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = std::exchange(costs[i], std::min({replace, costs[i] + 1, costs[i - 1] + 1}));
        }
    }
    return costs.back();
}

}  // namespace

std::optional<std::string> composed(std::string_view text) { return normalised(text, UTF8PROC_COMPOSE); }

std::string folded(std::string_view name) {
    if (name.starts_with("# ")) name.remove_prefix(2);  // NumPy writes its header as a comment
    constexpr int options = UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
    std::string key = normalised(name, options).value_or(std::string(name));
    std::ranges::replace_if(key, [](char c) { return c == '_' || c == '\t' || c == '\n'; }, ' ');
    key.erase(std::unique(key.begin(), key.end(), [](char a, char b) { return a == ' ' && b == ' '; }), key.end());
    return std::string(trimmed(key));
}

std::string listed(std::span<const std::string> names) {
    constexpr std::size_t most_shown = 16;
    std::string list;
    for (const std::string& name : names.first(std::min(names.size(), most_shown))) {
        list += (list.empty() ? "" : ", ") + in_quotes(name);
    }
    if (names.size() > most_shown) list += fmt::format(" and {} more", names.size() - most_shown);
    return list;
}

std::string suggestion(std::string_view wanted, std::span<const std::string> names) {
    const std::string key = folded(wanted).substr(0, longest_compared);
    const std::size_t allowed = (key.size() + 2) / 3;
    std::size_t least = key.size();
    const std::string* closest = nullptr;
    for (const std::string& name : names) {
        const std::string other = folded(name).substr(0, longest_compared);
        const bool is_part = key.size() > 2 && other.find(key) != std::string::npos;
        const std::size_t distance = is_part ? allowed : edit_distance(key, other);
        if (distance > allowed || distance >= least) continue;
        least = distance;
        closest = &name;
    }
    return closest ? fmt::format("did you mean {}? ", in_quotes(*closest)) : "";
}

}  // namespace netbake::generator
