#pragma once

/// Prints a program's steps as calls on the scalar kernels: tiled or plain, in C or C++.
/// Each function adds the kernels that its statements need.

#include <string>
#include <string_view>

#include "source/kernel_set.hpp"
#include "source/scalar_formulas.hpp"

namespace netbake::generator {

/// The body of `predict`, or for a program with tangents that of `jacobian`.
std::string print_float_steps(const program& code, const dialect& words, kernel_set& kernels,
                              scalar_formulas& formulas);

/// The bodies of the three calls that an integer `predict` makes in turn.
struct integer_bodies {
    std::string quantize;
    std::string predict_int;
    std::string dequantize;
};

integer_bodies print_integer_steps(const program& code, const dialect& words, kernel_set& kernels);

// What the two printers share.

/// The declarations of a program's buffers.
std::string declare_buffers(const program& code, const dialect& words);

/// The name of a step's buffer, or else `callers_array`.
std::string place_of(const step& each, std::string_view callers_array);

/// A stored array as an argument of a kernel.
std::string stored_argument(std::string_view name, element_type type, const dialect& words, kernel_set& kernels);

}  // namespace netbake::generator
