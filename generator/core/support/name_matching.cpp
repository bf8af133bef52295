#include "support/name_matching.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <utf8proc.h>

namespace netbake::generator {
namespace {

/// How many names a message lists: a few lines of a terminal.
constexpr std::size_t most_listed = 16;

/// A suggestion compares only so many bytes of each name, since its cost grows with the square of the length.
constexpr std::size_t longest_compared = 60;

/// `options` are utf8proc's. Gives nothing if the text is not UTF-8.
std::optional<std::string> normalised(std::string_view text, int options) {
    if (text.empty()) return "";
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                                               &bytes, static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
    if (size < 0) return std::nullopt;
    return std::string(bytes, bytes + size);
}

/// The fewest bytes to insert, delete or replace to turn one text into the other: the Levenshtein distance.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    // Entry k of a row is the distance from the part of `from` that is done to the first k bytes of `to`.
    std::vector<std::size_t> previous(to.size() + 1);
    std::vector<std::size_t> current(to.size() + 1);
    std::iota(previous.begin(), previous.end(), std::size_t{0});
    for (const char byte : from) {
        current[0] = previous[0] + 1;
        for (std::size_t k = 1; k <= to.size(); ++k) {
            const std::size_t by_replacing = previous[k - 1] + (byte == to[k - 1] ? 0 : 1);
            const std::size_t by_deleting = previous[k] + 1;
            const std::size_t by_inserting = current[k - 1] + 1;
            current[k] = std::min({by_replacing, by_deleting, by_inserting});
        }
        std::swap(previous, current);
    }
    return previous.back();
}

}  // namespace

std::optional<std::string> composed(std::string_view text) { return normalised(text, UTF8PROC_COMPOSE); }

std::string folded(std::string_view name) {
    if (name.starts_with("# ")) name.remove_prefix(2);  // NumPy writes its header as a comment
    constexpr int options = UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;
    const std::string plain = normalised(name, options).value_or(std::string(name));

    std::string key;
    for (const char c : plain) {
        const bool separates_words = is_blank(c) || c == '_' || c == '\n';
        if (!separates_words) {
            key += c;
        } else if (!key.ends_with(' ')) {
            key += ' ';
        }
    }
    return std::string(trimmed(key));
}

std::string listed(std::span<const std::string> names) {
    const std::size_t shown = std::min(names.size(), most_listed);
    std::string list;
    for (const std::string& name : names.first(shown)) {
        if (!list.empty()) list += ", ";
        list += in_quotes(name);
    }
    if (shown < names.size()) list += fmt::format(" and {} more", names.size() - shown);
    return list;
}

std::string suggestion(std::string_view wanted, std::span<const std::string> names) {
    const std::string key = folded(wanted).substr(0, longest_compared);

    // A name is close if at most a third of the wanted one must change, rounded up, and not all of it.
    const std::size_t farthest = (key.size() + 2) / 3;
    std::size_t closest_distance = key.size();
    const std::string* closest = nullptr;
    for (const std::string& name : names) {
        const std::string other = folded(name).substr(0, longest_compared);

        // An abbreviation of three bytes or more is just close enough, so that a name with a slip in it comes first.
        const bool is_abbreviated = key.size() >= 3 && other.find(key) != std::string::npos;
        const std::size_t distance = is_abbreviated ? farthest : edit_distance(key, other);
        if (distance <= farthest && distance < closest_distance) {
            closest_distance = distance;
            closest = &name;
        }
    }
    if (closest == nullptr) return "";
    return fmt::format("did you mean {}? ", in_quotes(*closest));
}

}  // namespace netbake::generator
