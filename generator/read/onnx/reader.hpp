#pragma once

/// ONNX files as models. docs/onnx.md lists the operators and the limits.

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "model/model.hpp"

namespace netbake::generator {

/// `outputs` names the graph's outputs to keep, or single columns of them; all are kept if it is empty.
/// `file` opens every error message, and side files are read from its folder.
model parse_onnx_model(std::string_view bytes, const std::filesystem::path& file,
                       std::span<const std::string> outputs = {});

model load_onnx_outputs(const std::filesystem::path& file, std::span<const std::string> outputs);

inline model load_onnx(const std::filesystem::path& file) { return load_onnx_outputs(file, {}); }

}  // namespace netbake::generator
