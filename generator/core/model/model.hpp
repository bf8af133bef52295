#pragma once

/// A model is a graph together with the names, ranges and history that its users know it by.

#include <string>
#include <utility>
#include <vector>

#include "model/graph.hpp"

namespace netbake::generator {

/// A column of the user's table. One with categories stands for as many values, all 0 but one.
struct column {
    std::string name;
    std::vector<std::string> categories{};

    std::size_t width() const { return categories.empty() ? 1 : categories.size(); }
};

/// A network in the user's own units, with what is known about its inputs and outputs.
struct model {
    graph network;
    std::vector<column> inputs{};             ///< empty where the inputs have no names
    std::vector<column> outputs{};            ///< likewise; a classifier has one, whose categories are its labels
    std::vector<value_range> input_ranges{};  ///< one for each input value, or none where they are unknown
    precision default_precision = precision::f32;

    /// How it was trained and how well it did, as names and values for people to read.
    std::vector<std::pair<std::string, std::string>> training{};

    /// Whether a table may lack the inputs' names, and is then matched by position. So it is where the names are those
    /// of an imported graph's tensors, which need not be what its user calls the columns.
    bool input_names_are_optional = false;

    bool is_classifier() const { return outputs.size() == 1 && !outputs.front().categories.empty(); }
};

/// The model's outputs, called y1, y2 and so on if it has no names for them.
std::vector<column> output_columns(const model& known);

/// A name for each value of a row. A category's is "column=category".
std::vector<std::string> value_names(const std::vector<column>& columns);

}  // namespace netbake::generator
