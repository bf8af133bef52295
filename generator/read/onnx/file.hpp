#pragma once

/// An ONNX file as one list of nodes, with its functions inlined and its values numbered.

#include <filesystem>
#include <functional>
#include <map>

#include "onnx/tensor.hpp"

namespace netbake::generator::importing {

using value_id = std::size_t;

/// Decodes a tensor when it is needed, so that nothing in an unused branch is read or refused.
using stored_tensor = std::function<tensor()>;

struct operator_node {
    std::string_view name, type, domain;  ///< the default domain is empty
    std::int64_t opset = 0;               ///< of that domain; 0 if the file does not say
    std::vector<std::optional<value_id>> inputs{}, outputs{};
    std::map<std::string_view, stored_tensor> attributes{};
};

struct graph_input {
    value_id id = 0;
    std::int64_t type = 0;
    std::optional<integers> sizes{};  ///< below 1 where an axis is dynamic; unset unless it is a tensor with a shape
};

struct model_file {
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

model_file parse_file(std::string_view bytes, const std::filesystem::path& folder);

}  // namespace netbake::generator::importing
