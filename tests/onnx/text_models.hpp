#pragma once

/// Models written in ONNX's text form.

#include <string>
#include <vector>

#include "onnx/reader.hpp"
#include "passes/tidy_import.hpp"

namespace onnx {
class ModelProto;
}  // namespace onnx

namespace netbake::testing {

/// The file's bytes. The text runs from the graph's inputs on; functions of the domain `local` may follow the graph.
std::string onnx_bytes(const std::string& text, int opset = 18, void (*edit)(onnx::ModelProto&) = nullptr);

inline generator::model imported(const std::string& text, const std::vector<std::string>& outputs = {}) {
    const auto read = generator::parse_onnx_model(onnx_bytes(text), "m.onnx", outputs);
    return generator::tidy_import(read.translated, read.wanted_columns);
}

}  // namespace netbake::testing
