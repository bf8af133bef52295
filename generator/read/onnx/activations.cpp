// Operators of one value.

#include <algorithm>
#include <cmath>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

template <activation Function>
tensor activate(call& c) {
    return c.make.apply(c.input(), activation_op{Function});
}

template <function Kind>
tensor compute(call& c) {
    return c.make.apply(c.input(), function_op{Kind});
}

tensor on_constant(call& c, double (*change)(double)) {
    if (c.input().node) throw error("it is supported only on constants");
    std::vector<double> numbers = c.input().numbers();
    std::ranges::transform(numbers, numbers.begin(), change);
    return c.make.constant(c.input().shape, c.input().type, {std::move(numbers)});
}

tensor absolute(call& c) {
    const tensor& x = c.input();
    if (x.node) return compute<function::abs>(c);
    contents values = *x.held;
    for (double& number : values.numbers) number = std::abs(number);
    return c.make.constant(x.shape, x.type, std::move(values));
}

/// The usual alpha stays unset, so that the layer can be trained.
tensor leaky(builder& make, const tensor& x, const tensor& slopes) {
    const auto alpha = expanded(make, slopes, x.shape).uniform();
    if (alpha && fits_in_float(*alpha)) {
        const bool is_usual = rounded_to_float(*alpha) == rounded_to_float(0.01);
        return make.apply(x, activation_op{activation::leaky_relu, is_usual ? std::nullopt : alpha});
    }
    const tensor positive = clipped(make, x, 0, HUGE_VAL);
    return add(make, positive, multiply(make, clipped(make, x, -HUGE_VAL, 0), slopes));
}

tensor exponential_linear(builder& make, const tensor& x, double alpha) {
    if (!fits_in_float(alpha)) throw unsupported("alpha", std::to_string(alpha));
    return make.apply(x, activation_op{activation::elu, alpha == 1 ? std::nullopt : std::optional(alpha)});
}

tensor selu(call& c) {
    const tensor unscaled = exponential_linear(c.make, c.input(), c.real("alpha", 1.67326319217681884765625));
    return scaled(c.make, unscaled, c.real("gamma", 1.05070102214813232421875));
}

tensor celu(call& c) {
    const double alpha = c.real("alpha", 1);
    if (alpha <= 0) throw unsupported("alpha", std::to_string(alpha));
    return scaled(c.make, exponential_linear(c.make, scaled(c.make, c.input(), 1 / alpha), 1), alpha);
}

tensor hard_sigmoid(call& c, double alpha, double beta) {
    return clipped(c.make, scaled(c.make, c.input(), alpha, beta), 0, 1);
}

tensor gelu(call& c) {
    const std::string_view form = c.text("approximate", "none");
    if (form != "none" && form != "tanh") throw unsupported("approximate", form);
    return form == "none" ? activate<activation::gelu>(c) : compute<function::gelu_tanh>(c);
}

/// x logsig(alpha x)
tensor swish(call& c) {
    const double alpha = c.real("alpha", 1);
    if (alpha == 0) return scaled(c.make, c.input(), 0.5);
    return scaled(c.make, c.make.apply(scaled(c.make, c.input(), alpha), activation_op{activation::silu}), 1 / alpha);
}

tensor mish(call& c) {
    return multiply(c.make, c.input(),
                    c.make.apply(activate<activation::softplus>(c), activation_op{activation::tansig}));
}

tensor clip(call& c) {
    const auto bound = [&](std::string_view name, std::size_t k, double usual) {
        if (c.node.opset < 11) return c.real(name, usual);
        return c.has_input(k) ? only_number(c.constant_input(k)) : usual;
    };
    return clipped(c.make, c.input(), bound("min", 1, -HUGE_VAL), bound("max", 2, HUGE_VAL));
}

}  // namespace

operator_table activation_operators() {
    return {
        {"Relu", activate<activation::relu>},
        {"Tanh", activate<activation::tansig>},
        {"Sigmoid", [](call& c) { return c.make.keeping_order(c.input(), activate<activation::logsig>(c)); }},
        {"Softplus", activate<activation::softplus>},
        {"LeakyRelu", [](call& c) { return leaky(c.make, c.input(), c.make.scalar(c.real("alpha", 0.01))); }},
        {"PRelu", [](call& c) { return leaky(c.make, c.input(), c.input(1)); }},
        {"Elu", [](call& c) { return exponential_linear(c.make, c.input(), c.real("alpha", 1)); }},
        {"Selu", selu},
        {"Celu", celu},
        {"Gelu", gelu},
        {"Swish", swish},
        {"Mish", mish},
        {"HardSigmoid", [](call& c) { return hard_sigmoid(c, c.real("alpha", 0.2), c.real("beta", 0.5)); }},
        {"HardSwish", [](call& c) { return multiply(c.make, c.input(), hard_sigmoid(c, 1.0 / 6, 0.5)); }},
        {"Softsign", [](call& c) { return divide(c.make, c.input(), scaled(c.make, absolute(c), 1, 1)); }},
        {"Clip", clip},
        {"Abs", absolute},
        {"Neg", [](call& c) { return scaled(c.make, c.input(), -1); }},
        {"Sqrt", [](call& c) { return square_root(c.make, c.input()); }},
        {"Reciprocal", compute<function::reciprocal>},
        {"Exp", compute<function::exp>},
        {"Log", compute<function::log>},
        {"Erf", compute<function::erf>},
        {"Floor", [](call& c) { return on_constant(c, [](double x) { return std::floor(x); }); }},
        {"Ceil", [](call& c) { return on_constant(c, [](double x) { return std::ceil(x); }); }},
        {"Round", [](call& c) { return on_constant(c, [](double x) { return std::nearbyint(x); }); }},
        {"Sign", [](call& c) { return on_constant(c, [](double x) { return x > 0   ? 1
                                                                           : x < 0 ? -1
                                                                                   : x; }); }},
        {"Sin", [](call& c) { return on_constant(c, [](double x) { return std::sin(x); }); }},
        {"Cos", [](call& c) { return on_constant(c, [](double x) { return std::cos(x); }); }},
        {"Not", [](call& c) { return on_constant(c, [](double x) { return x == 0 ? 1.0 : 0.0; }); }},
    };
}

}  // namespace netbake::generator::importing
