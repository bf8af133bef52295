#pragma once

/// The one self-test, for every language and style: a checksum of the stored arrays, and a few cases to run.

#include <span>
#include <string>

#include "source/dialect.hpp"

namespace netbake::generator {

struct printed_self_test {
    std::string among_kernels;  ///< the checksum's function, and the cases
    std::string call;
};

printed_self_test print_self_test(const compiled_model& compiled, std::span<const stored_array> arrays,
                                  const dialect& words);

}  // namespace netbake::generator
