#include "fit/split.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// Halves round up.
std::size_t rows_in_share(std::size_t rows, double percent) {
    return static_cast<std::size_t>(percent * static_cast<double>(rows) + 50) / 100;
}

std::vector<std::size_t> sorted(std::span<const std::size_t> part) {
    std::vector<std::size_t> indices(part.begin(), part.end());
    std::ranges::sort(indices);
    return indices;
}

}  // namespace

std::vector<std::size_t> shuffled_indices(std::size_t rows, std::uint64_t seed) {
    std::vector<std::size_t> indices(rows);
    std::iota(indices.begin(), indices.end(), 0);
    std::mt19937_64 random(seed);
    for (std::size_t left = rows; left > 1; --left) std::swap(indices[left - 1], indices[random() % left]);
    return indices;
}

row_split split_rows(std::size_t rows, split_shares shares, std::uint64_t seed) {
    const std::size_t validation = rows_in_share(rows, shares.validation);
    const std::size_t test = rows_in_share(rows, shares.test);
    if (validation + test >= rows) {
        throw error(fmt::format("splitting {} leaves none to train on", counted(rows, "row")),
                    option_text("split", "100,0,0") + " trains on every row");
    }
    const std::size_t training = rows - validation - test;
    const std::vector<std::size_t> indices = shuffled_indices(rows, seed);
    const std::span<const std::size_t> all = indices;
    return {sorted(all.first(training)), sorted(all.subspan(training, validation)), sorted(all.last(test))};
}

}  // namespace netbake::generator
