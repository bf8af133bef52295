/// The helpers of text_models.hpp, and a test that its text form comes through.

#include "onnx/text_models.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <onnx/defs/parser.h>

#include "compile.hpp"
#include "onnx/reader.hpp"
#include "passes/tidy_import.hpp"
#include "program/interpreter.hpp"

namespace netbake::testing {

std::string onnx_bytes(const std::string& text, int opset, void (*edit)(onnx::ModelProto&)) {
    const std::string whole =
        fmt::format(R"(<ir_version: 8, opset_import: ["": {}, "ai.onnx.ml": 1, "local": 1]> g {})", opset, text);
    onnx::ModelProto parsed;
    const auto status = onnx::OnnxParser::Parse(parsed, whole.c_str());
    if (!status.IsOK()) throw std::logic_error(status.ErrorMessage());
    if (edit != nullptr) edit(parsed);
    return parsed.SerializeAsString();
}

generator::model imported_bytes(std::string_view bytes, const std::vector<std::string>& outputs) {
    const generator::onnx_translation read = generator::parse_onnx_model(bytes, "m.onnx", outputs);
    return generator::tidy_import(read.translated, read.wanted_columns);
}

std::vector<double> outputs_in_float(const generator::graph& network, const std::vector<double>& inputs) {
    return run(generator::compile_program({network}, {.number_type = generator::precision::f32}), inputs);
}

std::vector<double> winners(const std::vector<double>& values, std::size_t classes) {
    std::vector<double> places;
    for (std::size_t first = 0; first < values.size(); first += classes) {
        const auto row = std::span(values).subspan(first, classes);
        places.push_back(static_cast<double>(std::ranges::max_element(row) - row.begin()));
    }
    return places;
}

TEST_CASE("a model in text form is imported") {
    const generator::model negation = imported("(float[N,2] x) => (float[] y) {y = Neg(x)}");
    CHECK(outputs_in_float(negation.network, {1, -2}) == std::vector<double>{-1, 2});
}

}  // namespace netbake::testing
