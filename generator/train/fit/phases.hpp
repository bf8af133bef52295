// Training in phases, on ever larger samples of a long table.
//
// A small network's shape is settled by a few thousand rows, and further rows only refine it. So the restarts and most
// epochs run on a sample, and the best run goes on through the later phases, of which the last has every row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "fit/restarts.hpp"
#include "fit/rows.hpp"

namespace netbake::generator {

struct phased_results {
    restart_results restarts;
    std::size_t phases_run = 1;  ///< fewer than were planned if training was stopped early
};

/// At most `count` rows: those with the least and greatest values of each input and target, and the rest at random.
/// Chance alone would miss a flag that is seldom set, or a rare class.
row_set draw_sample(sample_rows rows, layer_shape ends, std::size_t count, std::uint64_t seed);

/// As `run_restarts`, with the runs of the first phase. The chosen run's summary and history go on through the later
/// phases, each from the epoch that the one before kept. An error in the history is on its own phase's rows.
phased_results run_phases(const training_problem& problem, std::span<const training_phase> phases,
                          const training_control& control);

}  // namespace netbake::generator
