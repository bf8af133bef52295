#pragma once

/// What the user has said about numbers that stand for "no reading". A model records it, so that later tables are read
/// as its training table was.

#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator {

struct missing_values {
    std::vector<double> named{};   ///< a cell that holds one is read as an empty cell
    bool keeps_sentinels = false;  ///< turns the rule of sentinels.hpp off

    bool is_given() const { return !named.empty() || keeps_sentinels; }
};

/// Each word is a number, or "none" to keep sentinels. Throws on any other.
missing_values parse_missing_values(std::span<const std::string> words);

/// `given`, if it says anything, and otherwise what the model has recorded.
missing_values missing_values_for(const model& known, const missing_values& given);

/// Adds them to the model's record of training, if they say anything.
void record_missing_values(model& trained, const missing_values& missing);

}  // namespace netbake::generator
