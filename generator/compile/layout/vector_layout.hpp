#pragma once

/// The layout for the library's vector kernels. layout.hpp says what each of these must do.

#include "layout/layout.hpp"

namespace netbake::generator::vector_layout {

void lay_out(program& code);

/// Their names start with the layer's, and the first has the layer's comment.
std::vector<stored_array> arrays_of(const layer& dense, precision arithmetic);

stack_size stack_of_call(const program& code);
stack_size stack_of_batch(const program& code);

}  // namespace netbake::generator::vector_layout
