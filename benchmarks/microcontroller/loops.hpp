#pragma once

/// The baseline of the microcontroller benchmark.

#include <string>

#include "model/layer_stack.hpp"

namespace netbake::benchmarks {

/// C for `m_predict` as other generators write it: nested loops, and libm's functions.
std::string plain_loops(const generator::layer_stack& stack);

/// The values between braces, as float literals.
std::string float_list(std::span<const double> values);

}  // namespace netbake::benchmarks
