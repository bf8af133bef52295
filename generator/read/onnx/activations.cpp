/// Operators that are a function of one value.

#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "model/onnx_names.hpp"
#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

/// The slope of leaky_relu where the graph gives none, which is also LeakyRelu's default.
constexpr double usual_leak = 0.01;

// The defaults of Selu's attributes
constexpr double selu_alpha = 1.67326319217681884765625;
constexpr double selu_gamma = 1.05070102214813232421875;

/// The operator that is just this operation.
operator_function applying(const operation& op) {
    return [op](node_call& call) { return call.builder.apply(call.input(), op); };
}

/// An operator that the graph has no step for, but that exporters use to compute shapes.
operator_function on_constants(double (*change)(double)) {
    return [change](node_call& call) { return call.builder.map_constant(call.input(), call.input().type, change); };
}

double sign_of(double number) {
    if (number == 0 || std::isnan(number)) return number;
    return std::copysign(1.0, number);
}

/// A constant may be part of a shape, so its multiples of the batch size are kept.
tensor absolute(node_call& call) {
    const tensor& x = call.input();
    if (!x.is_constant()) return call.builder.apply(x, function_op{function::abs});
    constant_data values = *x.data;
    for (double& number : values.numbers) number = std::abs(number);
    return call.builder.constant(x.shape, x.type, std::move(values));
}

/// max(x, 0) + slopes min(x, 0), in which one term is always 0.
tensor leaky(graph_builder& builder, const tensor& x, const tensor& slopes) {
    const std::optional<double> alpha = broadcast_to(builder, slopes, x.shape).uniform();
    if (alpha && fits_in_float(*alpha)) {
        // The usual slope stays unset, so that the layer can be trained.
        const bool is_usual = rounded_to_float(*alpha) == rounded_to_float(usual_leak);
        return builder.apply(x, activation_op{activation::leaky_relu, is_usual ? std::nullopt : alpha});
    }
    const tensor positive_part = clipped(builder, x, 0, HUGE_VAL);
    const tensor negative_part = clipped(builder, x, -HUGE_VAL, 0);
    return add(builder, positive_part, multiply(builder, negative_part, slopes));
}

tensor leaky_relu(node_call& call) {
    return leaky(call.builder, call.input(), call.builder.scalar(call.real("alpha", usual_leak)));
}

tensor elu(graph_builder& builder, const tensor& x, double alpha) {
    if (!fits_in_float(alpha)) throw unsupported("alpha", std::to_string(alpha));
    return builder.apply(x, activation_op{activation::elu, alpha == 1 ? std::nullopt : std::optional(alpha)});
}

/// gamma elu(x)
tensor selu(node_call& call) {
    const tensor unscaled = elu(call.builder, call.input(), call.real("alpha", selu_alpha));
    return scaled(call.builder, unscaled, call.real("gamma", selu_gamma));
}

/// alpha elu(x / alpha)
tensor celu(node_call& call) {
    const double alpha = call.real("alpha", 1);
    if (alpha <= 0) throw unsupported("alpha", std::to_string(alpha));
    const tensor argument = scaled(call.builder, call.input(), 1 / alpha);
    return scaled(call.builder, elu(call.builder, argument, 1), alpha);
}

/// alpha x + beta, within 0 and 1
tensor hard_sigmoid(node_call& call, double alpha, double beta) {
    return clipped(call.builder, scaled(call.builder, call.input(), alpha, beta), 0, 1);
}

tensor hard_swish(node_call& call) { return multiply(call.builder, call.input(), hard_sigmoid(call, 1.0 / 6, 0.5)); }

tensor gelu(node_call& call) {
    const std::string_view form = call.text("approximate", "none");
    if (form == "none") return call.builder.apply(call.input(), activation_op{activation::gelu});
    if (form == "tanh") return call.builder.apply(call.input(), function_op{function::gelu_tanh});
    throw unsupported("approximate", form);
}

/// x logsig(alpha x), which is silu(alpha x) / alpha
tensor swish(node_call& call) {
    graph_builder& builder = call.builder;
    const double alpha = call.real("alpha", 1);
    if (alpha == 0) return scaled(builder, call.input(), 0.5);
    const tensor argument = scaled(builder, call.input(), alpha);
    return scaled(builder, builder.apply(argument, activation_op{activation::silu}), 1 / alpha);
}

/// x tanh(softplus(x))
tensor mish(node_call& call) {
    graph_builder& builder = call.builder;
    const tensor softplus = builder.apply(call.input(), activation_op{activation::softplus});
    return multiply(builder, call.input(), builder.apply(softplus, activation_op{activation::tansig}));
}

/// x / (1 + |x|)
tensor softsign(node_call& call) {
    return divide(call.builder, call.input(), scaled(call.builder, absolute(call), 1, 1));
}

/// 1 - 2 sin(x / 2)^2. Halving is exact, where the sum in sin(x + pi / 2) would lose the last digits of a large x.
tensor cosine(node_call& call) {
    graph_builder& builder = call.builder;
    const tensor& x = call.input();
    if (x.is_constant()) return builder.map_constant(x, x.type, [](double angle) { return std::cos(angle); });
    const tensor sine = builder.apply(scaled(builder, x, 0.5), activation_op{activation::sine});
    return scaled(builder, multiply(builder, sine, sine), -2, 1);
}

/// The bounds were attributes until opset 11.
tensor clip(node_call& call) {
    const bool has_attributes = call.node.opset < 11;
    const double low = has_attributes ? call.real("min", -HUGE_VAL) : call.scalar_input(1, -HUGE_VAL);
    const double high = has_attributes ? call.real("max", HUGE_VAL) : call.scalar_input(2, HUGE_VAL);
    return clipped(call.builder, call.input(), low, high);
}

}  // namespace

operator_table activation_operators() {
    operator_table table{
        {"LeakyRelu", leaky_relu},
        {"PRelu", [](node_call& call) { return leaky(call.builder, call.input(), call.input(1)); }},
        {"Elu", [](node_call& call) { return elu(call.builder, call.input(), call.real("alpha", 1)); }},
        {"Selu", selu},
        {"Celu", celu},
        {"Gelu", gelu},
        {"Swish", swish},
        {"Mish", mish},
        {"HardSigmoid",
         [](node_call& call) { return hard_sigmoid(call, call.real("alpha", 0.2), call.real("beta", 0.5)); }},
        {"HardSwish", hard_swish},
        {"Softsign", softsign},
        {"Clip", clip},
        {"Abs", absolute},
        {"Neg", [](node_call& call) { return scaled(call.builder, call.input(), -1); }},
        {"Sqrt", [](node_call& call) { return square_root(call.builder, call.input()); }},
        {"Cos", cosine},
        {"Floor", on_constants([](double x) { return std::floor(x); })},
        {"Ceil", on_constants([](double x) { return std::ceil(x); })},
        {"Round", on_constants([](double x) { return std::nearbyint(x); })},
        {"Sign", on_constants(sign_of)},
    };
    // An entry above takes precedence, where constants need more care than the operation gives them.
    for (const auto& [name, kind] : onnx_activations) table.emplace(name, applying(activation_op{kind}));
    for (const auto& [name, kind] : onnx_functions) table.emplace(name, applying(function_op{kind}));
    return table;
}

}  // namespace netbake::generator::importing
