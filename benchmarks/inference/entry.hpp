#pragma once

/// What the benchmark and a contender's shared library know of each other.

#include <cstddef>
#include <span>

namespace netbake::benchmarks {

/// One way to run a network on row-major rows of float or double. A contender's time is that of its best way.
struct way {
    void (*calls)(const void* x, void* y, std::size_t rows) = nullptr;

    /// The same calls, but none can start before the one before it has ended.
    void (*dependent_calls)(const void* x, void* y, std::size_t rows) = nullptr;

    void (*batch)(const void* x, void* y, std::size_t rows) = nullptr;

    void (*jacobian)(const void* x, void* dy_dx, std::size_t rows) = nullptr;
};

/// Each returns how many operations it did, or how many bytes it read.
struct hardware_probes {
    std::size_t (*multiply_adds)();
    std::size_t (*chained_multiply_adds)();
    std::size_t (*chained_additions)();
    std::size_t (*reads[3])(const void* memory, std::size_t bytes);  ///< in several orders
};

extern "C" [[gnu::visibility("default")]] const hardware_probes probes;

/// Takes the parameters in their flat order.
extern "C" [[gnu::visibility("default")]] void enter(const double* parameters, std::span<const way>* ways);

}  // namespace netbake::benchmarks
