#pragma once

#include <filesystem>
#include <vector>

namespace netbake::generator {

/// The files in which an ONNX model says that it keeps tensors.
std::vector<std::filesystem::path> onnx_side_files(const std::filesystem::path& file);

}  // namespace netbake::generator
