#pragma once

/// Keeping the work and the size of pictures bounded, however large the table or the model.

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

#include "fit/rows.hpp"

namespace netbake::generator {

/// All indices below `count`, or one from each of `most` equal stretches. A fixed stride would alias with a table
/// that sweeps a grid, so the place in each stretch is drawn, the same way every time.
inline std::vector<std::size_t> spread_over(std::size_t count, std::size_t most) {
    std::vector<std::size_t> indices(std::min(count, most));
    std::mt19937_64 random(1);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const std::size_t first = i * count / indices.size(), end = (i + 1) * count / indices.size();
        indices[i] = first + random() % (end - first);
    }
    return indices;
}

inline row_set thin_rows(const graph& network, sample_rows rows, std::size_t most) {
    row_set kept{std::min(rows.count, most)};
    const std::size_t inputs = network.input_count(), outputs = network.output_count();
    for (const std::size_t row : spread_over(rows.count, most)) {
        kept.inputs.insert(kept.inputs.end(), rows.inputs + row * inputs, rows.inputs + (row + 1) * inputs);
        kept.targets.insert(kept.targets.end(), rows.targets + row * outputs, rows.targets + (row + 1) * outputs);
    }
    return kept;
}

/// Roughly what it takes to measure the error on one row, in multiply-adds.
inline std::size_t work_per_row(const graph& network) {
    std::size_t work = 300 * network.output_count();
    for (const node& each : network.nodes) {
        const auto* const dense = std::get_if<dense_op>(&each.op);
        work += 30 * each.width + (dense == nullptr ? 0 : dense->weights.size());
    }
    return work;
}

/// About a second's worth of that work. It is counted, not timed, so that every run gives the same picture.
inline constexpr std::size_t work_budget = 5'000'000'000;

}  // namespace netbake::generator
