#pragma once

/// A node of the file as its operator sees it: its inputs and its attributes. The call notes which of them the operator
/// asks for. Any other might change the result in a way that the operator knows nothing of, so it is refused.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "onnx/builder.hpp"

namespace netbake::generator::importing {

class node_call {
public:
    graph_builder& builder;
    const operator_node& node;
    std::vector<tensor> further_outputs;  ///< after the one that the operator returns

    /// An input that the file leaves out is unset.
    node_call(graph_builder& target, const operator_node& source, std::vector<std::optional<tensor>> inputs);

    bool has_input(std::size_t k) const { return k < inputs_.size() && inputs_[k]; }

    /// An input in any role, and of any type.
    const tensor& any_input(std::size_t k);

    /// An input that must be plain numbers.
    const tensor& input(std::size_t k = 0);

    /// All the inputs, of which there is at least one.
    std::vector<tensor> inputs();

    /// An input that must be the same numbers whatever the batch.
    const tensor& constant_input(std::size_t k);

    /// The one number in an optional constant input.
    double scalar_input(std::size_t k, double default_value);

    std::optional<tensor> attribute(std::string_view name);
    tensor required(std::string_view name);

    // Attributes of one value. One with no default is required.
    double real(std::string_view name, double default_value);
    std::int64_t integer(std::string_view name, std::optional<std::int64_t> default_value = {});
    bool flag(std::string_view name, bool default_value = false) { return integer(name, default_value ? 1 : 0) != 0; }
    std::string_view text(std::string_view name, std::string_view default_value);

    /// A list of integers that was an attribute, and is input `k` from the opset `since` on.
    std::optional<integers> attribute_or_input(std::string_view name, std::size_t k, std::int64_t since);

    /// Takes attributes that have no bearing on a prediction.
    void ignore(std::initializer_list<std::string_view> names) { asked_attributes_.insert(names); }

    void check_all_understood() const;

private:
    std::vector<std::optional<tensor>> inputs_;
    std::vector<bool> is_input_read_;
    std::set<std::string_view> asked_attributes_;
};

/// The refusal of an attribute's value.
error unsupported(std::string_view name, std::string_view value);

}  // namespace netbake::generator::importing
