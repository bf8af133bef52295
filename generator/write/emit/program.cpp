#include "emit/program.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <netbake/detail/plan.hpp>

#include <fmt/format.h>

#include "emit/buffers.hpp"
#include "emit/description.hpp"
#include "emit/packed_layer.hpp"

namespace netbake::generator {
namespace {

/// A tile of columns is 256 bytes deep, and a call has 128 KiB of stack.
constexpr std::size_t most_column_widths = 448;

bool can_run_by_columns(const graph& network) {
    return std::ranges::none_of(network.nodes, [](const node& each) {
        const auto* const op = std::get_if<function_op>(&each.op);
        return std::holds_alternative<norm_op>(each.op) || std::holds_alternative<pick_op>(each.op) ||
               std::holds_alternative<join_op>(each.op) || std::holds_alternative<constant_op>(each.op) ||
               (op != nullptr && op->kind == function::log_softmax);
    });
}

class lowering {
public:
    explicit lowering(program& result) : out_(result) {}

    void run() {
        // A pass by rows reads the caller's own array.
        const bool copies = out_.by_columns || out_.arithmetic != out_.number_type;
        const buffer_plan plan =
            plan_buffers(out_.network, copies ? out_.network.input_count() : 1, out_.network.output_count());
        out_.buffer_widths = plan.widths;
        for (const node& current : out_.network.nodes) {
            buffer_ = plan.buffer_of[values_.size()];
            values_.push_back(std::visit([&](const auto& op) { return add(op, current); }, current.op));
        }
    }

private:
    using value = std::string;

    const std::string& operand(const node& current, std::size_t k = 0) const { return values_[current.operands[k]]; }

    std::string numbered(const std::string& stem) { return fmt::format("{}{}", stem, ++counts_[stem]); }

    std::string add_constant(const std::string& stem, constant numbers) {
        numbers.name = numbered(stem);
        return out_.constants.emplace_back(std::move(numbers)).name;
    }

    value add_call(value result, std::string kernel, std::vector<std::string> arguments) {
        return out_.calls.emplace_back(call{std::move(result), std::move(kernel), std::move(arguments), buffer_})
            .result;
    }

    value add(const input_op&, const node&) { return add_call("given", "read_inputs<inputs>", {"x"}); }

    value add(const affine_op& op, const node& current) {
        const bool centres = op.only_subtracts();
        const std::string kind = centres ? "centring" : "scaling";
        std::vector<number_array> arrays{{"offset", op.offset}};
        if (!centres) arrays.insert(arrays.end(), {{"gain", op.gain}, {"shift", op.shift}});
        const std::string name = add_constant(
            kind,
            {.type = fmt::format("{}<{}, {}>", kind, out_.number_name(), current.width), .arrays = std::move(arrays)});
        return add_call(numbered(centres ? "centred" : "scaled"), "each", {name, operand(current)});
    }

    value add(const dense_op& op, const node& current) {
        const layer_shape shape = shape_of(out_.network, current);
        std::string name = fmt::format("layer{}", ++layers_);
        const auto add_layer = [&](const dense_op& layer, std::string_view suffix, std::string comment) {
            constant& packed =
                out_.constants.emplace_back(packed_layer(layer, shape, out_.arithmetic, out_.number_name()));
            packed.name = name + std::string(suffix), packed.comment = std::move(comment);
        };
        add_layer(op, "", describe_layer(layers_, shape));
        if (op.cheap.in_batches_only) {
            dense_op plain = op;
            plain.cheap.terms = 1;
            add_layer(plain, "_in_float", "The same layer, for a row or two.");
            name = fmt::format("faster_of(pass, {0}_in_float, {0})", name);
        }
        if (op.cheap.terms > 1) out_.scratch_width = std::max(out_.scratch_width, shape.inputs / op.cheap.terms + 1);
        const value result = add_call(fmt::format("values{}", layers_), "dense", {name, operand(current)});
        return op.function == activation::softmax ? add_call(fmt::format("shares{}", layers_), "softmax", {result})
                                                  : result;
    }

    value apply(const node& current, std::string_view formula, const std::string& parameters) {
        return add_call(numbered("applied"), "each",
                        {fmt::format("applying<{}>{{{}}}", formula, parameters), operand(current)});
    }

    value add(const activation_op& op, const node& current) {
        if (op.function == activation::softmax) return add_call(numbered("softened"), "softmax", {operand(current)});
        return apply(current, formula_name(op.function, out_.arithmetic),
                     op.alpha ? fmt::format("{{{:#}}}", *op.alpha) : "");
    }

    value add(const function_op& op, const node& current) {
        if (op.kind == function::log_softmax)
            return add_call(numbered("log_shares"), "log_softmax", {operand(current)});
        constexpr std::array formulas{"clip",          "gelu_tanh", "natural_exp",    "natural_log",
                                      "positive_root", "one_over",  "error_function", "absolute_value"};
        const double most =
            out_.arithmetic == precision::f32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
        return apply(current, formulas.at(static_cast<std::size_t>(op.kind)),
                     op.kind == function::clip ? fmt::format("{{{:#}, {:#}}}", std::clamp(op.low, -most, most),
                                                             std::clamp(op.high, -most, most))
                                               : "");
    }

    value add(const norm_op& op, const node& current) {
        return add_call(numbered("normalised"), "normalise",
                        {fmt::format("normalising{{{:#}, {}}}", op.epsilon, op.centres), operand(current)});
    }

    value add(const pairwise_op& op, const node& current) {
        return add_call(
            numbered("product"), "each_pair",
            {op.kind == pairing::add ? "adding{}" : "multiplying{}", operand(current), operand(current, 1)});
    }

    value add(const pick_op& op, const node& current) {
        const std::string places =
            add_constant("places", {.type = fmt::format("picking<{}>", current.width),
                                    .arrays = {{"from", {op.from.begin(), op.from.end()}, true}}});
        return add_call(numbered("picked"), "pick", {places, operand(current)});
    }

    value add(const join_op&, const node& current) {
        const std::size_t first = out_.network.nodes[current.operands[0]].width;
        return add_call(numbered("joined"), fmt::format("join<{}, {}>", first, current.width - first),
                        {operand(current), operand(current, 1)});
    }

    value add(const constant_op& op, const node& current) {
        const std::string row =
            add_constant("constants", {.type = fmt::format("constant_row<{}, {}>", out_.number_name(), current.width),
                                       .arrays = {{"values", op.values}}});
        return add_call(numbered("repeated"), "repeat_row", {row});
    }

    program& out_;
    std::map<std::string, std::size_t> counts_;

    std::vector<value> values_;

    std::size_t layers_ = 0, buffer_ = 0;
};

}  // namespace

program lower(const graph& network, precision number_type) {
    return lower_simplified(checked_and_simplified(network, number_type), number_type, number_type);
}

program lower_simplified(graph network, precision number_type, precision arithmetic) {
    program result{std::move(network), number_type, arithmetic};
    const auto in_integers = std::ranges::count_if(result.network.nodes, [](const node& each) {
        const auto* const layer = std::get_if<dense_op>(&each.op);
        return layer != nullptr && layer->cheap.terms > 1;
    });
    result.by_columns = can_run_by_columns(result.network) &&
                        detail::plan_by_columns(dense_shapes(result.network), bytes_of(arithmetic),
                                                static_cast<std::size_t>(in_integers));
    lowering(result).run();
    if (result.by_columns && measure_footprint(result).working_bytes > most_column_widths * bytes_of(arithmetic)) {
        result = {std::move(result.network), number_type, arithmetic};
        lowering(result).run();
    }
    return result;
}

footprint measure_footprint(const program& code) {
    const std::size_t bytes = bytes_of(code.arithmetic);
    footprint cost;
    for (const layer_shape& shape : dense_shapes(code.network)) cost.multiply_adds += shape.weight_count();
    for (const constant& each : code.constants) {
        for (const number_array& array : each.arrays) cost.weight_bytes += array.values.size() * bytes;
    }
    for (const std::size_t width : code.buffer_widths) cost.working_bytes += kernels::round_up(width * bytes, 64);
    cost.working_bytes += kernels::round_up(code.scratch_width * bytes, 64);
    return cost;
}

footprint measure_footprint(const model& source, precision number_type) {
    return measure_footprint(lower(source.network, number_type));
}

}  // namespace netbake::generator
