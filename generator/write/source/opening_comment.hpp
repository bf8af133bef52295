#pragma once

/// The comment that a header opens with: where it came from, its inputs and outputs, its accuracy and its footprint.

#include <string>
#include <vector>

#include "source/header.hpp"

namespace netbake::generator {

std::string opening_comment(const model& source, const compiled_model& compiled, const header_identity& identity);

/// For a header that declares a typed network.
std::string trainable_opening_comment(const model& source, precision number_type, const header_identity& identity);

}  // namespace netbake::generator
