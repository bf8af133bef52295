#include "contender.hpp"

#include MODEL_HEADER

void netbake::benchmarks::enter(const double* /*parameters*/, std::span<const way>* ways) {
    constexpr void (*predict)(const scalar*, scalar*) = MODEL::predict;
    *ways = {&by_calls_and_batches<predict, MODEL::predict_batch>, 1};
}
