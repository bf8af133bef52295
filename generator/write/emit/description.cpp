#include "emit/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/emit.hpp"
#include "emit/source_text.hpp"
#include "model/names.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

std::string describe_layers(const graph& network) {
    std::string text = counted(network.input_count(), "input");
    for (const node& each : network.nodes) {
        if (const auto* const layer = std::get_if<dense_op>(&each.op)) {
            text += fmt::format(", {} {}", each.width, name_in(activation_names, layer->function));
        }
    }
    return text;
}

void list_values(std::vector<std::string>& lines, char array, const std::vector<column>& columns, std::size_t count,
                 std::span<const value_range> ranges) {
    if (columns.empty())
        lines.push_back(count == 1 ? fmt::format("  {}[0]", array)
                                   : fmt::format("  {0}[0] to {0}[{1}]", array, count - 1));
    std::size_t index = 0;
    for (const column& each : columns) {
        const std::string name = string_literal(each.name);
        for (const std::string& category : each.categories) {
            lines.push_back(fmt::format("  {}[{}]  {} {} is {}{}", array, index++,
                                        array == 'x' ? "1 if" : "the probability that", name, string_literal(category),
                                        array == 'x' ? ", else 0" : ""));
        }
        if (!each.categories.empty()) continue;
        lines.push_back(fmt::format("  {}[{}]  {}", array, index, name));
        if (!ranges.empty())
            lines.back() += fmt::format(", trained from {} to {}", ranges[index].low, ranges[index].high);
        ++index;
    }
}

std::string list_shortcuts(const program& code) {
    std::vector<std::string> taken;
    if (code.arithmetic != code.number_type) taken.emplace_back("float arithmetic");
    std::size_t layers = 0;
    for (const node& each : code.network.nodes) {
        const auto* const layer = std::get_if<dense_op>(&each.op);
        if (layer == nullptr) continue;
        std::vector<std::string> own;
        if (layer->cheap.terms > 1)
            own.push_back(fmt::format("{}-bit products{}", 32 / layer->cheap.terms,
                                      layer->cheap.in_batches_only ? " for batches" : ""));
        if (layer->cheap.is_rough) own.push_back(fmt::format("a rough {}", name_in(activation_names, layer->function)));
        ++layers;
        if (!own.empty()) taken.push_back(fmt::format("{} in layer {}", fmt::join(own, " and "), layers));
    }
    return taken.empty() ? "no shortcut" : fmt::to_string(fmt::join(taken, ", "));
}

/// A model file's own words, made safe for a comment.
std::string plain(std::string_view text) {
    const std::string literal = string_literal(text);
    return literal.substr(1, literal.size() - 2);
}

}  // namespace

std::vector<name_list> name_lists(const model& source) {
    std::vector<name_list> lists{{"input_names", "input", value_names(source.inputs)},
                                 source.is_classifier()
                                     ? name_list{"labels", "label", source.outputs.front().categories}
                                     : name_list{"output_names", "output", value_names(source.outputs)}};
    std::erase_if(lists, [](const name_list& each) { return each.names.empty(); });
    return lists;
}

std::string ranges_text(std::string_view file_name, const model& source, precision number_type) {
    if (source.input_ranges.empty()) return {};
    const auto ends = [&](double value_range::* end) {
        const double most = number_type == precision::f32 ? std::numeric_limits<float>::max() : HUGE_VAL;
        std::vector<double> values(source.input_ranges.size());
        std::ranges::transform(source.input_ranges, values.begin(),
                               [&](value_range range) { return std::clamp(range.*end, -most, most); });
        return number_list(values, number_type);
    };
    return fill_template(file_name, {{"low", ends(&value_range::low)}, {"high", ends(&value_range::high)}});
}

std::string describe_layer(std::size_t number, layer_shape shape) {
    return fmt::format("Layer {}: {} to {}, {}.", number, counted(shape.inputs, "input"),
                       counted(shape.neurons, "neuron"), name_in(activation_names, shape.function));
}

std::vector<std::string> describe_accuracy(const program& code, const trial& measured) {
    const std::string moved = fmt::format("moved an output by at most {:.2g} on {}", measured.largest_error,
                                          counted(measured.rows, "typical row"));
    if (measured.allowed_error) {
        return {fmt::format("for a tolerance of {}, takes {}", *measured.allowed_error, list_shortcuts(code)),
                fmt::format("that {} that did not guide the choice", moved)};
    }
    return {code.number_type == precision::f64 ? "computes in double, as the model does" : "float rounding " + moved};
}

std::string describe_model(const model& source, std::string_view name, std::span<const std::string> accuracy,
                           const footprint& cost) {
    std::vector<std::string> lines{
        fmt::format("{}: a neural network ({}), baked by netbake.", name, describe_layers(source.network)),
        "It needs no library, heap or exceptions, and you may use it without any condition.",
        "",
        "Inputs, in your own units",
    };
    list_values(lines, 'x', source.inputs, source.network.input_count(), source.input_ranges);
    lines.emplace_back("Outputs");
    list_values(lines, 'y', source.outputs, source.network.output_count(), {});
    lines.emplace_back("Accuracy");
    for (const std::string& line : accuracy) lines.push_back("  " + line);
    if (!source.training.empty()) lines.emplace_back("Training");
    for (const auto& [what, value] : source.training)
        lines.push_back(fmt::format("  {}: {}.", plain(what), plain(value)));

    lines.insert(lines.end(),
                 {"Footprint", fmt::format("  {} multiply-adds, {} bytes of weights, {} bytes of buffers in a call",
                                           cost.multiply_adds, cost.weight_bytes, cost.working_bytes)});
    for (std::string& line : lines) line.insert(0, line.empty() ? "//" : "// ");
    return fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace netbake::generator
