#pragma once

/// The files beside an ONNX model in which it may keep its tensors, which ONNX calls external data.

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace onnx {
class TensorProto;
}  // namespace onnx

namespace netbake::generator {

/// The files in which an ONNX model says that it keeps tensors. None if the model cannot be parsed.
std::vector<std::filesystem::path> onnx_side_files(const std::filesystem::path& file);

namespace importing {

/// The `size` bytes of a tensor that is stored in a side file. A model may come from anyone, so a file that is not
/// inside `folder` is refused, even if a symbolic link there leads to it.
std::string read_side_file(const ::onnx::TensorProto& stored, std::size_t size, const std::filesystem::path& folder);

}  // namespace importing
}  // namespace netbake::generator
