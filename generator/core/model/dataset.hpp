#pragma once

/// Tables as the numbers that a network sees.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator {

/// Complete rows in the user's units, row-major, with categories and labels spread over values of 0 and 1.
struct dataset {
    std::vector<column> input_columns;
    std::vector<column> target_columns;
    std::size_t rows = 0;
    std::vector<double> inputs;
    std::vector<double> targets;
    std::vector<std::string> notes;  ///< what the user should be told, such as how many rows were left out
    std::uint32_t checksum = 0;      ///< the CRC-32 of the table's bytes, by which a header names its source
};

}  // namespace netbake::generator
