#pragma once

/// A MATLAB matrix of real numbers. As in MATLAB, a scalar is a matrix of one row and one column.

#include <cstddef>
#include <vector>

namespace netbake::generator::matlab {

struct matrix {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::vector<double> values{};  ///< row after row

    static matrix scalar(double value) { return {1, 1, {value}}; }

    bool is_scalar() const { return values.size() == 1; }

    /// Whether it is exactly this one number.
    bool equals(double value) const { return is_scalar() && values[0] == value; }

    /// Rows and columns count from 0.
    double at(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
};

}  // namespace netbake::generator::matlab
