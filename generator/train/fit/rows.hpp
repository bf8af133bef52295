// Copies of some of a dataset's rows, side by side in memory as the engine needs them.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "engine/engine.hpp"
#include "model/dataset.hpp"

namespace netbake::generator {

/// Row-major inputs and targets.
struct row_set {
    std::size_t count = 0;
    std::vector<double> inputs{};
    std::vector<double> targets{};

    sample_rows view() const { return {inputs.data(), targets.data(), count}; }
};

inline sample_rows all_rows(const dataset& data) { return {data.inputs.data(), data.targets.data(), data.rows}; }

/// Rows of `width` values each, in the order of the indices.
inline std::vector<double> select_rows(const double* values, std::size_t width, std::span<const std::size_t> indices) {
    std::vector<double> selected;
    selected.reserve(indices.size() * width);
    for (const std::size_t index : indices) {
        const double* const row = values + index * width;
        selected.insert(selected.end(), row, row + width);
    }
    return selected;
}

inline row_set select_rows(const dataset& data, std::span<const std::size_t> indices) {
    return {indices.size(), select_rows(data.inputs.data(), data.inputs.size() / data.rows, indices),
            select_rows(data.targets.data(), data.targets.size() / data.rows, indices)};
}

}  // namespace netbake::generator
