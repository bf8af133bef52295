// Comparing a search's winner with the network that training gives when it is asked for no search.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "fit/fit.hpp"
#include "search/folds.hpp"

namespace netbake::generator {

/// Trains `plain`, an untrained model of `data`, as `fit_model` would, on one fold after another. The folds are in the
/// network's units. `winner_errors` are those of the search's winner on the first folds, or on all.
///
/// Returns the plain network's held-out error if that is clearly the lower.
std::optional<double> error_if_clearly_better(const model& plain, const dataset& data, fit_options fitting,
                                              const fold_set& folds, std::span<const double> winner_errors);

}  // namespace netbake::generator
