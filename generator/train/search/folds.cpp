#include "search/folds.hpp"

#include <algorithm>

namespace netbake::generator {
namespace {

/// So many rows measure a squared error to within a few percent, so further folds would not repay their work.
constexpr std::size_t enough_held_out = 1500;

std::size_t count_folds(std::size_t rows) {
    const std::size_t enough_folds = (enough_held_out * fold_parts + rows - 1) / rows;
    return std::clamp<std::size_t>(enough_folds, 2, fold_parts);
}

std::vector<double> twice(const double* values, std::size_t count) {
    std::vector<double> both(values, values + count);
    both.insert(both.end(), values, values + count);
    return both;
}

}  // namespace

fold_set::fold_set(layer_shape ends, sample_rows sample, sample_rows validation) {
    const std::size_t rows = sample.count;
    const std::size_t fold_count = count_folds(rows);
    if (validation.count > 0) {
        held_out_rows_ = std::min(validation.count, std::max(rows, smallest_sample));
        folds_.assign(fold_count, {sample, part_of(validation, ends, 0, held_out_rows_)});
        return;
    }
    sample_twice_ = {2 * rows, twice(sample.inputs, rows * ends.inputs), twice(sample.targets, rows * ends.neurons)};
    for (std::size_t k = 0; k < fold_count; ++k) {
        const std::size_t first = k * rows / fold_parts;
        const std::size_t end = (k + 1) * rows / fold_parts;
        const std::size_t held_out = end - first;
        folds_.push_back({.training = part_of(sample_twice_.view(), ends, end, rows - held_out),
                          .held_out = part_of(sample, ends, first, held_out)});
        held_out_rows_ += held_out;
    }
}

}  // namespace netbake::generator
