#pragma once

/// Choosing a few of many rows, runs or neurons, so that a picture stays small and its measurements stay quick.

#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

namespace netbake::generator {

/// All the indices below `count`, or else one from each of `most` equal stretches, in rising order.
///
/// A fixed stride would alias with a table that sweeps a grid, so the place in each stretch is drawn at random. The
/// seed is fixed, so that the same command draws the same picture.
inline std::vector<std::size_t> stratified_sample(std::size_t count, std::size_t most) {
    std::vector<std::size_t> indices(std::min(count, most));
    std::mt19937_64 random(1);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const std::size_t first = i * count / indices.size();
        const std::size_t end = (i + 1) * count / indices.size();
        indices[i] = first + random() % (end - first);
    }
    return indices;
}

}  // namespace netbake::generator
