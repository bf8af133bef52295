#include "onnx_file/writer.hpp"

#include <algorithm>
#include <numbers>

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include "model_file/json_writer.hpp"
#include "passes/checked.hpp"
#include "support/error.hpp"

namespace netbake::generator {
namespace {

using name = std::string;

/// ONNX Runtime has no kernels in double for several activations, so there they are spelled out.
class graph_writer {
public:
    graph_writer(onnx::GraphProto& out, const graph& network, precision number_type)
        : out_(out), is_double_(number_type == precision::f64) {
        out.set_name("netbake");
        declare(*out.add_input(), "x", network.input_count());
        for (const node& each : network.nodes) {
            current_ = &each;
            values_.push_back(std::visit([&](const auto& op) { return add(op); }, each.op));
        }
        emit("Identity", {values_.back()});
        last().set_output(0, name("y"));
        declare(*out.add_output(), "y", network.output_count());
    }

private:
    int element_type() const { return is_double_ ? onnx::TensorProto::DOUBLE : onnx::TensorProto::FLOAT; }
    const name& operand(std::size_t k = 0) const { return values_[current_->operands[k]]; }
    onnx::NodeProto& last() { return *out_.mutable_node(out_.node_size() - 1); }

    void declare(onnx::ValueInfoProto& value, const name& called, std::size_t width) const {
        value.set_name(called);
        auto& tensor = *value.mutable_type()->mutable_tensor_type();
        tensor.set_elem_type(element_type());
        tensor.mutable_shape()->add_dim()->set_dim_param("rows");
        tensor.mutable_shape()->add_dim()->set_dim_value(static_cast<std::int64_t>(width));
    }

    onnx::TensorProto& add_tensor(int type, std::initializer_list<std::size_t> shape) {
        onnx::TensorProto& tensor = *out_.add_initializer();
        tensor.set_name(fmt::format("constant{}", out_.initializer_size()));
        tensor.set_data_type(type);
        for (const std::size_t extent : shape) tensor.add_dims(static_cast<std::int64_t>(extent));
        return tensor;
    }

    name numbers(std::span<const double> values, std::initializer_list<std::size_t> shape) {
        onnx::TensorProto& tensor = add_tensor(element_type(), shape);
        for (const double value : values)
            is_double_ ? tensor.add_double_data(value)
                       : tensor.add_float_data(static_cast<float>(rounded_to_float(value)));
        return tensor.name();
    }
    name row(std::span<const double> values) { return numbers(values, {values.size()}); }
    name number(double value) { return numbers({&value, 1}, {}); }

    name integers(std::span<const std::size_t> values) {
        onnx::TensorProto& tensor = add_tensor(onnx::TensorProto::INT64, {values.size()});
        for (const std::size_t value : values) tensor.add_int64_data(static_cast<std::int64_t>(value));
        return tensor.name();
    }

    name emit(const char* type, const std::vector<name>& operands) {
        onnx::NodeProto& added = *out_.add_node();
        added.set_op_type(type);
        added.set_name(fmt::format("{}{}", type, out_.node_size()));
        for (const name& each : operands) added.add_input(each);
        added.add_output(added.name());
        return added.name();
    }

    template <class Value>
    name emit(const char* type, const std::vector<name>& operands, const char* option, Value value) {
        name result = emit(type, operands);
        onnx::AttributeProto& attribute = *last().add_attribute();
        attribute.set_name(option);
        attribute.set_type(std::is_integral_v<Value> ? onnx::AttributeProto::INT : onnx::AttributeProto::FLOAT);
        std::is_integral_v<Value> ? attribute.set_i(static_cast<int>(value))
                                  : attribute.set_f(static_cast<float>(value));
        return result;
    }

    name times(const name& x, double factor) { return emit("Mul", {x, number(factor)}); }
    name plus(const name& x, double amount) { return emit("Add", {x, number(amount)}); }

    name erf(const name& x) {
        if (!is_double_) return emit("Erf", {x});
        const name in_float = emit("Erf", {emit("Cast", {x}, "to", int{onnx::TensorProto::FLOAT})});
        return emit("Cast", {in_float}, "to", element_type());
    }

    /// x (1 + t) / 2
    name gated(const name& x, const name& t) { return times(emit("Mul", {x, plus(t, 1)}), 0.5); }

    name mean(const name& x) {
        name result = emit("ReduceMean", {x});
        onnx::AttributeProto& axes = *last().add_attribute();
        axes.set_name("axes"), axes.set_type(onnx::AttributeProto::INTS), axes.add_ints(1);
        return result;
    }

    name activate(const name& s, activation kind, std::optional<double> alpha) {
        const auto above_relu = [&](const name& rest) { return emit("Add", {emit("Relu", {s}), rest}); };
        const auto negative_part = [&] { return emit("Clip", {s, "", number(0)}); };
        switch (kind) {
        case activation::purelin: break;
        case activation::tansig: return emit("Tanh", {s});
        case activation::logsig: return emit("Sigmoid", {s});
        case activation::bipolar: return emit("Tanh", {times(s, 0.5)});
        case activation::relu: return emit("Relu", {s});
        case activation::silu:
            return is_double_ ? gated(s, emit("Tanh", {times(s, 0.5)})) : emit("Mul", {s, emit("Sigmoid", {s})});
        case activation::gelu: return gated(s, erf(times(s, 1 / std::numbers::sqrt2)));
        case activation::softmax: return emit("Softmax", {s});
        case activation::sine: return emit("Sin", {s});
        case activation::leaky_relu:
            if (!is_double_) return emit("LeakyRelu", {s}, "alpha", alpha.value_or(0.01));
            return above_relu(times(negative_part(), alpha.value_or(0.01)));
        case activation::elu:
            if (!is_double_) return emit("Elu", {s}, "alpha", alpha.value_or(1));
            return above_relu(times(plus(emit("Exp", {negative_part()}), -1), alpha.value_or(1)));
        case activation::softplus:
            if (!is_double_) return emit("Softplus", {s});
            return above_relu(emit("Log", {plus(emit("Exp", {times(emit("Abs", {s}), -1)}), 1)}));
        default: throw error("this activation has no ONNX form");
        }
        return s;
    }

    static name add(const input_op&) { return "x"; }

    name add(const dense_op& op) {
        std::vector operands{operand(), numbers(op.weights, {current_->width, op.weights.size() / current_->width})};
        if (!op.bias.empty()) operands.push_back(row(op.bias));
        return activate(emit("Gemm", operands, "transB", 1), op.function, op.alpha);
    }

    name add(const affine_op& op) {
        name centred = emit("Sub", {operand(), row(op.offset)});
        if (op.only_subtracts()) return centred;
        const name scaled = emit("Mul", {centred, row(op.gain)});
        return emit("Add", {scaled, row(op.shift)});
    }

    name add(const activation_op& op) { return activate(operand(), op.function, op.alpha); }

    name add(const function_op& op) {
        const name x = operand();
        const auto bound = [&](double value) { return std::isinf(value) ? name{} : number(value); };
        switch (op.kind) {
        case function::clip: return emit("Clip", {x, bound(op.low), bound(op.high)});
        case function::exp: return emit("Exp", {x});
        case function::log: return emit("Log", {x});
        case function::sqrt: return emit("Sqrt", {x});
        case function::reciprocal: return emit("Reciprocal", {x});
        case function::erf: return erf(x);
        case function::abs: return emit("Abs", {x});
        case function::log_softmax: return emit("LogSoftmax", {x});
        case function::gelu_tanh: break;
        }
        const name cubic = emit("Mul", {x, plus(times(emit("Mul", {x, x}), 0.044715), 1)});
        return gated(x, emit("Tanh", {times(cubic, std::numbers::sqrt2 * std::numbers::inv_sqrtpi)}));
    }

    name add(const norm_op& op) {
        const name x = op.centres ? emit("Sub", {operand(), mean(operand())}) : operand();
        return emit("Div", {x, emit("Sqrt", {plus(mean(emit("Mul", {x, x})), op.epsilon)})});
    }

    name add(const pairwise_op& op) { return emit(op.kind == pairing::add ? "Add" : "Mul", {operand(), operand(1)}); }
    name add(const pick_op& op) { return emit("Gather", {operand(), integers(op.from)}, "axis", 1); }
    name add(const join_op&) { return emit("Concat", {operand(), operand(1)}, "axis", 1); }

    name add(const constant_op& op) {
        const name rows = emit("Shape", {"x"}, "end", 1);
        const name shape = emit("Concat", {rows, integers(std::array{op.values.size()})}, "axis", 0);
        return emit("Expand", {row(op.values), shape});
    }

    onnx::GraphProto& out_;
    bool is_double_;
    const node* current_ = nullptr;
    std::vector<name> values_;
};

}  // namespace

std::string format_onnx_model(const model& source, precision number_type) {
    onnx::ModelProto file;
    file.set_ir_version(8);
    file.set_producer_name("netbake");
    file.add_opset_import()->set_version(17);
    const graph_writer writer(*file.mutable_graph(), checked_and_simplified(source.network, number_type), number_type);
    onnx::StringStringEntryProto& columns = *file.add_metadata_props();
    columns.set_key(std::string(columns_metadata_key));
    columns.set_value(format_json_columns(source));
    return file.SerializeAsString();
}

}  // namespace netbake::generator
