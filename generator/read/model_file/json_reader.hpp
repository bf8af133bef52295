#pragma once

/// Reads the model file, which docs/model-file.md describes.

#include <string>
#include <string_view>

#include "model/file_format.hpp"
#include "model/model.hpp"

namespace netbake::generator {

/// `file_name` opens every error message.
model parse_json_model(std::string_view text, const std::string& file_name);

/// Reads the columns and ranges alone, as an ONNX file keeps them.
void parse_json_columns(std::string_view text, const std::string& place, model& result);

}  // namespace netbake::generator
