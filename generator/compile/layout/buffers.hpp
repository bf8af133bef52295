#pragma once

/// Assigns buffers to steps. A buffer is used again once its numbers have had their last reader.

#include "program/program.hpp"

namespace netbake::generator {

/// Which steps need no buffer, because the kernels work in the caller's own arrays.
struct in_callers_arrays {
    bool input = false;
    bool output = false;
};

/// What a tangent reads is kept to the end, because the tangents run again for each input.
void assign_buffers(program& code, in_callers_arrays unbuffered);

}  // namespace netbake::generator
