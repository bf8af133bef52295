#include "model/rows.hpp"

#include <algorithm>

namespace netbake::generator {

std::vector<value_range> column_ranges(std::span<const double> values, std::size_t width) {
    std::vector<value_range> ranges;
    for (const double first : values.first(width)) ranges.push_back({first, first});
    for (std::size_t i = width; i < values.size(); ++i) {
        value_range& range = ranges[i % width];
        range = {std::min(range.low, values[i]), std::max(range.high, values[i])};
    }
    return ranges;
}

std::vector<double> column_means(std::span<const double> values, std::size_t width) {
    const double share = static_cast<double>(width) / static_cast<double>(values.size());
    std::vector<double> means(width);
    for (std::size_t k = 0; k < values.size(); ++k) means[k % width] += values[k] * share;
    return means;
}

std::vector<double> thin_out(std::span<const double> values, std::size_t width, std::size_t most_rows) {
    const std::size_t rows = values.size() / width, kept = std::min(rows, most_rows);
    std::vector<double> chosen;
    for (std::size_t k = 0; k < kept; ++k) {
        const auto row = values.subspan(k * rows / kept * width, width);
        chosen.insert(chosen.end(), row.begin(), row.end());
    }
    return chosen;
}

}  // namespace netbake::generator
