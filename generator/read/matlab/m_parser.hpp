#pragma once

/// Turns MATLAB text into the syntax tree of m_syntax.hpp, by recursive descent.

#include <string_view>
#include <vector>

#include "matlab/m_syntax.hpp"

namespace netbake::generator::matlab {

/// The functions of the file: first the main one, which is always there, and then its helpers.
std::vector<m_function> parse_functions(m_file& file);

/// One expression that netbake itself wrote, so it must be valid. The text must outlive the file, which keeps the
/// terms.
const term* parse_expression(m_file& file, std::string_view text);

}  // namespace netbake::generator::matlab
