#pragma once

/// Prints a traced expression as the body of a C function.

#include <set>
#include <string>

#include "source/dialect.hpp"
#include "source/traced.hpp"

namespace netbake::generator {

struct printed_expression {
    std::string statements;             ///< the last of which returns the value
    std::set<std::string> functions{};  ///< the primitives that it calls
    std::set<std::string> variables{};  ///< that it reads
};

printed_expression print_expression(const expression& result, precision number_type, const dialect& words);

}  // namespace netbake::generator
