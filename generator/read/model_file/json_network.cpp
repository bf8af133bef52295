#include "model_file/json_network.hpp"

#include <array>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "model/file_format.hpp"
#include "model/names.hpp"
#include "support/choices.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

// What layers and steps share

/// An item of the list "layers" or "steps". Messages call it "layer 2" or "step 2", without the list's own name.
json_field numbered_item(const json_field& root, const json_field& list, std::size_t index, std::string_view noun) {
    return {list.item(index, noun).value(), fmt::format("{} {} {}", root.place(), noun, index + 1)};
}

activation read_activation(const json_field& owner) {
    const json_field name = owner.at("activation");
    return choose(activation_names, name.text(), name.place());
}

std::size_t count_neurons(const json_field& layer) { return layer.at("weights").length("rows, one for each neuron"); }

/// `reason` says where the number of inputs comes from.
dense_op read_dense(const json_field& layer, std::size_t inputs, std::string_view reason) {
    const std::size_t neurons = count_neurons(layer);
    const json_field weights = layer.at("weights");
    dense_op dense;
    for (std::size_t n = 0; n < neurons; ++n) {
        const std::vector<double> row = weights.item(n, "row").numbers(inputs, reason);
        dense.weights.insert(dense.weights.end(), row.begin(), row.end());
    }
    if (const auto bias = layer.find("bias"))
        dense.bias = bias->numbers(neurons, "the weights have " + counted(neurons, "row"));
    dense.function = read_activation(layer);
    return dense;
}

affine_op read_scaling(const json_field& scaling, std::size_t width, std::string_view reason) {
    return {.offset = scaling.at("offset").numbers(width, reason),
            .gain = scaling.at("gain").numbers(width, reason),
            .shift = scaling.at("shift").numbers(width, reason)};
}

// A chain of layers

/// Nothing but its first row of weights says how many inputs a network has.
std::size_t count_inputs(const json_field& first_layer) {
    count_neurons(first_layer);  // which checks that there is a row
    return first_layer.at("weights").item(0, "row").length("numbers");
}

/// Appends the scaling under that key, if the file has one. `noun` is what its values are to the network.
void append_scaling(graph& network, const json_field& root, const std::string& key, std::string_view noun) {
    const std::optional<json_field> scaling = root.find(key);
    if (!scaling) return;
    scaling->allow_keys({"offset", "gain", "shift"});
    const std::size_t width = network.output_count();
    network.append(read_scaling(*scaling, width, "the network has " + counted(width, noun)), width);
}

graph read_layers(const json_field& root) {
    const json_field list = root.at("layers");
    std::vector<json_field> layers;
    for (std::size_t index = 0; index < list.length("layers"); ++index) {
        layers.push_back(numbered_item(root, list, index, "layer"));
        layers.back().allow_keys({"weights", "bias", "activation"});
    }

    graph network(count_inputs(layers.front()));
    append_scaling(network, root, "input_scaling", "input");

    for (std::size_t index = 0; index < layers.size(); ++index) {
        const json_field& layer = layers[index];
        const std::size_t inputs = network.output_count();
        const std::string reason = index == 0 ? fmt::format("row 1 has {}", inputs)
                                              : fmt::format("layer {} has {}", index, counted(inputs, "neuron"));
        dense_op dense = read_dense(layer, inputs, reason);
        const bool is_last = index + 1 == layers.size();
        if (dense.function == activation::softmax && !is_last)
            layer.fail("has softmax, which only the last layer may have");
        network.append(std::move(dense), count_neurons(layer));
    }
    append_scaling(network, root, "output_scaling", "output");
    return network;
}

// A graph of steps

/// Reads one step as a node. Each member for a kind of step checks the keys, and then the operands.
class step_reader {
public:
    /// `earlier` holds the input and the steps before this one.
    step_reader(json_field step, const graph& earlier)
        : step_(std::move(step)), earlier_(earlier), kind_(ascii_lowercase(step_.at("step").text())) {}

    node read() const {
        using kind_reader = node (step_reader::*)() const;
        static constexpr auto other_kinds = std::to_array<named<kind_reader>>({
            {"dense", &step_reader::read_dense_step},
            {"scaling", &step_reader::read_scaling_step},
            {"activation", &step_reader::read_activation_step},
            {"layer_norm", &step_reader::read_norm},
            {"rms_norm", &step_reader::read_norm},
            {"join", &step_reader::read_join},
            {"pick", &step_reader::read_pick},
            {"constant", &step_reader::read_constant},
        });
        if (const auto reader = find_named(other_kinds, kind_)) return (this->**reader)();
        if (const auto kind = find_named(function_names, kind_)) return read_function(*kind);
        if (const auto kind = find_named(pairing_names, kind_)) return read_pairing(*kind);
        step_.at("step").fail(fmt::format("is {}, which is no kind of step", in_quotes(kind_)),
                              "docs/model-file.md lists the kinds");
    }

private:
    std::vector<node_id> read_operands(std::size_t count) const {
        const json_field list = step_.at("of");
        list.expect_length(count, "operand", fmt::format("{} takes {}", in_quotes(kind_), count));
        std::vector<node_id> operands(count);
        for (std::size_t k = 0; k < count; ++k)
            operands[k] = list.item(k, "operand").whole_number(0, earlier_.output());
        return operands;
    }

    node_id read_only_operand() const { return read_operands(1).front(); }
    std::size_t width_of(node_id id) const { return earlier_.nodes[id].width; }
    std::string width_as_reason(node_id operand) const {
        return "its operand has " + counted(width_of(operand), "value");
    }

    /// The node of a step that yields as many values as its one operand has.
    node same_width(operation op, node_id operand) const { return {std::move(op), {operand}, width_of(operand)}; }

    std::optional<double> read_alpha(activation kind) const {
        const std::optional<json_field> alpha = step_.find("alpha");
        if (!alpha) return std::nullopt;
        if (kind != activation::leaky_relu && kind != activation::elu) alpha->fail("is only for leaky_relu and elu");
        return alpha->number();
    }

    node read_dense_step() const {
        step_.allow_keys({"step", "of", "weights", "bias", "activation", "alpha"});
        const node_id operand = read_only_operand();
        dense_op dense = read_dense(step_, width_of(operand), width_as_reason(operand));
        dense.alpha = read_alpha(dense.function);
        return {std::move(dense), {operand}, count_neurons(step_)};
    }

    node read_scaling_step() const {
        step_.allow_keys({"step", "of", "offset", "gain", "shift"});
        const node_id operand = read_only_operand();
        return same_width(read_scaling(step_, width_of(operand), width_as_reason(operand)), operand);
    }

    node read_activation_step() const {
        step_.allow_keys({"step", "of", "activation", "alpha"});
        const node_id operand = read_only_operand();
        const activation kind = read_activation(step_);
        return same_width(activation_op{kind, read_alpha(kind)}, operand);
    }

    node read_function(function kind) const {
        if (kind == function::clip) {
            step_.allow_keys({"step", "of", "low", "high"});
        } else {
            step_.allow_keys({"step", "of"});
        }
        const node_id operand = read_only_operand();
        function_op applied{kind};
        if (const auto low = step_.find("low")) applied.low = low->number();
        if (const auto high = step_.find("high")) applied.high = high->number();
        return same_width(applied, operand);
    }

    node read_norm() const {
        step_.allow_keys({"step", "of", "epsilon"});
        const node_id operand = read_only_operand();
        const json_field epsilon = step_.at("epsilon");
        epsilon.expect(epsilon.number() >= 0, "0 or more");
        return same_width(norm_op{.epsilon = epsilon.number(), .centres = kind_ == "layer_norm"}, operand);
    }

    node read_pairing(pairing kind) const {
        step_.allow_keys({"step", "of"});
        const std::vector<node_id> operands = read_operands(2);
        const std::size_t first_width = width_of(operands[0]);
        const std::size_t second_width = width_of(operands[1]);
        if (first_width != second_width)
            step_.at("of").fail(fmt::format("have {} and {} values, but must have as many", first_width, second_width));
        return {pairwise_op{kind}, operands, first_width};
    }

    node read_join() const {
        step_.allow_keys({"step", "of"});
        const std::vector<node_id> operands = read_operands(2);
        return {join_op{}, operands, width_of(operands[0]) + width_of(operands[1])};
    }

    node read_pick() const {
        step_.allow_keys({"step", "of", "positions"});
        const node_id operand = read_only_operand();
        const json_field positions = step_.at("positions");
        const std::size_t width = positions.length("positions");
        pick_op pick;
        for (std::size_t k = 0; k < width; ++k)
            pick.from.push_back(positions.item(k, "value").whole_number(0, width_of(operand) - 1));
        return {std::move(pick), {operand}, width};
    }

    node read_constant() const {
        step_.allow_keys({"step", "values"});
        constant_op constant{step_.at("values").numbers()};
        const std::size_t width = constant.values.size();
        return {std::move(constant), {}, width};
    }

    json_field step_;
    const graph& earlier_;
    std::string kind_;
};

graph read_steps(const json_field& root) {
    for (const char* const key : {"layers", "input_scaling", "output_scaling"}) {
        if (root.find(key)) root.fail(fmt::format(R"(has both "steps" and "{}")", key));
    }
    graph network(root.at("input_count").whole_number(1, model_file_value_limit));
    const json_field list = root.at("steps");
    const std::size_t step_count = list.length("steps");

    // A few joins can double a row again and again, so a small file could otherwise ask for any amount of memory.
    std::size_t value_count = 0;
    for (std::size_t index = 0; index < step_count; ++index) {
        const json_field step = numbered_item(root, list, index, "step");
        network.nodes.push_back(step_reader(step, network).read());
        value_count += network.output_count();
        if (value_count > model_file_value_limit)
            step.fail(fmt::format("passes the limit of {} values in all steps", model_file_value_limit));
    }
    return network;
}

}  // namespace

graph read_json_network(const json_field& root) {
    const bool is_graph = root.find("steps") || root.find("input_count");
    return is_graph ? read_steps(root) : read_layers(root);
}

}  // namespace netbake::generator
