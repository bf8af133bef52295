// A design that the search has tried, with the error to expect of it.
//
// Each run of a design starts from other weights, and so has other errors. The mean of m runs, which merge.hpp makes
// into one network, has the error bias + variance / m.
#pragma once

#include <cstddef>
#include <vector>

#include "search/hyperparameters.hpp"
#include "search/merge.hpp"

namespace netbake::generator {

/// Errors are mean squared errors on the scaled targets, or cross-entropies.
struct candidate {
    hyperparameters design{};
    std::vector<layer_shape> layers{};  ///< of one run
    std::size_t members = 1;            ///< how many runs are best merged
    std::size_t most_members = 1;       ///< how many the limits allow
    double bias = 0;                    ///< the part of a run's error that merging leaves
    double variance = 0;                ///< the part that it averages away
    bool is_complete = true;            ///< or else dropped after some of the folds

    double error(std::size_t merged_runs) const { return bias + variance / static_cast<double>(merged_runs); }
    double error() const { return error(members); }

    /// Multiply-adds per call.
    std::size_t cost(std::size_t merged_runs) const {
        std::size_t sum = 0;
        for (const layer_shape& layer : merged_layers(layers, merged_runs)) sum += layer.weight_count();
        return sum;
    }
    std::size_t cost() const { return cost(members); }
};

}  // namespace netbake::generator
