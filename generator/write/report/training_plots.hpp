#pragma once

/// Plots of how a network was trained or searched for. Each stays small however long that took, and says what it left
/// out.

#include "report/content.hpp"
#include "report/picture.hpp"

namespace netbake::generator {

/// The error against the epoch in the chosen run, like `ploterr` in MATLAB's toolbox.
picture plot_learning_curves(const fit_history& fit);

/// The errors of each run's kept weights.
picture plot_restarts(const fit_history& fit);

/// Each candidate's error against its cost.
picture plot_candidates(const search_history& search);

}  // namespace netbake::generator
