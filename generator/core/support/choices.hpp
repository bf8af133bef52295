#pragma once

/// Values that users pick by name, such as an activation. One table of names serves for reading, for writing and for
/// the message that lists the choices.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {

/// One row of such a table. A value may have several rows: the first gives its name, and later ones are aliases.
template <class Value>
struct named {
    std::string_view name;  ///< in lower case
    Value value;
};

/// All the names, aliases included, in the table's order.
template <class Value, std::size_t Count>
constexpr std::array<std::string_view, Count> names_in(const std::array<named<Value>, Count>& choices) {
    std::array<std::string_view, Count> names;
    std::ranges::transform(choices, names.begin(), &named<Value>::name);
    return names;
}

/// The value of exactly that name, if there is one.
template <class Value, std::size_t Count>
std::optional<Value> find_named(const std::array<named<Value>, Count>& choices, std::string_view name) {
    const auto found = std::ranges::find(choices, name, &named<Value>::name);
    if (found == choices.end()) return std::nullopt;
    return found->value;
}

/// The value of that name, in any letter case. If there is none, it throws "WHERE is "x", but must be a, b or c".
template <class Value, std::size_t Count>
Value choose(const std::array<named<Value>, Count>& choices, std::string_view name, std::string_view where) {
    if (const std::optional<Value> found = find_named(choices, ascii_lowercase(name))) return *found;
    throw error(std::string(where) + " is " + in_quotes(name) + ", but must be " + one_of(names_in(choices)));
}

/// The name of a value, which must be in the table.
template <class Value, std::size_t Count>
std::string_view name_in(const std::array<named<Value>, Count>& choices, Value value) {
    return std::ranges::find(choices, value, &named<Value>::value)->name;
}

}  // namespace netbake::generator
