#pragma once

/// Writes the model file, which docs/model-file.md describes.
///
/// The text is laid out here and not by the JSON library, so that each neuron's weights take one line. A file is then
/// easy to read, and two files are easy to compare.

#include <string>

#include "model/file_format.hpp"
#include "model/model.hpp"

namespace netbake::generator {

/// The file has the earliest version that can hold the model. Throws if a number is not finite.
std::string format_json_model(const model& source);

/// An object with only the keys about columns and ranges, as netbake keeps it in an ONNX file.
std::string format_json_columns(const model& source);

}  // namespace netbake::generator
