#pragma once

/// ONNX files as models. docs/onnx.md lists the operators and the limits.

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace netbake::generator {

/// A file translated step for step, for `tidy_import` to finish.
struct onnx_translation {
    model translated;
    std::vector<std::string> wanted_columns{};  ///< those to keep, in order; empty if all are wanted
};

/// Translates the branches of the graph that lead to `outputs`, or all of them if that is empty. Each name is that of
/// one of the graph's outputs, or of one column of a prediction. The other branches may hold any operators.
/// `file` opens every error message, and side files are read from its folder.
onnx_translation parse_onnx_model(std::string_view bytes, const std::filesystem::path& file,
                                  std::span<const std::string> outputs = {});

onnx_translation read_onnx_model(const std::filesystem::path& file, std::span<const std::string> outputs = {});

}  // namespace netbake::generator
