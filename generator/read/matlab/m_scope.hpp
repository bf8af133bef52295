#pragma once

/// The variables of one call of a MATLAB function, each with the term that it holds.

#include <cstddef>
#include <functional>
#include <iterator>
#include <map>
#include <ranges>
#include <string>
#include <string_view>

#include "matlab/m_syntax.hpp"

namespace netbake::generator::matlab {

/// Each field of a struct and each item of a cell is a variable of its own, under a name such as "a.b" or "a{2".
/// The names are sorted, so the members of one variable lie together.
class m_scope {
public:
    /// Null if there is no such variable.
    const term* find(std::string_view name) const {
        const auto found = values_.find(name);
        return found == values_.end() ? nullptr : found->second;
    }

    /// Any fields and items of the variable are forgotten with its old value.
    void set(std::string_view name, const term* value) {
        for (const char mark : {field_mark, item_mark}) {
            const auto old = members(name, mark);
            values_.erase(old.begin(), old.end());
        }
        values_[std::string(name)] = value;
    }

    /// The name of a cell's item, for `find` and `set`. The index counts from 0.
    static std::string item_name(std::string_view cell, std::size_t index) {
        return std::string(cell) + item_mark + std::to_string(index);
    }

    std::size_t item_count(std::string_view cell) const {
        return static_cast<std::size_t>(std::ranges::distance(members(cell, item_mark)));
    }

    using variable_map = std::map<std::string, const term*, std::less<>>;
    using variable_range = std::ranges::subrange<variable_map::const_iterator>;

    /// The full name and the value of each field of a struct.
    variable_range fields(std::string_view name) const { return members(name, field_mark); }

private:
    static constexpr char field_mark = '.';
    static constexpr char item_mark = '{';

    /// The variables whose names begin with `name` and then `mark`.
    variable_range members(std::string_view name, char mark) const {
        const auto next_mark = static_cast<char>(mark + 1);
        return {values_.lower_bound(std::string(name) + mark), values_.lower_bound(std::string(name) + next_mark)};
    }

    variable_map values_;
};

}  // namespace netbake::generator::matlab
