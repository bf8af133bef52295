// The folds of cross-validation: which rows a run trains on, and which are held out to measure it.
#pragma once

#include <cstddef>
#include <vector>

#include <netbake/layer_shape.hpp>

#include "engine/engine.hpp"
#include "fit/rows.hpp"

namespace netbake::generator {

/// Each fold holds out one part of the rows in this many.
inline constexpr std::size_t fold_parts = 5;

/// Candidates are tried on a sample of a long table, but never on fewer rows than this.
inline constexpr std::size_t smallest_sample = 2000;

/// `count` rows from `first` on. `ends` has as many inputs and neurons as a row has inputs and targets.
inline sample_rows part_of(sample_rows rows, layer_shape ends, std::size_t first, std::size_t count) {
    const std::size_t* const groups = rows.groups != nullptr ? rows.groups + first : nullptr;
    return {rows.inputs + first * ends.inputs, rows.targets + first * ends.neurons, count, groups};
}

struct fold {
    sample_rows training;
    sample_rows held_out;
};

class fold_set {
public:
    /// The rows must be in random order, and outlive the folds. Validation rows, if there are any, are what every fold
    /// holds out; the folds then differ only in their runs' starting weights. Otherwise each holds out whole groups.
    fold_set(layer_shape ends, sample_rows sample, sample_rows validation);
    fold_set(const fold_set&) = delete;
    fold_set& operator=(const fold_set&) = delete;

    std::size_t size() const { return folds_.size(); }
    const fold& operator[](std::size_t index) const { return folds_[index]; }

    /// How many different rows the folds hold out.
    std::size_t held_out_rows() const { return held_out_rows_; }

private:
    row_set sample_twice_{};  ///< so that the rows outside any one part are a single stretch
    std::vector<fold> folds_{};
    std::size_t held_out_rows_ = 0;
};

}  // namespace netbake::generator
