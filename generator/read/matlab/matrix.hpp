#pragma once

#include <cstddef>
#include <vector>

namespace netbake::generator::matlab {

struct matrix {
    std::size_t rows = 0, columns = 0;
    std::vector<double> values{};  ///< row after row

    static matrix scalar(double value) { return {1, 1, {value}}; }

    bool is(double value) const { return values.size() == 1 && values[0] == value; }
    double at(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
};

}  // namespace netbake::generator::matlab
