#pragma once

/// Forward-mode differentiation, as a pass from one program to another.

#include "program/program.hpp"

namespace netbake::generator {

/// A program that also gives the tangent of the outputs, with the same layers and arrays. Takes no integer program.
program differentiate(const program& code);

}  // namespace netbake::generator
