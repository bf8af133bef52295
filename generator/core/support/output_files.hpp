#pragma once

/// Writes results so that a failure or an interruption leaves no half-written file, and spoils no old one.
///
/// Each file is first written in full under a temporary name in its own folder. Only then is it renamed over its
/// target, which POSIX makes a single step.

#include <filesystem>
#include <span>
#include <string>

namespace netbake::generator {

struct output_file {
    std::filesystem::path path;
    std::string text;
};

/// Refuses outputs that cannot be written, that are named twice, or that would replace one of `inputs`, where "-" is
/// standard input. Call it before any long work, so that the work is not lost at the end.
void check_output_paths(std::span<const std::filesystem::path> outputs, std::span<const std::filesystem::path> inputs);

/// Writes all the files or none. A file that exists keeps its permissions, and a symbolic link stays one.
void write_files(std::span<const output_file> files);

}  // namespace netbake::generator
