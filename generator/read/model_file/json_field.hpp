#pragma once

/// Checked access to the values of a JSON document. Every failure says where the value is, what was found there and
/// what was wanted: `m.json: layer 2: "weights" row 1 is 1.0, but must be a list of numbers`.

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace netbake::generator {

/// A value in a document, with the words that lead a person to it. The document must outlive it.
/// A call that asks for the value as one kind throws if it is of another.
class json_field {
public:
    json_field(const nlohmann::ordered_json& value, std::string place) : value_(&value), place_(std::move(place)) {}

    const nlohmann::ordered_json& value() const { return *value_; }
    const std::string& place() const { return place_; }

    // Single values

    std::string text() const;
    bool boolean() const;
    double number() const;
    std::size_t whole_number(std::size_t least, std::size_t most) const;

    // Objects

    /// Refuses any other key.
    void allow_keys(std::initializer_list<std::string_view> keys) const;
    std::optional<json_field> find(const std::string& key) const;

    /// For a key that must be there.
    json_field at(const std::string& key) const;

    // Lists. None may be empty.

    /// `items` names what the list should hold, in the plural.
    std::size_t length(std::string_view items) const;

    /// `reason` says why there must be so many: "the network has 3 inputs".
    void expect_length(std::size_t count, std::string_view noun, std::string_view reason) const;

    /// The index counts from 0, and must be below the length. Messages count from 1: "row 1".
    json_field item(std::size_t index, std::string_view noun) const;

    std::vector<double> numbers() const;
    std::vector<double> numbers(std::size_t count, std::string_view reason) const;

    // Failures

    /// Throws "PLACE is WHAT IT IS, but must be WANTED" unless the condition holds.
    void expect(bool holds, std::string_view wanted) const;

    /// Throws "PLACE PROBLEM".
    [[noreturn]] void fail(std::string_view problem, const std::string& hint = {}) const;

private:
    std::string description() const;

    const nlohmann::ordered_json* value_;
    std::string place_;
};

}  // namespace netbake::generator
