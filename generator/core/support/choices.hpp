#pragma once

/// Values that users pick by name.

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {

template <class Value>
struct named {
    std::string_view name;
    Value value;
};

/// The value of that name, in any letter case. `where` opens the message if there is none.
template <class Value, std::size_t Count>
Value choose(const std::array<named<Value>, Count>& choices, std::string_view name, std::string_view where) {
    const auto found = std::ranges::find(choices, ascii_lowercase(name), &named<Value>::name);
    if (found != choices.end()) return found->value;
    std::array<std::string_view, Count> names;
    std::ranges::transform(choices, names.begin(), &named<Value>::name);
    throw error(std::string(where) + " is " + in_quotes(name) + ", but must be " + one_of(names));
}

/// The first name of the value; later ones are aliases.
template <class Value, std::size_t Count>
std::string_view name_in(const std::array<named<Value>, Count>& choices, Value value) {
    return std::ranges::find(choices, value, &named<Value>::value)->name;
}

}  // namespace netbake::generator
