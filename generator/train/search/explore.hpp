#pragma once

/// A best-first walk through designs, from a small network.

#include <cstddef>
#include <vector>

#include "search/search.hpp"
#include "search/workshop.hpp"

namespace netbake::generator {

struct exploration {
    std::vector<candidate> candidates{};  ///< in the order tried
    std::size_t best = 0;
    std::vector<fold_result> best_folds{};
};

/// Leaves enough of the budget to finish the best. `on_new_best` may change the budget.
exploration explore(workshop& shop, const search_budget& budget, const search_options& options,
                    std::size_t most_members, const std::function<void(const candidate&)>& on_new_best);

}  // namespace netbake::generator
