#pragma once

/// Writes the model file, which docs/model-file.md describes.

#include <string>
#include <string_view>

#include "model/file_format.hpp"
#include "model/model.hpp"

namespace netbake::generator {

std::string format_json_model(const model& source);

/// The columns and ranges alone, as an ONNX file keeps them.
std::string format_json_columns(const model& source);

}  // namespace netbake::generator
