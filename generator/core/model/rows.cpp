#include "model/rows.hpp"

#include <algorithm>

namespace netbake::generator {

std::vector<value_range> column_ranges(std::span<const double> values, std::size_t width) {
    std::vector<value_range> ranges;
    for (const double first : values.first(width)) ranges.push_back({first, first});
    for (std::size_t i = width; i < values.size(); ++i) {
        value_range& range = ranges[i % width];
        range = hull(range, {values[i], values[i]});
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
    const std::size_t rows = values.size() / width;
    const std::size_t kept = std::min(rows, most_rows);
    std::vector<double> chosen;
    for (std::size_t k = 0; k < kept; ++k) {
        const auto row = values.subspan(k * rows / kept * width, width);
        chosen.insert(chosen.end(), row.begin(), row.end());
    }
    return chosen;
}

std::vector<double> map_blocks(std::span<const double> values, std::size_t width, std::size_t values_per_row,
                               const row_transform& transform) {
    // A dense product takes 32 rows at a time, so fewer would cost as much. Only the widest graphs get fewer.
    const std::size_t fitting_the_cache = std::max<std::size_t>((1U << 15U) / values_per_row / 32 * 32, 32);
    const std::size_t fitting_memory = std::max<std::size_t>((1U << 24U) / values_per_row, 1);
    const std::size_t block_size = std::min(fitting_the_cache, fitting_memory) * width;

    std::vector<double> results;
    for (std::size_t first = 0; first < values.size(); first += block_size) {
        const std::vector<double> part = transform(values.subspan(first, std::min(block_size, values.size() - first)));
        results.insert(results.end(), part.begin(), part.end());
    }
    return results;
}

}  // namespace netbake::generator
