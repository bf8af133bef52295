#pragma once

#include <cstddef>

namespace netbake::generator {

/// The machine's memory in bytes, or less where this process or its container has a limit.
std::size_t usable_memory();

}  // namespace netbake::generator
