#include "program/lower.hpp"

#include <map>

#include <fmt/format.h>

#include "model/names.hpp"
#include "passes/checked.hpp"
#include "quantise/halves.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// Turns each node into one step, or into two where a dense layer ends in softmax.
class lowering {
public:
    lowering(const graph& network, precision number_type, code_style style)
        : network_(network), result_{.style = style, .number_type = number_type, .arithmetic = number_type} {}

    program run() && {
        for (const node& each : network_.nodes) {
            current_ = &each;
            step_of_node_.push_back(std::visit([&](const auto& op) { return lower(op); }, each.op));
        }
        result_.output = step_of_node_.back();
        return std::move(result_);
    }

private:
    element_type number() const { return element_of(result_.arithmetic); }

    step_id add(const step_kind& kind, std::vector<step_id> operands) {
        return result_.add(step{kind, std::move(operands), current_->width, number()});
    }

    /// Adds a step that reads the current node's operands.
    step_id add(const step_kind& kind) {
        std::vector<step_id> operands;
        operands.reserve(current_->operands.size());
        for (const node_id operand : current_->operands) operands.push_back(step_of_node_[operand]);
        return add(kind, std::move(operands));
    }

    /// "scaling1", then "scaling2"
    std::string next_name(const std::string& stem) { return fmt::format("{}{}", stem, ++name_counts_[stem]); }

    array_id add_array(std::string name, std::vector<double> values, std::string comment = {}) {
        return result_.add(stored_array{std::move(name), number(), std::move(values), std::move(comment)});
    }

    step_id lower(const input_op&) { return add(input_step{}); }

    step_id lower(const dense_op& op) {
        const layer_shape shape = shape_of(network_, *current_);
        const std::string comment =
            fmt::format("Layer {}: {} to {}, {}.", result_.layers.size() + 1, counted(shape.inputs, "input"),
                        counted(shape.neurons, "neuron"), name_in(activation_names, op.function));
        float_encoding numbers{op.weights, op.bias};
        numbers.bias.resize(shape.neurons);
        const layer_id added =
            result_.add(layer{next_name("layer"), comment, shape.inputs, shape.neurons, std::move(numbers)});
        if (op.function == activation::softmax) return add(softmax_step{}, {add(dense_step{added})});
        return add(dense_step{added, {activation_op{op.function, op.alpha}}});
    }

    step_id lower(const affine_op& op) {
        if (op.only_subtracts()) {
            return add(
                centre_step{add_array(next_name("centre"), op.offset,
                                      "Subtracted first, to keep the digits of values that are far from zero.")});
        }
        const std::string name = next_name("scaling");
        return add(
            scale_step{add_array(name + "_offset", op.offset, "A value becomes (value - offset) * gain + shift."),
                       add_array(name + "_gain", op.gain), add_array(name + "_shift", op.shift)});
    }

    step_id lower(const activation_op& op) {
        if (op.function == activation::softmax) return add(softmax_step{});
        return add(apply_step{{op}});
    }

    step_id lower(const function_op& op) {
        if (op.kind == function::log_softmax) return add(softmax_step{.gives_logarithm = true});
        return add(apply_step{{op}});
    }

    step_id lower(const norm_op& op) { return add(norm_step{op}); }
    step_id lower(const pairwise_op& op) { return add(pairwise_step{op.kind}); }
    step_id lower(const join_op&) { return add(join_step{}); }
    step_id lower(const constant_op& op) { return add(constant_step{add_array(next_name("constants"), op.values)}); }

    step_id lower(const pick_op& op) {
        return add(pick_step{result_.add(stored_array{next_name("positions"),
                                                      element_type::u32,
                                                      {op.from.begin(), op.from.end()},
                                                      "The values that a step picks, counted from 0."})});
    }

    const graph& network_;
    program result_;
    const node* current_ = nullptr;
    std::vector<step_id> step_of_node_;
    std::map<std::string, std::size_t> name_counts_;
};

/// Finds the layers that will be stored as halves for nothing, unless a scaling is folded into them.
layer_test finds_exact_halves(const graph& network, precision number_type, code_style style) {
    if (style != code_style::vector || number_type != precision::f32) return {};
    std::size_t network_weights = 0;
    for (const layer_shape shape : dense_shapes(network)) network_weights += shape.weight_count();
    return [network_weights](const dense_op& layer, layer_shape shape) {
        return gains_from_halves(shape, network_weights) && are_exact_in_halves(layer.weights);
    };
}

}  // namespace

program lower(const graph& network, precision number_type, code_style style) {
    const graph simple = checked_and_simplified(network, number_type, finds_exact_halves(network, number_type, style));
    return lowering(simple, number_type, style).run();
}

}  // namespace netbake::generator
