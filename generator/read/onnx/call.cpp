#include "onnx/call.hpp"

#include <cmath>

#include <fmt/format.h>

#include "support/text.hpp"

namespace netbake::generator::importing {

call::call(builder& maker, const operator_node& source, std::vector<std::optional<tensor>> inputs)
    : make(maker), node(source), inputs_(std::move(inputs)), is_read_(inputs_.size()) {}

const tensor& call::any_input(std::size_t k) {
    if (!has_input(k)) throw error(fmt::format("its input {} is missing", k + 1));
    is_read_[k] = true;
    return *inputs_[k];
}

const tensor& call::input(std::size_t k) {
    const tensor& x = any_input(k);
    if (x.kind == role::comparison) throw error("it takes a comparison that depends on the model's inputs");
    if (x.kind != role::plain) throw error("it computes with a class label, which can only be an output");
    if (x.type == element::text) throw error("it takes strings, which can only be class labels");
    return x;
}

std::vector<tensor> call::inputs() {
    std::vector<tensor> all{input(0)};
    for (std::size_t k = 1; k < inputs_.size(); ++k) all.push_back(input(k));
    return all;
}

const tensor& call::constant_input(std::size_t k) {
    const tensor& x = input(k);
    if (x.node) throw error(fmt::format("its input {} must be a constant, but depends on the model's inputs", k + 1));
    if (x.shape.batch_axis) throw depends_on_batch_size();
    make.spend(x.shape.count());
    return x;
}

std::optional<tensor> call::attribute(std::string_view name) {
    const auto found = node.attributes.find(name);
    if (found == node.attributes.end()) return std::nullopt;
    asked_.insert(found->first);
    try {
        return make.load(found->second);
    } catch (const error& failure) {
        throw error(fmt::format("the attribute {}: {}", in_quotes(name), failure.what()), failure.hint());
    }
}

tensor call::required(std::string_view name) {
    if (auto given = attribute(name)) return *std::move(given);
    throw error(fmt::format("the attribute {} is missing", in_quotes(name)));
}

double call::real(std::string_view name, double usual) {
    const auto given = attribute(name);
    if (!given) return usual;
    if (std::isnan(only_number(*given))) throw unsupported(name, "NaN");
    return only_number(*given);
}

std::int64_t call::whole(std::string_view name, std::optional<std::int64_t> usual) {
    return usual && !node.attributes.contains(name) ? *usual : to_integer(only_number(required(name)));
}

std::string_view call::text(std::string_view name, std::string_view usual) {
    const auto given = attribute(name);
    if (!given) return usual;
    if (given->held->texts.size() != 1) throw error(fmt::format("the attribute {} must be a string", in_quotes(name)));
    return given->held->texts.front();
}

std::optional<integers> call::moved_list(std::string_view name, std::size_t k, std::int64_t since) {
    if (node.opset >= since) return has_input(k) ? std::optional(constant_input(k).whole_numbers()) : std::nullopt;
    const auto given = attribute(name);
    return given ? std::optional(given->whole_numbers()) : std::nullopt;
}

void call::check_all_understood() const {
    for (const auto& given : node.attributes) {
        if (!asked_.contains(given.first))
            throw error(
                fmt::format("the attribute {} is not understood in opset {}", in_quotes(given.first), node.opset));
    }
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
        if (inputs_[k] && !is_read_[k])
            throw error(fmt::format("its input {} is not understood in opset {}", k + 1, node.opset));
    }
}

double only_number(const tensor& x) {
    if (x.numbers().size() != 1) throw error("one number is needed where it has a tensor of " + x.shape.describe());
    return x.numbers().front();
}

error unsupported(std::string_view name, std::string_view value) {
    return error(fmt::format("its {} is {}, which is not supported", name, in_quotes(value)));
}

}  // namespace netbake::generator::importing
