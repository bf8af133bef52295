// The contender that the library's `bake` makes.

#include <netbake/bake.hpp>

#include "../../support/typed.hpp"
#include "contender.hpp"

namespace netbake::benchmarks {
namespace {

const baked<typed>* fast = nullptr;

#if defined(JACOBIAN)
void jacobian(const scalar* x, scalar* y, scalar* dy_dx) { fast->jacobian(x, y, dy_dx); }

constexpr way only{.jacobian = jacobians<jacobian>};
#else
void predict(const scalar* x, scalar* y) { fast->predict(x, y); }

void predict_batch(const scalar* x, scalar* y, std::size_t rows) { fast->predict_batch(x, y, rows); }

constexpr way only = by_calls_and_batches<predict, predict_batch>;
#endif

}  // namespace

void enter(const double* parameters, std::span<const way>* ways) {
    static typed net;
    for (scalar& parameter : net.parameters) parameter = static_cast<scalar>(*parameters++);
    static const baked<typed> packed(net);
    fast = &packed;
    *ways = {&only, 1};
}

}  // namespace netbake::benchmarks
