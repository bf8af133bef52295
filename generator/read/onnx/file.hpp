#pragma once

/// An ONNX file as one list of nodes, with its functions inlined and its values numbered. Nothing that includes this
/// needs Protocol Buffers.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnx/tensor.hpp"

namespace netbake::generator::importing {

/// A place in `parsed_file::value_names`. Each call of a function has values of its own, so names may repeat.
using value_id = std::size_t;

/// Decodes a tensor when it is needed, so that nothing in an unused branch is read or refused.
using stored_tensor = std::function<tensor()>;

struct operator_node {
    std::string_view name;
    std::string_view type;
    std::string_view domain;  ///< empty for the default one
    std::int64_t opset = 0;   ///< of that domain; 0 if the file does not say

    // An optional value that the file leaves out is unset.
    std::vector<std::optional<value_id>> inputs{};
    std::vector<std::optional<value_id>> outputs{};

    std::map<std::string_view, stored_tensor> attributes{};
};

struct graph_input {
    value_id id = 0;
    std::int64_t type = 0;            ///< the number of an element type
    std::optional<integers> sizes{};  ///< below 1 where an axis is dynamic; unset unless it is a tensor with a shape
};

struct parsed_file {
    std::shared_ptr<const void> storage;  ///< what the names and stored tensors point into
    std::vector<std::string_view> value_names{};
    std::vector<operator_node> nodes{};
    std::map<value_id, stored_tensor> initializers{};
    std::vector<graph_input> inputs{};  ///< those with no initializer
    std::vector<value_id> outputs{};
    std::map<std::string_view, std::string_view> metadata{};

    /// `node "fc1" (Gemm)`
    std::string describe(const operator_node& node) const;
};

/// Side files are looked for in `folder`, when a tensor that lies in one is decoded.
parsed_file parse_file(std::string_view bytes, const std::filesystem::path& folder);

}  // namespace netbake::generator::importing
