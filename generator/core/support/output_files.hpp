#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace netbake::generator {

struct output_file {
    std::filesystem::path path;
    std::string text;
};

/// Refuses outputs that cannot be written, that are named twice, or that would replace one of `inputs`.
void check_output_paths(std::span<const std::filesystem::path> outputs, std::span<const std::filesystem::path> inputs);

/// Writes all the files or none. A file that exists keeps its permissions, and a symbolic link stays one.
void write_files(std::span<const output_file> files);

}  // namespace netbake::generator
