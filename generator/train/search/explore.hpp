// A best-first search through designs, from a small network.
//
// Each turn takes the most promising step from one of the best candidates so far. The new design is raced against the
// leader: it is tried on one fold after another, and dropped as soon as it falls behind.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "search/budget.hpp"
#include "search/candidate.hpp"
#include "search/cross_validator.hpp"
#include "search/search.hpp"

namespace netbake::generator {

struct exploration {
    std::vector<candidate> candidates{};  ///< in the order tried
    std::size_t best = 0;
    std::vector<fold_result> best_folds{};  ///< the best candidate's runs

    /// The best candidate's error on each fold.
    std::vector<double> best_errors() const;
};

/// Sees the exploration whenever it has a new best candidate, and returns whether to go on. It may change the budget.
using new_best_observer = std::function<bool(const exploration&)>;

/// Leaves enough of the budget to finish the best candidate.
exploration explore(cross_validator& validator, const search_budget& budget, const search_options& options,
                    std::size_t most_members, const new_best_observer& on_new_best);

}  // namespace netbake::generator
