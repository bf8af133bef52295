#pragma once

/// The layout for the library's vector kernels. layout.hpp says what the first four of these must do.

#include <cstddef>
#include <netbake/detail/plan.hpp>
#include <string>
#include <vector>

#include "layout/layout.hpp"

namespace netbake::generator::vector_layout {

void lay_out(program& code);

/// Their names start with the layer's, and the first has the layer's comment.
std::vector<stored_array> arrays_of(const layer& dense, precision arithmetic);

stack_size stack_of_call(const program& code);
stack_size stack_of_batch(const program& code);

/// The names of those arrays, in the order in which the kernels' description of the layer takes them.
std::vector<std::string> array_names(const layer& dense);

/// The name of one more array that a layer of halves has: its weights as floats.
std::string floats_name(const layer& dense);

/// How many weights share each stored number: 1 in floating point, and 2 or 4 in a word of integers.
std::size_t terms_of(const layer& dense);

/// The order of a layer's stored numbers. In a layer of integers, its inputs are words.
kernels::packing packing_of(const layer& dense, precision arithmetic);

/// The kernel that multiplies by those numbers, in a step of values or of tangents.
detail::row_kernel kernel_of(const program& code, const step& product, const layer& dense);

/// The most words that a layer of integers makes of a row. They have a buffer of their own while it runs.
std::size_t most_words(const program& code);

/// What one row of values, or of tangents, takes in the buffers of a pass by rows. The kernels size their blocks by it.
std::size_t row_bytes(const program& code, bool of_tangents);

}  // namespace netbake::generator::vector_layout
