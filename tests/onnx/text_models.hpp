#pragma once

/// Small models for tests, written in ONNX's text form.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace onnx {
class ModelProto;
}  // namespace onnx

namespace netbake::testing {

inline const std::filesystem::path onnx_fixtures = NETBAKE_SOURCE_DIR "/tests/onnx";

/// The file's bytes. The text runs from the graph's inputs on; functions of the domain `local` may follow the graph.
/// `edit` makes what the text form cannot say.
std::string onnx_bytes(const std::string& text, int opset = 18, void (*edit)(onnx::ModelProto&) = nullptr);

/// The model as `load_model` would give it from a file m.onnx of these bytes.
generator::model imported_bytes(std::string_view bytes, const std::vector<std::string>& outputs = {});

inline generator::model imported(const std::string& text, const std::vector<std::string>& outputs = {}) {
    return imported_bytes(onnx_bytes(text), outputs);
}

/// What the program of a header in float gives.
std::vector<double> outputs_in_float(const generator::graph& network, const std::vector<double>& inputs);

/// For each row of `classes` values, the place of the first largest.
std::vector<double> winners(const std::vector<double>& values, std::size_t classes);

}  // namespace netbake::testing
