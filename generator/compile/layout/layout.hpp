#pragma once

/// Where a program's numbers are kept: the order of its weights, its buffers, and the memory that those take.
/// Each style of code has a layout of its own, which matches its kernels.

#include <cstddef>
#include <optional>
#include <vector>

#include "program/program.hpp"

namespace netbake::generator {

/// The most stack that a call takes in an optimised build, in bytes.
struct stack_size {
    std::size_t most = 0;             ///< on any instruction set
    std::size_t without_vectors = 0;  ///< on a 32-bit microcontroller
};

/// Gives each step its buffer, and chooses how a batch runs. It comes after every pass.
void lay_out(program& code);

/// Every array that a header declares, the layers' among them.
std::vector<stored_array> stored_arrays(const program& code);

/// Those of them that one build reads.
std::vector<stored_array> arrays_in_build(std::vector<stored_array> arrays, bool reads_halves);

/// The bytes of the buffers for one row, before any padding that kernels add.
std::size_t buffer_bytes(const program& code);

/// Of `predict` or, for a program with tangents, of `jacobian`.
stack_size stack_of_call(const program& code);

stack_size stack_of_batch(const program& code);

stack_size stack_of_self_test(const program& code);

}  // namespace netbake::generator
