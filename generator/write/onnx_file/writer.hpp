#pragma once

/// Models as ONNX files.

#include <string>

#include "model/model.hpp"

namespace netbake::generator {

/// The bytes of an ONNX file of opset 17, from `x` of shape [rows, inputs] to `y` of shape [rows, outputs]. The model's
/// column names, labels and ranges go into its metadata, where netbake's reader finds them again.
std::string format_onnx_model(const model& source, precision number_type);

}  // namespace netbake::generator
