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
    std::vector<std::size_t> groups{};  ///< empty where the rows are independent

    sample_rows view() const {
        return {inputs.data(), targets.data(), count, groups.empty() ? nullptr : groups.data()};
    }
};

inline sample_rows all_rows(const dataset& data) {
    const std::vector<std::size_t>& groups = data.groups.of_row;
    return {data.inputs.data(), data.targets.data(), data.rows, groups.empty() ? nullptr : groups.data()};
}

/// Rows of `width` values each, in the order of the indices.
template <class T>
std::vector<T> select_rows(const T* values, std::size_t width, std::span<const std::size_t> indices) {
    std::vector<T> selected;
    selected.reserve(indices.size() * width);
    for (const std::size_t index : indices) {
        const T* const row = values + index * width;
        selected.insert(selected.end(), row, row + width);
    }
    return selected;
}

/// `ends` has as many inputs and neurons as a row has inputs and targets.
inline row_set select_rows(sample_rows rows, layer_shape ends, std::span<const std::size_t> indices) {
    row_set selected{indices.size(), select_rows(rows.inputs, ends.inputs, indices),
                     select_rows(rows.targets, ends.neurons, indices)};
    if (rows.groups != nullptr) selected.groups = select_rows(rows.groups, 1, indices);
    return selected;
}

inline row_set select_rows(const dataset& data, std::span<const std::size_t> indices) {
    const layer_shape ends{data.inputs.size() / data.rows, data.targets.size() / data.rows};
    return select_rows(all_rows(data), ends, indices);
}

}  // namespace netbake::generator
