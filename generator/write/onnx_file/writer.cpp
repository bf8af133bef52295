/// Each of the graph's nodes becomes one ONNX operator where opset 17 has one, and a formula of several otherwise. ONNX
/// Runtime has no kernels in double for several activations, so in double those are spelled out too.

#include "onnx_file/writer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include "model/file_format.hpp"
#include "model/onnx_names.hpp"
#include "model_file/json_writer.hpp"
#include "onnx_file/proto_builder.hpp"
#include "passes/checked.hpp"
#include "support/error.hpp"

namespace netbake::generator {
namespace exporting {
namespace {

// The versions of ONNX 1.12, which every runtime in use has caught up with
constexpr int opset = 17;
constexpr int ir_version = 8;

constexpr const char* input_name = "x";
constexpr const char* output_name = "y";

/// The axis along which the values of one row lie.
constexpr int row_axis = 1;

/// The operator that a table in model/onnx_names.hpp has for this activation or function.
template <class Kind, std::size_t Count>
std::string_view operator_for(const std::array<named<Kind>, Count>& table, Kind kind) {
    const auto found = std::ranges::find(table, kind, &named<Kind>::value);
    if (found == table.end()) throw error(fmt::format("ONNX has no operator for {}", facts_of(kind).name));
    return found->name;
}

class graph_writer {
public:
    graph_writer(onnx::GraphProto& target, precision number_type) : out_(target, number_type) {}

    void write(const graph& network) {
        out_.declare_input(input_name, network.input_count());
        std::vector<value_name> values;  // by node
        for (const node& step : network.nodes) {
            operand_list operands;
            for (const node_id id : step.operands) operands.push_back(values[id]);
            values.push_back(std::visit([&](const auto& op) { return write(op, operands, step.width); }, step.op));
        }
        out_.declare_output(output_name, values.back(), network.output_count());
    }

private:
    using operand_list = std::vector<value_name>;

    // Each `write` adds the nodes for one operation that yields `width` values, and returns the name of its result.

    static value_name write(const input_op&, const operand_list&, std::size_t) { return input_name; }

    value_name write(const dense_op& op, operand_list operands, std::size_t width) {
        operands.push_back(out_.tensor(op.weights, {width, op.weights.size() / width}));
        if (!op.bias.empty()) operands.push_back(out_.vector(op.bias));
        return activate(out_.node("Gemm", operands, {{"transB", 1}}), {op.function, op.alpha});
    }

    value_name write(const affine_op& op, const operand_list& operands, std::size_t) {
        value_name centred = out_.node("Sub", {operands[0], out_.vector(op.offset)});
        if (op.only_subtracts()) return centred;
        const value_name scaled = out_.node("Mul", {centred, out_.vector(op.gain)});
        return out_.node("Add", {scaled, out_.vector(op.shift)});
    }

    value_name write(const activation_op& op, const operand_list& operands, std::size_t) {
        return activate(operands[0], op);
    }

    value_name write(const function_op& op, const operand_list& operands, std::size_t) {
        const value_name& x = operands[0];
        switch (op.kind) {
        case function::clip: return clip(x, op.low, op.high);
        case function::erf: return erf(x);
        case function::gelu_tanh: return gelu_tanh(x);
        case function::log_softmax: return out_.node("LogSoftmax", {x});
        default: return out_.node(operator_for(onnx_functions, op.kind), {x});
        }
    }

    value_name write(const norm_op& op, const operand_list& operands, std::size_t) {
        const value_name x = op.centres ? out_.node("Sub", {operands[0], mean(operands[0])}) : operands[0];
        const value_name variance = mean(out_.node("Mul", {x, x}));
        const value_name deviation = out_.node("Sqrt", {plus(variance, op.epsilon)});
        return out_.node("Div", {x, deviation});
    }

    value_name write(const pairwise_op& op, const operand_list& operands, std::size_t) {
        switch (op.kind) {
        case pairing::add: return out_.node("Add", operands);
        case pairing::subtract: return out_.node("Sub", operands);
        case pairing::multiply: return out_.node("Mul", operands);
        case pairing::divide: return out_.node("Div", operands);
        case pairing::maximum: return out_.node("Max", operands);
        case pairing::minimum: return out_.node("Min", operands);
        case pairing::greater: return out_.cast(out_.node("Greater", operands));
        case pairing::greater_or_equal: break;
        }
        return out_.cast(out_.node("GreaterOrEqual", operands));
    }

    value_name write(const pick_op& op, const operand_list& operands, std::size_t) {
        return out_.node("Gather", {operands[0], out_.integers(op.from)}, {{"axis", row_axis}});
    }

    value_name write(const join_op&, const operand_list& operands, std::size_t) {
        return out_.node("Concat", operands, {{"axis", row_axis}});
    }

    /// The values are repeated for as many rows as the input has.
    value_name write(const constant_op& op, const operand_list&, std::size_t width) {
        const value_name rows = out_.node("Shape", {input_name}, {{"end", row_axis}});
        const value_name shape = out_.node("Concat", {rows, out_.integers(std::array{width})}, {{"axis", 0}});
        return out_.node("Expand", {out_.vector(op.values), shape});
    }

    value_name activate(const value_name& x, const activation_op& op) {
        switch (op.function) {
        case activation::purelin: return x;
        case activation::bipolar: return bipolar(x);
        case activation::silu: return silu(x);
        case activation::gelu: return gated(x, erf(times(x, 1 / std::numbers::sqrt2)));
        case activation::leaky_relu: return leaky_relu(x, op.alpha.value_or(0.01));
        case activation::elu: return elu(x, op.alpha.value_or(1));
        case activation::softplus: return softplus(x);
        case activation::softmax: return out_.node("Softmax", {x});
        default: return out_.node(operator_for(onnx_activations, op.function), {x});
        }
    }

    value_name bipolar(const value_name& x) { return out_.node("Tanh", {times(x, 0.5)}); }

    /// ONNX Runtime fuses x Sigmoid(x) into an operator that it has only in float, and then fails to load the model.
    value_name silu(const value_name& x) {
        if (out_.is_double()) return gated(x, bipolar(x));
        return out_.node("Mul", {x, out_.node("Sigmoid", {x})});
    }

    value_name leaky_relu(const value_name& x, double alpha) {
        if (!out_.is_double()) return out_.node("LeakyRelu", {x}, {{"alpha", static_cast<float>(alpha)}});
        return relu_plus(x, times(clip(x, -HUGE_VAL, 0), alpha));
    }

    value_name elu(const value_name& x, double alpha) {
        if (!out_.is_double()) return out_.node("Elu", {x}, {{"alpha", static_cast<float>(alpha)}});
        const value_name power = out_.node("Exp", {clip(x, -HUGE_VAL, 0)});
        return relu_plus(x, times(plus(power, -1), alpha));
    }

    /// relu(x) + log(1 + exp(-|x|)), which cannot overflow
    value_name softplus(const value_name& x) {
        if (!out_.is_double()) return out_.node("Softplus", {x});
        const value_name power = out_.node("Exp", {times(out_.node("Abs", {x}), -1)});
        return relu_plus(x, out_.node("Log", {plus(power, 1)}));
    }

    /// No formula of other operators gives erf, so even in double it is computed in float.
    value_name erf(const value_name& x) {
        if (!out_.is_double()) return out_.node("Erf", {x});
        return out_.cast(out_.node("Erf", {out_.cast(x, precision::f32)}));
    }

    /// The gate is tanh(sqrt(2 / pi) (x + 0.044715 x^3)), as in Hendrycks and Gimpel, "Gaussian Error Linear Units".
    value_name gelu_tanh(const value_name& x) {
        const value_name square = out_.node("Mul", {x, x});
        const value_name cubic = out_.node("Mul", {x, plus(times(square, 0.044715), 1)});
        return gated(x, out_.node("Tanh", {times(cubic, std::numbers::sqrt2 * std::numbers::inv_sqrtpi)}));
    }

    value_name clip(const value_name& x, double low, double high) {
        const auto bound = [&](double value) { return std::isinf(value) ? value_name{} : out_.scalar(value); };
        return out_.node("Clip", {x, bound(low), bound(high)});
    }

    /// x (1 + gate) / 2
    value_name gated(const value_name& x, const value_name& gate) {
        return times(out_.node("Mul", {x, plus(gate, 1)}), 0.5);
    }

    value_name relu_plus(const value_name& x, const value_name& rest) {
        return out_.node("Add", {out_.node("Relu", {x}), rest});
    }

    value_name mean(const value_name& x) { return out_.node("ReduceMean", {x}, {{"axes", std::vector{row_axis}}}); }
    value_name times(const value_name& x, double factor) { return out_.node("Mul", {x, out_.scalar(factor)}); }
    value_name plus(const value_name& x, double amount) { return out_.node("Add", {x, out_.scalar(amount)}); }

    proto_builder out_;
};

}  // namespace
}  // namespace exporting

std::string format_onnx_model(const model& source, precision number_type) {
    onnx::ModelProto file;
    file.set_ir_version(exporting::ir_version);
    file.set_producer_name("netbake");
    file.add_opset_import()->set_version(exporting::opset);
    file.mutable_graph()->set_name("netbake");

    const graph network = checked_and_simplified(source.network, number_type);
    exporting::graph_writer(*file.mutable_graph(), number_type).write(network);

    onnx::StringStringEntryProto& columns = *file.add_metadata_props();
    columns.set_key(std::string(columns_metadata_key));
    columns.set_value(format_json_columns(source));
    return file.SerializeAsString();
}

}  // namespace netbake::generator
