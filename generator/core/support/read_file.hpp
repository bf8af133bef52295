#pragma once

/// Reading a whole file into memory, with errors that name the file and the cause.

#include <cstddef>
#include <filesystem>
#include <string>

namespace netbake::generator {

/// The bytes of a file or a pipe. Refuses one that holds more than `size_limit`.
std::string read_file(const std::filesystem::path& file, std::size_t size_limit);

}  // namespace netbake::generator
