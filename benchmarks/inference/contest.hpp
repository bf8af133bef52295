#pragma once

/// Checking and timing the contenders on one case.

#include <array>
#include <string>
#include <vector>

#include "inference/cases.hpp"
#include "inference/entry.hpp"

namespace netbake::benchmarks {

/// How the rows reach a contender.
struct usage {
    std::string_view name;
    decltype(way::calls) way::* function;
    std::size_t rows_at_once;
};

inline constexpr std::array usages{
    usage{"call", &way::calls, case_rows},  usage{"dependent", &way::dependent_calls, case_rows},
    usage{"batch", &way::batch, case_rows}, usage{"batch2", &way::batch, 2},
    usage{"batch7", &way::batch, 7},        usage{"batch64", &way::batch, 64},
};

struct contender {
    std::string name;
    std::span<const way> ways;
    double tolerance = 0;  ///< the error allowed beyond rounding
};

/// Nanoseconds per row for each contender. Throws if any of its ways gives a wrong output.
std::vector<double> run_contest(const inference_case& subject, std::span<const contender> contenders, const usage& use,
                                generator::precision number_type, std::size_t rounds);

}  // namespace netbake::benchmarks
