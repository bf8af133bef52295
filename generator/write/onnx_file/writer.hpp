#pragma once

#include <string>

#include "model/model.hpp"

namespace netbake::generator {

/// The bytes of an ONNX file of opset 17, from `x` of shape [rows, inputs] to `y` of shape [rows, outputs].
std::string format_onnx_model(const model& source, precision number_type);

}  // namespace netbake::generator
