#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {

using json = nlohmann::ordered_json;

/// A value in the file, with the words that lead a reader to it.
struct field {
    const json& value;
    std::string place;

    [[noreturn]] void fail(std::string_view problem, const std::string& hint = {}) const {
        throw error(fmt::format("{} {}", place, problem), hint);
    }

    void expect(bool holds, std::string_view wanted) const {
        if (!holds) fail(fmt::format("is {}, but must be {}", found(), wanted));
    }

    std::string found() const {
        if (value.is_string()) return "the text " + in_quotes(value.get<std::string>());
        if (value.is_array()) return value.empty() ? "an empty list" : "a list";
        return value.is_object() ? "an object" : value.dump();
    }

    void allow_keys(std::initializer_list<std::string_view> keys) const {
        expect(value.is_object(), "an object");
        for (const auto& entry : value.items()) {
            if (std::ranges::find(keys, entry.key()) != keys.end()) continue;
            fail("has the unknown key " + in_quotes(entry.key()), "a key here is " + one_of(keys));
        }
    }

    std::optional<field> find(const std::string& key) const {
        if (!value.contains(key)) return std::nullopt;
        return field{value.at(key), fmt::format("{}{} \"{}\"", place, place.ends_with(':') ? "" : ":", key)};
    }

    field at(const std::string& key) const {
        if (!value.contains(key)) fail(fmt::format("lacks the key \"{}\"", key));
        return *find(key);
    }

    field item(std::size_t index, std::string_view noun) const {
        return {value[index], fmt::format("{} {} {}", place, noun, index + 1)};
    }

    std::size_t length(std::string_view of_what) const {
        expect(value.is_array() && !value.empty(), fmt::format("a list of {}", of_what));
        return value.size();
    }

    void expect_length(std::size_t count, std::string_view noun, std::string_view reason) const {
        const std::size_t actual = length(fmt::format("{}s", noun));
        if (actual != count) fail(fmt::format("has {}, but {}", counted(actual, noun), reason));
    }

    std::string text() const {
        expect(value.is_string(), "text in double quotes");
        return value.get<std::string>();
    }

    double number() const {
        expect(value.is_number(), "a finite number");
        return value.get<double>();
    }

    std::size_t whole_number(std::size_t least, std::size_t most) const {
        expect(value.is_number_unsigned() && value >= least && value <= most,
               fmt::format("a whole number from {} to {}", least, most));
        return value.get<std::size_t>();
    }

    void append_numbers(std::vector<double>& numbers, std::size_t count, std::string_view reason) const {
        expect_length(count, "number", reason);
        for (std::size_t i = 0; i < count; ++i) {
            if (!value[i].is_number()) item(i, "value").expect(false, "a finite number");
            numbers.push_back(value[i].get<double>());
        }
    }
};

}  // namespace netbake::generator
