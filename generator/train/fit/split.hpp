// Dividing a table's rows into those for training, validation and test.
//
// Whatever holds rows out goes through this file, so that a group (grouping.hpp) is never on both sides.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "model/dataset.hpp"

namespace netbake::generator {

/// Percentages of the rows. Training gets the rest.
struct split_shares {
    double validation = 15;
    double test = 15;
};

/// Indices of a dataset's rows, each part in rising order.
struct row_split {
    std::vector<std::size_t> training{};
    std::vector<std::size_t> validation{};
    std::vector<std::size_t> test{};
    const dataset* test_table = nullptr;  ///< stands in for the test rows
    std::string description{};            ///< what was held out whole, and why; may be empty
};

/// The numbers below `rows` in random order, by Fisher and Yates's shuffle. It is not std::shuffle, whose draws differ
/// between standard libraries.
std::vector<std::size_t> shuffled_indices(std::size_t rows, std::uint64_t seed);

/// As `dividerand` in MATLAB's toolbox. One seed gives one split with every compiler and standard library.
row_split split_rows(std::size_t rows, split_shares shares, std::uint64_t seed);

/// The same for independent rows, unless that leaves a class with none to train on. Groups go whole to one part, so the
/// shares are met only roughly. A test table, if there is one, replaces the test share.
row_split split_rows(const dataset& data, split_shares shares, std::uint64_t seed, const dataset* test_table = nullptr);

/// Whether some group can be held out, and leave rows of every class to train on.
bool can_hold_out(const dataset& data, const std::vector<std::size_t>& group_of_row);

/// Deals whole groups into parts of about equal size, and gives the rows of each in rising order. There are fewer parts
/// than were asked for if there are fewer groups. Independent rows, or those of a lone group, are cut into stretches.
std::vector<std::vector<std::size_t>> deal_into_parts(sample_rows rows, std::size_t parts);

}  // namespace netbake::generator
