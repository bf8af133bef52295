#pragma once

/// Runs a MATLAB function symbolically: on terms that stand for its inputs, in place of numbers.
///
/// What comes out is one formula for each output, with every variable and helper function written out. The names that
/// the file chose are gone, so only what it computes is left to be recognised.

#include <span>
#include <vector>

#include "matlab/m_syntax.hpp"

namespace netbake::generator::matlab {

/// Heads of calls that only expansion makes.
namespace heads {
inline constexpr std::string_view part = "part";  ///< part(a, i) is `a(i)`
inline constexpr std::string_view with = "with";  ///< with(a, i, v) is what a holds after `a(i) = v`
}  // namespace heads

/// Follows the first of the functions through one time step, and gives the formula of each output.
///
/// A formula holds only constants, inputs and MATLAB's own functions. What a variable held is the same term wherever it
/// was read, so two terms at one address have one value.
std::vector<const term*> expand_outputs(m_file& file, std::span<const m_function> functions);

}  // namespace netbake::generator::matlab
