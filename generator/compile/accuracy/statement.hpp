#pragma once

/// Puts a compiled model's accuracy into words, for its header and for the user.

#include <string>
#include <vector>

#include "compile.hpp"

namespace netbake::generator {

std::vector<std::string> describe_accuracy(const model& source, const compile_options& options, const program& code,
                                           const deviation& error);

/// Two significant digits, rounded up, so that the text never states less than was found.
std::string rounded_up(double error);

}  // namespace netbake::generator
