#pragma once

/// Measures how far a program's outputs are from its model's, row by row.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "model/graph.hpp"
#include "program/program.hpp"

namespace netbake::generator {

/// It refers to the graph and the program, which must outlive it.
class error_meter {
public:
    error_meter(const graph& reference, const program& code) : reference_(reference), code_(code) {}

    /// For each of the row-major rows, the largest difference in any output. The model takes the inputs as they are and
    /// the program rounds them, so that rounding counts. An output that the model has no finite value for is left out,
    /// and one that only the program has none for is infinitely far off.
    ///
    /// A floating-point program runs in each way that a target may run it, and once more with simulated rounding, which
    /// is different at every call.
    std::vector<double> errors(std::span<const double> inputs);

    /// The same, where the model's outputs for these inputs are at hand.
    std::vector<double> errors(std::span<const double> inputs, std::span<const double> exact);

    /// How many rows can be measured in about the time of `work` multiply-adds.
    std::size_t rows_within(double work) const;

private:
    const graph& reference_;
    const program& code_;
    std::uint64_t calls_ = 0;
};

}  // namespace netbake::generator
