// The Jacobian by central differences on the emitted header: by single calls, and with all the points in one batch.

#include <algorithm>

#include "contender.hpp"

#include MODEL_HEADER

namespace netbake::benchmarks {
namespace {

template <bool InBatch>
void jacobian(const scalar* x, scalar* /*y*/, scalar* dy_dx) {
    constexpr scalar step = sizeof(scalar) == 4 ? 0x1p-13 : 0x1p-20;
    static scalar points[2 * inputs][inputs], values[2 * inputs][outputs];
    for (std::size_t k = 0; k < 2 * inputs; ++k) {
        std::copy_n(x, inputs, points[k]);
        points[k][k / 2] += k % 2 == 0 ? step : -step;
    }
    if constexpr (InBatch) {
        MODEL::predict_batch(points[0], values[0], 2 * inputs);
    } else {
        for (std::size_t k = 0; k < 2 * inputs; ++k) MODEL::predict(points[k], values[k]);
    }
    for (std::size_t k = 0; k < outputs; ++k) {
        for (std::size_t i = 0; i < inputs; ++i) *dy_dx++ = (values[2 * i][k] - values[2 * i + 1][k]) / (2 * step);
    }
}

}  // namespace

void enter(const double* /*parameters*/, std::span<const way>* ways) {
    static constexpr way only{.jacobian = jacobians<jacobian<IN_BATCH>>};
    *ways = {&only, 1};
}

}  // namespace netbake::benchmarks
