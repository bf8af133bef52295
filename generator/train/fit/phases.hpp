// Training in phases, on ever larger samples of a long table.
//
// A small network's shape is settled by a few thousand rows, and further rows only refine it. So the restarts and most
// epochs run on a sample, and the best run goes on through the later phases, of which the last has every row.
#pragma once

#include <span>

#include "fit/restarts.hpp"

namespace netbake::generator {

/// As `run_restarts`, with the runs of the first phase. The chosen run's summary and history go on through the later
/// phases, each from the epoch that the one before kept. An error in the history is on its own phase's rows.
restart_results run_phases(const training_problem& problem, std::span<const training_phase> phases,
                           const training_control& control);

}  // namespace netbake::generator
