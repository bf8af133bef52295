#pragma once

/// The ways in which the inference benchmark calls a contender.

#include <array>
#include <string_view>

#include "inference/entry.hpp"
#include "support/cases.hpp"

namespace netbake::benchmarks {

/// How the rows reach a contender.
struct usage {
    std::string_view name;
    decltype(way::calls) way::* function;
    std::size_t rows_at_once;

    bool differentiates() const { return function == &way::jacobian; }
};

inline constexpr std::array usages{
    usage{"call", &way::calls, case_rows},  usage{"dependent", &way::dependent_calls, case_rows},
    usage{"batch", &way::batch, case_rows}, usage{"batch2", &way::batch, 2},
    usage{"batch7", &way::batch, 7},        usage{"batch64", &way::batch, 64},
    usage{"jacobian", &way::jacobian, 16},
};

}  // namespace netbake::benchmarks
