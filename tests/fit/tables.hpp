// Small datasets for the tests of fitting and searching.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>

#include "model/dataset.hpp"

namespace netbake::testing {

/// A sine of amplitude 500 around 2000, with a ripple of RMS 7 that no small network can follow. The input is the row's
/// number, and the rows cover a little more than one period.
inline generator::dataset wave(std::size_t rows) {
    generator::dataset data{{{"x"}}, {{"y"}}, rows, {}, {}, {}};
    const double rows_per_radian = 0.15 * static_cast<double>(rows);
    for (std::size_t row = 0; row < rows; ++row) {
        const auto x = static_cast<double>(row);
        data.inputs.push_back(x);
        data.targets.push_back(2000 + 500 * std::sin(x / rows_per_radian) + 10 * std::sin(x * x));
    }
    return data;
}

/// Gives the rows values that would wreck any network that saw them.
inline void spoil_rows(generator::dataset& data, std::span<const std::size_t> rows) {
    for (const std::size_t row : rows) {
        data.inputs[row] = 1e6;
        data.targets[row] = 1e6;
    }
}

}  // namespace netbake::testing
