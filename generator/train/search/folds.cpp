#include "search/folds.hpp"

#include <algorithm>

#include "fit/split.hpp"

namespace netbake::generator {
namespace {

/// So many rows measure a squared error to within a few percent, so further folds would not repay their work.
constexpr std::size_t enough_held_out = 1500;

std::size_t count_folds(std::size_t rows) {
    const std::size_t enough_folds = (enough_held_out * fold_parts + rows - 1) / rows;
    return std::clamp<std::size_t>(enough_folds, 2, fold_parts);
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
    const std::vector<std::vector<std::size_t>> parts = deal_into_parts(sample, fold_parts);
    std::vector<std::size_t> order;
    for (int round = 0; round < 2; ++round) {
        for (const std::vector<std::size_t>& part : parts) order.insert(order.end(), part.begin(), part.end());
    }
    sample_twice_ = select_rows(sample, ends, order);
    for (std::size_t k = 0; k < std::min(fold_count, parts.size()); ++k) {
        const std::size_t first = held_out_rows_;
        const std::size_t held_out = parts[k].size();
        folds_.push_back({.training = part_of(sample_twice_.view(), ends, first + held_out, rows - held_out),
                          .held_out = part_of(sample_twice_.view(), ends, first, held_out)});
        held_out_rows_ += held_out;
    }
}

}  // namespace netbake::generator
