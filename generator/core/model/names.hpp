// What functions and precisions are called in files and options. Use these tables with `choose` and `name_in`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>

#include "model/formulas.hpp"
#include "model/model.hpp"
#include "support/choices.hpp"

namespace netbake::generator {

/// The name of each function in the order of its enum, and then the aliases. `Facts` is in that order too.
template <class Enum, const auto& Facts>
constexpr auto names_and_aliases() {
    constexpr auto has_alias = [](const function_facts& facts) { return !facts.alias.empty(); };
    constexpr std::size_t count = std::size(Facts);
    constexpr auto alias_count = static_cast<std::size_t>(std::ranges::count_if(Facts, has_alias));
    std::array<named<Enum>, count + alias_count> names{};
    std::size_t next_alias = count;
    for (std::size_t k = 0; k < count; ++k) {
        names[k] = {Facts[k].name, static_cast<Enum>(k)};
        if (has_alias(Facts[k])) names[next_alias++] = {Facts[k].alias, static_cast<Enum>(k)};
    }
    return names;
}

inline constexpr auto activation_names = names_and_aliases<activation, detail::facts_by_activation>();
inline constexpr auto function_names = names_and_aliases<function, facts_by_function>();

inline constexpr auto pairing_names = std::to_array<named<pairing>>({
    {"add", pairing::add},
    {"subtract", pairing::subtract},
    {"multiply", pairing::multiply},
    {"divide", pairing::divide},
    {"maximum", pairing::maximum},
    {"minimum", pairing::minimum},
    {"greater", pairing::greater},
    {"greater_or_equal", pairing::greater_or_equal},
});

inline constexpr auto precision_names = std::to_array<named<precision>>({
    {"f32", precision::f32},
    {"f64", precision::f64},
});

inline constexpr auto integer_names = std::to_array<named<integer_width>>({
    {"int16", integer_width::int16},
    {"int8", integer_width::int8},
});

}  // namespace netbake::generator
