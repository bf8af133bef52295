#pragma once

#include <set>

#include "onnx/builder.hpp"

namespace netbake::generator::importing {

/// A node, as its operator sees it. Whatever the operator does not ask for is not understood, and is refused.
class call {
public:
    builder& make;
    const operator_node& node;
    std::vector<tensor> further_outputs;  ///< after the one that the operator returns

    call(builder& maker, const operator_node& source, std::vector<std::optional<tensor>> inputs);

    bool has_input(std::size_t k) const { return k < inputs_.size() && inputs_[k]; }

    /// In any role, and of any type.
    const tensor& any_input(std::size_t k);

    /// Plain numbers.
    const tensor& input(std::size_t k = 0);
    std::vector<tensor> inputs();

    /// Numbers that are the same whatever the batch.
    const tensor& constant_input(std::size_t k);

    std::optional<tensor> attribute(std::string_view name);
    tensor required(std::string_view name);
    double real(std::string_view name, double usual);
    std::int64_t whole(std::string_view name, std::optional<std::int64_t> usual = {});
    std::string_view text(std::string_view name, std::string_view usual);

    /// A list that was an attribute, and is input `k` from the opset `since` on.
    std::optional<integers> moved_list(std::string_view name, std::size_t k, std::int64_t since);

    /// Takes attributes that have no bearing on a prediction.
    void accept(std::initializer_list<std::string_view> names) { asked_.insert(names); }

    void check_all_understood() const;

private:
    std::vector<std::optional<tensor>> inputs_;
    std::vector<bool> is_read_;
    std::set<std::string_view> asked_;
};

/// The number in a constant that must hold exactly one.
double only_number(const tensor& x);

/// Refuses the value of an attribute.
error unsupported(std::string_view name, std::string_view value);

}  // namespace netbake::generator::importing
