#pragma once

/// Tables as the numbers that a network sees.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator {

/// Which rows are too alike for one to test a model that has learnt another. Groups are numbered from 0.
struct row_groups {
    /// Each row's group. Empty where the rows are independent.
    std::vector<std::size_t> of_row{};

    /// Larger groups for the test rows alone, where they are too few to give validation rows too. Usually empty.
    std::vector<std::size_t> for_test{};

    bool are_in_time_order = false;  ///< the test then takes the last groups, as the future that the model will meet
    std::string description{};       ///< what is held out whole, and why
};

/// Complete rows in the user's units, row-major, with categories and labels spread over values of 0 and 1.
struct dataset {
    std::vector<column> input_columns;
    std::vector<column> target_columns;
    std::size_t rows = 0;
    std::vector<double> inputs;
    std::vector<double> targets;
    std::vector<std::string> notes;  ///< what the user should be told, such as how many rows were left out
    std::uint32_t checksum = 0;      ///< the CRC-32 of the table's bytes, by which a header names its source

    std::vector<std::size_t> file_of_row{};   ///< from 0; empty for one file
    std::vector<std::size_t> label_of_row{};  ///< from 0, by the value in the column to split by; else empty
    row_groups groups{};
};

}  // namespace netbake::generator
