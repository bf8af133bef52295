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

/// Not std::shuffle, whose draws differ between standard libraries.
std::vector<std::size_t> shuffled_indices(std::size_t rows, std::uint64_t seed);

/// The toolbox's `dividerand`. One seed gives one split with every compiler and standard library.
row_split split_rows(std::size_t rows, split_shares shares, std::uint64_t seed);

}  // namespace netbake::generator
