#pragma once

/// How much memory there is, so that work which cannot fit is refused before it starts.

#include <cstddef>

namespace netbake::generator {

/// The machine's memory in bytes, or less where this process or its container has a limit.
std::size_t usable_memory();

}  // namespace netbake::generator
