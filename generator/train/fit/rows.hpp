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

/// In the order of the indices.
inline row_set select_rows(const dataset& data, std::span<const std::size_t> indices) {
    const auto select = [&](const std::vector<double>& values) {
        const std::size_t width = values.size() / data.rows;
        std::vector<double> selected;
        selected.reserve(indices.size() * width);
        for (const std::size_t index : indices) {
            const double* const row = values.data() + index * width;
            selected.insert(selected.end(), row, row + width);
        }
        return selected;
    };
    return {indices.size(), select(data.inputs), select(data.targets)};
}

}  // namespace netbake::generator
