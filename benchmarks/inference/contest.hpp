#pragma once

/// Checking and timing the contenders on one case.

#include <string>
#include <vector>

#include "inference/usage.hpp"

namespace netbake::benchmarks {

struct contender {
    std::string name;
    std::span<const way> ways;
    double tolerance = 0;  ///< the error allowed beyond rounding
};

struct contest_rules {
    usage use;
    generator::precision number_type;
    std::size_t rounds;
    const hardware_probes& probes;
};

/// In nanoseconds per row. A contender with no way for the usage takes for ever.
struct contest_result {
    std::vector<double> times;
    double limit = 0;
};

/// Throws if any way of a contender gives a wrong output.
contest_result run_contest(const network_case& subject, std::span<const contender> contenders,
                           const contest_rules& rules);

}  // namespace netbake::benchmarks
