#pragma once

/// A table is read into coded rows, which have one value for each column: a number, the index of a category in its
/// column's list, or NaN where the cell is missing. A network takes one-hot rows, in which a column with categories is
/// spread over as many values, all 0 but one.

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator::tables {

/// How many values a one-hot row of these columns has.
inline std::size_t one_hot_width(std::span<const column> columns) {
    std::size_t width = 0;
    for (const column& each : columns) width += each.width();
    return width;
}

/// The index of the first value that a coded row lacks, if it lacks any.
inline std::optional<std::size_t> first_missing(std::span<const double> coded) {
    for (std::size_t i = 0; i < coded.size(); ++i) {
        if (std::isnan(coded[i])) return i;
    }
    return std::nullopt;
}

/// Appends the one-hot form of a coded row that lacks no value.
inline void append_one_hot(std::span<const column> columns, std::span<const double> coded,
                           std::vector<double>& values) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].categories.empty()) {
            values.push_back(coded[i]);
        } else {
            const std::size_t first = values.size();
            values.resize(first + columns[i].width());
            values[first + static_cast<std::size_t>(coded[i])] = 1;
        }
    }
}

}  // namespace netbake::generator::tables
