#pragma once

/// Times several trainers on one problem. They take turns from the same starting weights, so that whatever disturbs the
/// machine meets them all. A run that does not lower the error is an error, and not a time.

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "training/entry.hpp"
#include "training/problem.hpp"

namespace netbake::benchmarks {

/// A trainer that is ready for the shape of one problem.
using contender = std::function<void(const training_request*, training_reply*)>;

/// The engine that the `netbake` tool trains with. The problem must outlive it.
contender tool_contender(const training_problem& problem, std::size_t threads);

/// A large problem's Jacobian takes some milliseconds or more.
bool is_large(const training_problem& problem);

/// How much to run for one figure.
struct schedule {
    std::size_t epochs;  ///< in each run
    std::size_t rounds;  ///< how many runs each contender gets
};

/// Gives small problems more runs than `usual_rounds`, and large ones fewer and shorter runs.
schedule schedule_for(const training_problem& problem, method kind, std::size_t usual_rounds);

/// Each contender's best microseconds for one pass.
std::vector<double> time_passes(std::span<const contender> contenders, const training_problem& problem, method kind,
                                schedule planned);

/// Each contender's microseconds to reach the problem's goal by Levenberg-Marquardt: the median of five starts.
/// A start that misses the goal counts as taking for ever.
std::vector<double> time_to_goal(std::span<const contender> contenders, const training_problem& problem);

}  // namespace netbake::benchmarks
