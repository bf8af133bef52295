#pragma once

/// What the contenders share: the loops that give rows to their calls.

#include <cstdint>
#include <cstring>

#include "../../support/shape.hpp"
#include "../entry.hpp"

namespace netbake::benchmarks {

/// The barrier keeps the compiler from merging calls that a real program would make one at a time.
template <auto Call>
void calls(const void* x, void* y, std::size_t rows) {
    for (std::size_t r = 0; r < rows; ++r) {
        Call(static_cast<const scalar*>(x) + r * inputs, static_cast<scalar*>(y) + r * outputs);
        asm volatile("" ::: "memory");
    }
}

/// Each row's address takes in the last output's bits, through a mask that the compiler cannot see is zero.
template <auto Call>
void dependent_calls(const void* x, void* y, std::size_t rows) {
    std::uint32_t mask = 0, bits = 0;
    asm volatile("" : "+r"(mask));
    for (std::size_t r = 0; r < rows; ++r) {
        scalar* const out = static_cast<scalar*>(y) + r * outputs;
        Call(static_cast<const scalar*>(x) + r * inputs + (bits & mask), out);
        std::memcpy(&bits, out + outputs - 1, sizeof bits);
        asm volatile("" ::: "memory");
    }
}

template <auto Batch>
void batch(const void* x, void* y, std::size_t rows) {
    Batch(static_cast<const scalar*>(x), static_cast<scalar*>(y), rows);
}

template <auto Jacobian>
void jacobians(const void* x, void* dy_dx, std::size_t rows) {
    scalar y[outputs];
    for (std::size_t r = 0; r < rows; ++r) {
        Jacobian(static_cast<const scalar*>(x) + r * inputs, y, static_cast<scalar*>(dy_dx) + r * inputs * outputs);
        asm volatile("" : : "r"(y) : "memory");
    }
}

/// A loop of calls is also a way to run a batch.
template <auto Call>
inline constexpr way by_calls{calls<Call>, dependent_calls<Call>, calls<Call>};

template <auto Call, auto Batch>
inline constexpr way by_calls_and_batches{calls<Call>, dependent_calls<Call>, batch<Batch>};

}  // namespace netbake::benchmarks
