#pragma once

/// Reads the model file, which docs/model-file.md describes.
///
/// json_syntax checks the text, json_network reads the layers or steps, and json_reader.cpp reads the rest.

#include <string>
#include <string_view>

#include "model/file_format.hpp"
#include "model/model.hpp"

namespace netbake::generator {

/// `file_name` opens every error message.
model parse_json_model(std::string_view text, const std::string& file_name);

/// Reads an object with only the keys about columns and ranges, as netbake keeps it in an ONNX file.
/// They must fit the network that `result` already has. `place` opens every error message.
void parse_json_columns(std::string_view text, const std::string& place, model& result);

}  // namespace netbake::generator
