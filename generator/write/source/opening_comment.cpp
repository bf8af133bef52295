#include "source/opening_comment.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/logarithms.hpp"
#include "model/names.hpp"
#include "model/output_names.hpp"
#include "source/literals.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

using lines = std::vector<std::string>;

/// A file's own words, made safe for a comment.
std::string as_comment(std::string_view text) {
    const std::string literal = string_literal(text);
    return literal.substr(1, literal.size() - 2);
}

void add_section(lines& comment, std::string heading, const lines& body) {
    if (body.empty()) return;
    comment.push_back(std::move(heading));
    for (const std::string& line : body) comment.push_back(fmt::format("  {}", line));
}

std::string describe_layers(const graph& network) {
    std::string text = counted(network.input_count(), "input");
    for (const layer_shape& layer : dense_shapes(network)) {
        text += fmt::format(", {} {}", layer.neurons, name_in(activation_names, layer.function));
    }
    return text;
}

lines unnamed_values(char array, std::size_t count) {
    return {count == 1 ? fmt::format("{}[0]", array) : fmt::format("{0}[0] to {0}[{1}]", array, count - 1)};
}

lines describe_inputs(const model& source) {
    if (source.inputs.empty()) return unnamed_values('x', source.network.input_count());
    lines described;
    for (const column& each : source.inputs) {
        const std::string name = string_literal(each.name);
        for (const std::string& category : each.categories) {
            described.push_back(
                fmt::format("x[{}]  1 if {} is {}, else 0", described.size(), name, string_literal(category)));
        }
        if (!each.categories.empty()) continue;
        const std::size_t i = described.size();
        described.push_back(fmt::format("x[{}]  {}", i, name));
        if (source.input_ranges.empty()) continue;
        described.back() +=
            fmt::format(", trained from {} to {}", source.input_ranges[i].low, source.input_ranges[i].high);
    }
    for (const auto [position, floor] : logarithms_of(source.network).inputs)
        described[position] += fmt::format("; any value below {:.3g} counts as that", floor);
    return described;
}

lines describe_outputs(const model& source) {
    if (source.outputs.empty()) return unnamed_values('y', source.network.output_count());
    const std::string_view measure =
        gives_probabilities(source.network) ? "the probability that" : "a score, highest where";
    lines described;
    for (const column& each : source.outputs) {
        const std::string name = string_literal(each.name);
        for (const std::string& category : each.categories) {
            described.push_back(
                fmt::format("y[{}]  {} {} is {}", described.size(), measure, name, string_literal(category)));
        }
        if (each.categories.empty()) described.push_back(fmt::format("y[{}]  {}", described.size(), name));
    }
    return described;
}

lines describe_training(const model& source) {
    lines record;
    record.reserve(source.training.size());
    for (const auto& [what, value] : source.training)
        record.push_back(fmt::format("{}: {}.", as_comment(what), as_comment(value)));
    return record;
}

lines describe_footprint(const compiled_model& compiled) {
    const footprint& cost = compiled.cost;
    lines described;
    described.push_back(fmt::format("{} multiply-adds and {} bytes of weights", cost.multiply_adds, cost.weight_bytes));
    if (cost.weight_bytes_with_halves < cost.weight_bytes) {
        described.back() += fmt::format(", or {} in a build that reads halves", cost.weight_bytes_with_halves);
    }
    const auto add_stack = [&](std::string_view call, const std::optional<stack_size>& stack) {
        if (!stack) return;
        described.push_back(
            fmt::format("{} takes at most {} bytes of stack in an optimised build, or {} on a microcontroller", call,
                        stack->most, stack->without_vectors));
    };
    add_stack("predict", cost.predict);
    add_stack("predict_batch", cost.batch);
    add_stack("jacobian", cost.jacobian);
    add_stack("self_test", cost.self_test);
    return described;
}

lines describe_model(const model& source, const header_identity& identity, std::string_view needs) {
    const std::string origin =
        identity.source_name.empty()
            ? ""
            : fmt::format(" from {} (CRC-32 {:08x})", string_literal(identity.source_name), identity.source_hash);
    lines comment{fmt::format("Baked by netbake {}{}.", NETBAKE_VERSION, origin),
                  fmt::format("{}: a neural network ({}).", identity.name, describe_layers(source.network)),
                  fmt::format("It needs {}, and you may use it without any condition.", needs), ""};
    // A model without ranges may have been trained on values that its owner had scaled.
    add_section(comment, source.input_ranges.empty() ? "Inputs, as the model takes them" : "Inputs, in your own units",
                describe_inputs(source));
    add_section(comment, "Outputs", describe_outputs(source));
    return comment;
}

std::string commented_out(lines comment) {
    for (std::string& line : comment) line = line.empty() ? "//" : fmt::format("// {}", line);
    return fmt::to_string(fmt::join(comment, "\n"));
}

}  // namespace

std::string opening_comment(const model& source, const compiled_model& compiled, const header_identity& identity) {
    lines comment = describe_model(source, identity, "no library, heap or exceptions");
    // A review is of the code, so plain code leaves the model's history to the model file.
    if (compiled.predict.style != code_style::plain) add_section(comment, "Training", describe_training(source));
    add_section(comment, "Accuracy", compiled.accuracy);
    add_section(comment, "Footprint", describe_footprint(compiled));
    return commented_out(std::move(comment));
}

std::string trainable_opening_comment(const model& source, precision number_type, const header_identity& identity) {
    const std::size_t parameters = count_parameters(dense_shapes(source.network));
    lines comment = describe_model(source, identity, "netbake's library and C++20, but no heap or exceptions");
    add_section(comment, "Training", describe_training(source));
    add_section(comment, "Footprint", {fmt::format("{} bytes of weights", parameters * bytes_of(number_type))});
    return commented_out(std::move(comment));
}

}  // namespace netbake::generator
