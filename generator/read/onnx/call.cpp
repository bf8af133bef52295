#include "onnx/call.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "onnx/with_place.hpp"
#include "support/text.hpp"

namespace netbake::generator::importing {

node_call::node_call(graph_builder& target, const operator_node& source, std::vector<std::optional<tensor>> inputs)
    : builder(target), node(source), inputs_(std::move(inputs)), is_input_read_(inputs_.size()) {}

const tensor& node_call::any_input(std::size_t k) {
    if (!has_input(k)) throw error(fmt::format("its input {} is missing", k + 1));
    is_input_read_[k] = true;
    return *inputs_[k];
}

const tensor& node_call::input(std::size_t k) {
    const tensor& x = any_input(k);
    if (x.kind != role::plain) throw error("it computes with a class label, which can only be an output");
    if (x.type == element_type::text) throw error("it takes strings, which can only be class labels");
    return x;
}

std::vector<tensor> node_call::inputs() {
    std::vector<tensor> all{input(0)};
    for (std::size_t k = 1; k < inputs_.size(); ++k) all.push_back(input(k));
    return all;
}

const tensor& node_call::constant_input(std::size_t k) {
    const tensor& x = input(k);
    if (!x.is_constant())
        throw error(fmt::format("its input {} must be a constant, but depends on the model's inputs", k + 1));
    if (x.shape.batch_axis) throw depends_on_batch_size();
    builder.count_values(x.shape.count());  // the operator is about to copy it
    return x;
}

double node_call::scalar_input(std::size_t k, double default_value) {
    return has_input(k) ? constant_input(k).only_number() : default_value;
}

std::optional<tensor> node_call::attribute(std::string_view name) {
    const auto found = node.attributes.find(name);
    if (found == node.attributes.end()) return std::nullopt;
    asked_attributes_.insert(found->first);
    return with_place([&] { return "the attribute " + in_quotes(name); }, [&] { return builder.load(found->second); });
}

tensor node_call::required(std::string_view name) {
    if (auto given = attribute(name)) return *std::move(given);
    throw error(fmt::format("the attribute {} is missing", in_quotes(name)));
}

double node_call::real(std::string_view name, double default_value) {
    const auto given = attribute(name);
    if (!given) return default_value;
    if (std::isnan(given->only_number())) throw unsupported(name, "NaN");
    return given->only_number();
}

std::int64_t node_call::integer(std::string_view name, std::optional<std::int64_t> default_value) {
    if (default_value && !node.attributes.contains(name)) return *default_value;
    return to_integer(required(name).only_number());
}

std::string_view node_call::text(std::string_view name, std::string_view default_value) {
    const auto given = attribute(name);
    if (!given) return default_value;
    if (given->data->texts.size() != 1) throw error(fmt::format("the attribute {} must be a string", in_quotes(name)));
    return given->data->texts.front();
}

std::optional<integers> node_call::attribute_or_input(std::string_view name, std::size_t k, std::int64_t since) {
    if (node.opset < since) {
        if (const auto given = attribute(name)) return given->as_integers();
    } else if (has_input(k)) {
        return constant_input(k).as_integers();
    }
    return std::nullopt;
}

void node_call::check_all_understood() const {
    for (const auto& given : node.attributes) {
        if (asked_attributes_.contains(given.first)) continue;
        throw error(fmt::format("the attribute {} is not understood in opset {}", in_quotes(given.first), node.opset));
    }
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
        if (inputs_[k] && !is_input_read_[k])
            throw error(fmt::format("its input {} is not understood in opset {}", k + 1, node.opset));
    }
}

error unsupported(std::string_view name, std::string_view value) {
    return error(fmt::format("its {} is {}, which is not supported", name, in_quotes(value)));
}

}  // namespace netbake::generator::importing
