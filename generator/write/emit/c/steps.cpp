#include "emit/c/steps.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "emit/buffers.hpp"
#include "emit/c/dense.hpp"
#include "emit/c/formulas.hpp"
#include "emit/description.hpp"
#include "text/templates.hpp"

namespace netbake::generator {
namespace {

/// Statements with holes for their arrays: {a} and {b} are the operands and {y} the result, {da}, {db} and {dy} their
/// slopes by one input, and {s} a layer's net inputs.
struct c_step {
    std::vector<std::string> value{}, slope{};
    bool has_net_inputs = false;
};

class step_writer {
public:
    step_writer(const graph& network, precision number_type, c_program& out)
        : network_(network), number_type_(number_type), out_(out) {}

    c_step write(const node& current) {
        current_ = &current;
        return std::visit([&](const auto& op) { return step(op); }, current.op);
    }

private:
    std::string add_array(const std::string& stem, c_array array) {
        array.name = fmt::format("baked_{}{}", stem, ++counts_[stem]);
        return out_.arrays.emplace_back(std::move(array)).name;
    }

    /// A call that ends with the result and its width.
    std::string call(std::string_view function, std::string_view arguments, std::string_view result) const {
        return fmt::format("baked_{}({}, {{{}}}, {});", function, arguments, result, current_->width);
    }

    c_step linear(std::string_view function, const std::string& first = "") const {
        return {{call(function, first + "{a}", "y")}, {call(function, first + "{da}", "dy")}};
    }

    /// Formulas of one name but other constants are numbered.
    std::string add_formula(const c_formula& formula) {
        const auto [place, is_new] = formulas_.try_emplace(formula.value, formula.name);
        if (!is_new) return place->second;
        if (const std::size_t copy = ++counts_[formula.name]; copy > 1) place->second += fmt::to_string(copy);
        out_.functions += fill_template("c_formula.h.in",
                                        {{"name", place->second}, {"value", formula.value}, {"slope", formula.slope}}) +
                          '\n';
        return place->second;
    }

    c_step applying(const c_formula& formula, const std::string& in, const std::string& slopes) {
        const std::string name = add_formula(formula);
        return {{call("apply_" + name, in, "y")}, {call("chain_" + name, in + ", {y}, " + slopes, "dy")}};
    }

    c_step activating(const activation_op& op, bool is_rough, const std::string& in, const std::string& slopes) {
        if (op.function != activation::softmax) return applying(c_formula_of(op, is_rough, number_type_), in, slopes);
        return {{call("softmax", in, "y")}, {call("chain_softmax", "{y}, " + slopes, "dy")}};
    }

    static c_step step(const input_op&) { return {}; }

    c_step step(const dense_op& op) {
        const layer_shape shape = shape_of(network_, *current_);
        const std::string numbers =
            add_array("layer", {"", describe_layer(counts_["layer"] + 1, shape), tiled_parameters(op, shape)});
        c_step result{.has_net_inputs = op.function != activation::purelin};
        for (const auto [size, count, first] : tiles_for(shape.neurons)) {
            if (tile_sizes_.insert(size).second) out_.functions += tile_function(size, number_type_) + '\n';
            const auto from = [](const std::string& array, std::size_t offset) {
                return offset == 0 ? array : fmt::format("{} + {}", array, offset);
            };
            const std::string weights = from(numbers, first * (shape.inputs + 1));
            result.value.push_back(fmt::format("baked_weigh_{}({}, {}, {{a}}, {}, {});", size, weights, count,
                                               shape.inputs, from(result.has_net_inputs ? "{s}" : "{y}", first)));
            result.slope.push_back(fmt::format("baked_weigh_slopes({}, {}, {}, {{da}}, {}, {});", weights, size, count,
                                               shape.inputs, from("{dy}", first)));
        }
        if (!result.has_net_inputs) return result;
        const c_step after = activating({op.function, op.alpha}, op.cheap.is_rough, "{s}", "{dy}");
        result.value.push_back(after.value.front());
        result.slope.push_back(after.slope.front());
        return result;
    }

    c_step step(const affine_op& op) {
        if (op.only_subtracts()) {
            return {{call("centre", add_array("offsets", {"", "", op.offset}) + ", {a}", "y")},
                    {call("copy", "{da}", "dy")}};
        }
        c_array map{"", "Offset, gain and shift, for one value after another.", {}};
        for (std::size_t i = 0; i < op.gain.size(); ++i)
            map.values.insert(map.values.end(), {op.offset[i], op.gain[i], op.shift[i]});
        const std::string name = add_array("scaling", std::move(map));
        return {{call("scale", name + ", {a}", "y")}, {call("chain_scale", name + ", {da}", "dy")}};
    }

    c_step step(const activation_op& op) {
        return op.function == activation::purelin ? linear("copy") : activating(op, false, "{a}", "{da}");
    }

    c_step step(const function_op& op) {
        if (op.kind != function::log_softmax) return applying(c_formula_of(op, number_type_), "{a}", "{da}");
        return {{call("log_softmax", "{a}", "y")}, {call("chain_log_softmax", "{y}, {da}", "dy")}};
    }

    c_step step(const norm_op& op) {
        const std::string how = fmt::format("(baked_scalar){:#}, {}, {{a}}", op.epsilon, op.centres);
        return {{call("normalise", how, "y")}, {call("chain_normalise", how + ", {y}, {da}", "dy")}};
    }

    c_step step(const pairwise_op& op) {
        if (op.kind == pairing::add) return {{call("add", "{a}, {b}", "y")}, {call("add", "{da}, {db}", "dy")}};
        return {{call("multiply", "{a}, {b}", "y")}, {call("chain_multiply", "{a}, {b}, {da}, {db}", "dy")}};
    }

    c_step step(const pick_op& op) {
        return linear("pick", add_array("places", {"", "", {op.from.begin(), op.from.end()}, true}) + ", ");
    }

    c_step step(const join_op&) {
        const std::size_t first = network_.nodes[current_->operands[0]].width;
        return {{call("join", fmt::format("{{a}}, {}, {{b}}", first), "y")},
                {call("join", fmt::format("{{da}}, {}, {{db}}", first), "dy")}};
    }

    c_step step(const constant_op& op) {
        return {{call("fetch", add_array("constants", {"", "", op.values}), "y")}, {call("unit", "SIZE_MAX", "dy")}};
    }

    const graph& network_;
    precision number_type_;
    c_program& out_;
    const node* current_ = nullptr;
    std::map<std::string, std::size_t> counts_;
    std::map<std::string, std::string> formulas_;
    std::set<std::size_t> tile_sizes_;
};

using array_names = std::vector<std::string>;

std::string filled(const std::vector<std::string>& statements, const graph& network, node_id id,
                   const array_names& values, const array_names& slopes, const std::string& net_inputs,
                   std::size_t indent) {
    const std::vector<node_id>& operands = network.nodes[id].operands;
    const node_id a = operands.empty() ? id : operands.front(), b = operands.empty() ? id : operands.back();
    std::string text;
    for (const std::string& each : statements) {
        text += std::string(indent, ' ') +
                fmt::format(fmt::runtime(each), fmt::arg("a", values[a]), fmt::arg("b", values[b]),
                            fmt::arg("y", values[id]), fmt::arg("da", slopes[a]), fmt::arg("db", slopes[b]),
                            fmt::arg("dy", slopes[id]), fmt::arg("s", net_inputs)) +
                '\n';
    }
    return text;
}

std::string declaration(std::string_view array, std::size_t width) {
    return width == 0 ? "" : fmt::format("    baked_scalar {}[{}];\n", array, width);
}

/// Names each node's buffer, and declares those.
array_names use_buffers(const buffer_plan& plan, std::string_view stem, std::string& text) {
    for (std::size_t b = 0; b < plan.widths.size(); ++b)
        text += declaration(fmt::format("{}{}", stem, b + 1), plan.widths[b]);
    array_names names;
    for (const std::size_t buffer : plan.buffer_of) names.push_back(fmt::format("{}{}", stem, buffer + 1));
    return names;
}

void write_predict(const graph& network, std::span<const c_step> steps, std::size_t bytes, c_program& out) {
    const buffer_plan plan = plan_buffers(network, 0, 0);
    array_names values = use_buffers(plan, "buffer", out.predict);
    values.front() = "x", values.back() = "y";
    for (node_id id = 1; id < steps.size(); ++id)
        out.predict += filled(steps[id].value, network, id, values, values, values[id], 4);
    for (const std::size_t width : plan.widths) out.cost.working_bytes += width * bytes;
}

/// Keeps every step's values, and then carries one input's slopes through at a time.
void write_jacobian(const graph& network, std::span<const c_step> steps, c_program& out) {
    std::string arrays, forward, carrying;
    const array_names slopes =
        use_buffers(plan_buffers(network, network.input_count(), network.output_count()), "slopes", arrays);
    array_names values{"x"};
    for (node_id id = 1; id < steps.size(); ++id) {
        const std::string net_inputs = fmt::format("net{}", id);
        values.push_back(fmt::format("values{}", id));
        arrays += declaration(values.back(), network.nodes[id].width) +
                  declaration(net_inputs, steps[id].has_net_inputs ? network.nodes[id].width : 0);
        forward += filled(steps[id].value, network, id, values, slopes, net_inputs, 4);
        carrying += filled(steps[id].slope, network, id, values, slopes, net_inputs, 8);
    }
    out.jacobian = fill_template("c_jacobian.h.in", {{"forward", arrays + forward},
                                                     {"carrying", carrying},
                                                     {"first", slopes.front()},
                                                     {"last", slopes.back()},
                                                     {"outputs", values.back()}});
}

}  // namespace

c_program lower_to_c(graph network, precision number_type) {
    // The last step writes y, which may be x.
    if (network.output() == 0 || std::ranges::count(network.nodes.back().operands, node_id{0}) > 0)
        network.append(activation_op{}, network.output_count());
    c_program out;
    step_writer writer(network, number_type, out);
    std::vector<c_step> steps;
    steps.reserve(network.nodes.size());
    for (const node& each : network.nodes) steps.push_back(writer.write(each));
    write_predict(network, steps, bytes_of(number_type), out);
    write_jacobian(network, steps, out);
    for (const layer_shape& shape : dense_shapes(network)) out.cost.multiply_adds += shape.weight_count();
    for (const c_array& array : out.arrays)
        out.cost.weight_bytes += array.values.size() * (array.holds_positions ? 4 : bytes_of(number_type));
    return out;
}

}  // namespace netbake::generator
