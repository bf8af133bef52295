#pragma once

#include <cstddef>
#include <vector>

#include "search/design.hpp"
#include "search/merge.hpp"

namespace netbake::generator {

/// A design that has been tried. Errors are mean squared errors on the scaled targets, or cross-entropies.
struct candidate {
    hyperparameters design{};
    std::vector<layer_shape> layers{};  ///< of one run
    std::size_t members = 1;            ///< how many runs are best merged
    std::size_t most_members = 1;
    double bias = 0;          ///< the part of a run's error that merging leaves
    double variance = 0;      ///< the part that it averages away
    bool is_complete = true;  ///< or else dropped after some of the folds

    double error(std::size_t merged) const { return bias + variance / static_cast<double>(merged); }
    double error() const { return error(members); }

    /// Multiply-adds per call.
    std::size_t cost(std::size_t merged) const {
        std::size_t sum = 0;
        for (const layer_shape& layer : merged_layers(layers, merged)) sum += layer.weight_count();
        return sum;
    }
    std::size_t cost() const { return cost(members); }
};

}  // namespace netbake::generator
