#pragma once

#include "onnx/builder.hpp"

namespace netbake::generator::importing {

struct interpretation {
    builder make;
    std::vector<tensor> outputs{};
    precision number_type = precision::f32;
};

/// Runs the nodes that the wanted values need, and no others, on a row whose numbers are not yet known.
interpretation interpret(const model_file& file, std::span<const value_id> wanted);

}  // namespace netbake::generator::importing
