#pragma once

/// Runs an ONNX graph on a row whose numbers are not yet known. What can be computed without them is, and the rest
/// becomes the model's graph.

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "onnx/builder.hpp"

namespace netbake::generator::importing {

/// One of the graph's inputs, as a part of the model's row.
struct row_part {
    std::string_view name;
    std::size_t width = 0;
};

struct interpretation {
    graph_builder builder;
    std::vector<row_part> inputs{};
    std::vector<tensor> outputs{};  ///< one for each wanted value
};

/// Runs the nodes that the wanted values need, and no others.
interpretation interpret(const parsed_file& file, std::span<const value_id> wanted);

}  // namespace netbake::generator::importing
