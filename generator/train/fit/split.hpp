// Dividing a table's rows at random into those for training, validation and test.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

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
};

/// The numbers below `rows` in random order, by Fisher and Yates's shuffle. It is not std::shuffle, whose draws differ
/// between standard libraries.
std::vector<std::size_t> shuffled_indices(std::size_t rows, std::uint64_t seed);

/// As `dividerand` in MATLAB's toolbox. One seed gives one split with every compiler and standard library.
row_split split_rows(std::size_t rows, split_shares shares, std::uint64_t seed);

}  // namespace netbake::generator
