#include "model_file/json_field.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {

std::string json_field::text() const {
    expect(value().is_string(), "text in double quotes");
    return value().get<std::string>();
}

bool json_field::boolean() const {
    expect(value().is_boolean(), "true or false");
    return value().get<bool>();
}

double json_field::number() const {
    expect(value().is_number(), "a finite number");
    return value().get<double>();
}

std::size_t json_field::whole_number(std::size_t least, std::size_t most) const {
    const bool fits = value().is_number_unsigned() && value() >= least && value() <= most;
    expect(fits, fmt::format("a whole number from {} to {}", least, most));
    return value().get<std::size_t>();
}

void json_field::allow_keys(std::initializer_list<std::string_view> keys) const {
    expect(value().is_object(), "an object");
    for (const auto& entry : value().items()) {
        if (std::ranges::find(keys, entry.key()) == keys.end())
            fail("has the unknown key " + in_quotes(entry.key()), "a key here is " + one_of(keys));
    }
}

std::optional<json_field> json_field::find(const std::string& key) const {
    expect(value().is_object(), "an object");
    if (!value().contains(key)) return std::nullopt;
    const std::string_view colon = place_.ends_with(':') ? "" : ":";
    return json_field(value().at(key), fmt::format("{}{} \"{}\"", place_, colon, key));
}

json_field json_field::at(const std::string& key) const {
    std::optional<json_field> found = find(key);
    if (!found) fail(fmt::format("lacks the key \"{}\"", key));
    return *std::move(found);
}

std::size_t json_field::length(std::string_view items) const {
    expect(value().is_array() && !value().empty(), fmt::format("a list of {}", items));
    return value().size();
}

void json_field::expect_length(std::size_t count, std::string_view noun, std::string_view reason) const {
    const std::size_t actual = length(fmt::format("{}s", noun));
    if (actual != count) fail(fmt::format("has {}, but {}", counted(actual, noun), reason));
}

json_field json_field::item(std::size_t index, std::string_view noun) const {
    return {value()[index], fmt::format("{} {} {}", place_, noun, index + 1)};
}

std::vector<double> json_field::numbers() const {
    std::vector<double> all(length("numbers"));
    for (std::size_t index = 0; index < all.size(); ++index) {
        // A file may hold millions of numbers, so only a bad one gets a field, with the text of its place.
        const nlohmann::ordered_json& each = value()[index];
        all[index] = each.is_number() ? each.get<double>() : item(index, "value").number();
    }
    return all;
}

std::vector<double> json_field::numbers(std::size_t count, std::string_view reason) const {
    expect_length(count, "number", reason);
    return numbers();
}

void json_field::expect(bool holds, std::string_view wanted) const {
    if (!holds) fail(fmt::format("is {}, but must be {}", description(), wanted));
}

void json_field::fail(std::string_view problem, const std::string& hint) const {
    throw error(fmt::format("{} {}", place_, problem), hint);
}

/// A few words for the value, however large it is.
std::string json_field::description() const {
    if (value().is_string()) return "the text " + in_quotes(value().get<std::string>());
    if (value().is_array()) return value().empty() ? "an empty list" : "a list";
    if (value().is_object()) return "an object";
    return value().dump();
}

}  // namespace netbake::generator
