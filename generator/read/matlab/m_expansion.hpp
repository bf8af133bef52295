#pragma once

#include "matlab/m_syntax.hpp"

namespace netbake::generator::matlab {

/// Follows the file's first function through one time step, and gives each output as one formula of constants and
/// inputs, with variables and helper functions written out. What a variable held is one term wherever it was read.
/// `a(i)` becomes a call of "part" with a and i, and after `a(i) = v`, a is a call of "with" with a, i and v.
std::vector<const term*> expand_outputs(m_file& file);

}  // namespace netbake::generator::matlab
