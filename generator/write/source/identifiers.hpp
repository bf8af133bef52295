#pragma once

/// Turns users' names into identifiers that clash with nothing in C, C++ or their standard libraries.

#include <span>
#include <string>
#include <vector>

namespace netbake::generator {

/// Distinct lower-case identifiers, for use inside a namespace of the model's or after its prefix.
std::vector<std::string> member_identifiers(std::span<const std::string> names);

}  // namespace netbake::generator
