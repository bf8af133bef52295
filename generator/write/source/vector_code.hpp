#pragma once

/// Prints a program as calls on the library's vector kernels.

#include <string>

#include "compile.hpp"

namespace netbake::generator {

/// The parts of a C++ header that depend on the kernels, in the order in which they stand there.
struct vector_code {
    /// Before the model's namespace: the kernels' standard headers, and the macros that pick the instruction set.
    /// They must define BAKED_TARGET, the name of the inline namespace that holds the model's code.
    std::string prologue;

    /// In the model's namespace `detail`, after its arrays: the kernels that the programs reach, then the programs.
    /// There, `scalar` is the caller's number type. It defines these, each only if the header has the call:
    ///
    ///     constexpr void run_one(const scalar* x, scalar* y) noexcept;
    ///     inline void run_batch(const scalar* x, scalar* y, std::size_t rows) noexcept;
    ///     inline void run_jacobian(const scalar* x, scalar* y, scalar* dy_dx) noexcept;
    std::string definitions;

    /// Between the definitions and the calls: it compiles the definitions again for wider vectors, and defines
    /// BAKED_ON_WIDEST, by which a call chooses among them.
    std::string dispatch;

    /// After the model's namespace: it undefines the macros.
    std::string epilogue;
};

vector_code print_vector_code(const compiled_model& compiled);

}  // namespace netbake::generator
