// The contender that is an emitted header. The build defines MODEL_HEADER and MODEL, its namespace.

#include "contender.hpp"

#include MODEL_HEADER

void netbake::benchmarks::enter(const double* /*parameters*/, std::span<const way>* ways) {
#if defined(JACOBIAN)
    static constexpr way only{.jacobian = jacobians<MODEL::jacobian>};
#else
    constexpr void (*predict)(const scalar*, scalar*) = MODEL::predict;
    static constexpr way only = by_calls_and_batches<predict, MODEL::predict_batch>;
#endif
    *ways = {&only, 1};
}
