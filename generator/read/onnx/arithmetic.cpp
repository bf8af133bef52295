/// Arithmetic on two or more tensors, with broadcasting. Two constants are folded. A row and a constant make a scaling
/// where they can, since that later joins the layer beside it. Anything else is a pairwise step.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

/// Past this, any base that is not close to 1 overflows a double or vanishes.
constexpr double largest_exponent = 1024;

constant_number sum_of(constant_number a, constant_number b) {
    // A multiple of the batch size stays one only if another multiple is added to it, or nothing.
    const constant_number& other = a.is_batch_multiple ? b : a;
    if (a.is_batch_multiple != b.is_batch_multiple && other.number != 0) throw depends_on_batch_size();
    return {a.number + b.number, a.is_batch_multiple || b.is_batch_multiple};
}

constant_number difference_of(constant_number a, constant_number b) {
    return sum_of(a, {-b.number, b.is_batch_multiple});
}

constant_number product_of(constant_number a, constant_number b) {
    if (a.is_batch_multiple && b.is_batch_multiple) throw depends_on_batch_size();
    return {a.number * b.number, a.is_batch_multiple || b.is_batch_multiple};
}

constant_number quotient_of(constant_number a, constant_number b) {
    if (!a.is_batch_multiple) return {a.number / b.fixed()};
    if (std::fmod(a.number, b.number) != 0) throw depends_on_batch_size();
    return {a.number / b.number, !b.is_batch_multiple};
}

/// A scaling of x in which one list, the offset, the gain or the shift, is the constant.
tensor with_constant(graph_builder& builder, const tensor& x, std::vector<double> affine_op::* list,
                     const tensor& constant) {
    const tensor_shape shape = broadcast_shape(x.shape, constant.shape);
    const node_id operand = builder.node_of(broadcast_to(builder, x, shape));
    affine_op op = affine_op::uniform(shape.count(), 1, 0);
    op.*list = broadcast_to(builder, constant, shape).numbers();

    // A scaling that adds 0 will be dropped. After a layer it is a bias, which must stay so that training can move it.
    auto* const layer = std::get_if<dense_op>(&builder.network.nodes[operand].op);
    if (layer != nullptr && list == &affine_op::shift && constant.uniform() == 0) layer->bias.resize(shape.count());
    return builder.step(std::move(op), {operand}, x.with_shape(shape));
}

/// Whether a product with the reciprocal is as good as a division, which it is not where the reciprocal overflows a
/// float or loses digits in it. That of 0 is left to be refused as a weight.
bool has_safe_reciprocal(double divisor) {
    constexpr double least = std::numeric_limits<float>::min();
    const double size = std::abs(divisor);
    return size == 0 || std::isinf(size) || (size >= least && size <= 1 / least);
}

/// The maximum or the minimum of a row and a constant.
tensor bounded(graph_builder& builder, const tensor& row, const tensor& bounds, pairing kind) {
    const bool is_lower = kind == pairing::maximum;
    const tensor x = broadcast_to(builder, row, broadcast_shape(row.shape, bounds.shape));
    if (const std::optional<double> bound = bounds.uniform())
        return is_lower ? clipped(builder, x, *bound, HUGE_VAL) : clipped(builder, x, -HUGE_VAL, *bound);

    // The graph holds only finite numbers, so a value that has no bound is paired with itself.
    const double no_bound = is_lower ? -HUGE_VAL : HUGE_VAL;
    const tensor is_free =
        builder.map_constant(bounds, element_type::boolean, [&](double bound) { return bound == no_bound ? 1 : 0; });
    const tensor finite_bounds =
        builder.map_constant(bounds, bounds.type, [&](double bound) { return bound == no_bound ? 0 : bound; });
    return paired(builder, x, selected(builder, is_free, x, finite_bounds), kind);
}

tensor extreme(graph_builder& builder, const tensor& a, const tensor& b, pairing kind) {
    if (a.is_constant() && b.is_constant()) {
        return fold_numbers(builder, a, b, a.type, [&](double u, double v) {
            if (std::isnan(v)) return v;
            return kind == pairing::maximum ? std::max(u, v) : std::min(u, v);
        });
    }
    if (a.is_constant()) return bounded(builder, b, a, kind);
    if (b.is_constant()) return bounded(builder, a, b, kind);
    return paired(builder, a, b, kind);
}

/// By repeated squaring. The exponent is at least 1.
tensor whole_power(graph_builder& builder, const tensor& x, unsigned exponent) {
    if (exponent == 1) return x;
    const tensor root = whole_power(builder, x, exponent / 2);
    const tensor square = multiply(builder, root, root);
    return exponent % 2 == 0 ? square : multiply(builder, square, x);
}

tensor power(node_call& call) {
    graph_builder& builder = call.builder;
    const tensor& base = call.input(0);
    const tensor& exponent = call.input(1);
    if (base.is_constant() && exponent.is_constant())
        return fold_numbers(builder, base, exponent, base.type, [](double u, double v) { return std::pow(u, v); });
    if (!is_real(base.type)) throw error("a power of integers is supported only on constants");

    const auto from_logarithm = [&](const tensor& logarithm) {
        return builder.apply(multiply(builder, logarithm, exponent.with_type(base.type)), function_op{function::exp});
    };
    if (base.is_constant())
        return from_logarithm(builder.map_constant(base, element_type::float64, [](double v) { return std::log(v); }));

    const tensor x = broadcast_to(builder, base, broadcast_shape(base.shape, exponent.shape));
    const std::optional<double> n = exponent.uniform();
    if (!n || !(std::abs(*n) <= largest_exponent))
        throw error(fmt::format("its exponent must be one constant, from -{0} to {0}", largest_exponent));
    if (*n == 0) return broadcast_to(builder, builder.constant({}, x.type, {{1}}), x.shape);

    const double size = std::abs(*n);
    const bool is_root = size == 0.5;
    if (!is_root && size != std::trunc(size)) return from_logarithm(builder.apply(x, function_op{function::log}));
    const tensor raised = is_root ? square_root(builder, x) : whole_power(builder, x, static_cast<unsigned>(size));
    return *n < 0 ? builder.apply(raised, function_op{function::reciprocal}) : raised;
}

/// The remainder has the sign of the divisor, or with `fmod` that of the dividend.
tensor modulo(node_call& call) {
    const bool follows_dividend = call.flag("fmod");
    const auto remainder = [&](double dividend, double divisor) {
        const double rest = std::fmod(dividend, divisor);
        return follows_dividend || rest * divisor >= 0 ? rest : rest + divisor;
    };
    return fold_numbers(call.builder, call.input(0), call.input(1), call.input(0).type, remainder);
}

template <binary_function Combine>
tensor of_two(node_call& call) {
    return Combine(call.builder, call.input(0), call.input(1));
}

template <binary_function Combine>
tensor of_all(node_call& call) {
    const std::vector<tensor> operands = call.inputs();
    tensor result = operands.front();
    for (const tensor& next : std::span(operands).subspan(1)) result = Combine(call.builder, result, next);
    return result;
}

tensor mean_of_all(node_call& call) {
    const tensor count = call.builder.scalar(static_cast<double>(call.node.inputs.size()));
    return divide(call.builder, of_all<add>(call), count);
}

}  // namespace

double constant_number::fixed() const {
    if (is_batch_multiple) throw depends_on_batch_size();
    return number;
}

tensor fold(graph_builder& builder, const tensor& a, const tensor& b, element_type type,
            const std::function<constant_number(constant_number, constant_number)>& rule) {
    if (!a.is_constant() || !b.is_constant()) throw needs_constants();
    const tensor_shape shape = broadcast_shape(a.shape, b.shape);
    const auto left = broadcast_to(builder, a, shape).data;
    const auto right = broadcast_to(builder, b, shape).data;
    constant_data result;
    for (std::size_t k = 0; k < left->size(); ++k) {
        const constant_number value =
            rule({left->numbers[k], left->is_batch_multiple(k)}, {right->numbers[k], right->is_batch_multiple(k)});
        result.numbers.push_back(value.number);
        result.batch_multiples.push_back(value.is_batch_multiple);
    }
    return builder.constant(shape, type, std::move(result));
}

tensor fold_numbers(graph_builder& builder, const tensor& a, const tensor& b, element_type type,
                    const std::function<double(double, double)>& rule) {
    return fold(builder, a, b, type,
                [&](constant_number u, constant_number v) { return constant_number{rule(u.fixed(), v.fixed())}; });
}

tensor paired(graph_builder& builder, const tensor& a, const tensor& b, pairing kind) {
    const tensor_shape shape = broadcast_shape(a.shape, b.shape);
    const node_id left = builder.node_of(broadcast_to(builder, a, shape));
    const node_id right = builder.node_of(broadcast_to(builder, b, shape));
    return builder.step(pairwise_op{kind}, {left, right}, a.with_shape(shape));
}

tensor add(graph_builder& builder, const tensor& a, const tensor& b) {
    if (a.is_constant() && b.is_constant()) return fold(builder, a, b, a.type, sum_of);
    if (a.is_constant()) return with_constant(builder, b, &affine_op::shift, a);
    if (b.is_constant()) return with_constant(builder, a, &affine_op::shift, b);
    return paired(builder, a, b, pairing::add);
}

tensor subtract(graph_builder& builder, const tensor& a, const tensor& b) {
    if (a.is_constant() && b.is_constant()) return fold(builder, a, b, a.type, difference_of);
    if (a.is_constant()) return add(builder, a, scaled(builder, b, -1));
    if (b.is_constant()) return with_constant(builder, a, &affine_op::offset, b);
    return paired(builder, a, b, pairing::subtract);
}

tensor multiply(graph_builder& builder, const tensor& a, const tensor& b) {
    if (a.is_constant() && b.is_constant()) return fold(builder, a, b, a.type, product_of);
    if (a.is_constant()) return with_constant(builder, b, &affine_op::gain, a);
    if (b.is_constant()) return with_constant(builder, a, &affine_op::gain, b);
    return paired(builder, a, b, pairing::multiply);
}

tensor divide(graph_builder& builder, const tensor& a, const tensor& b) {
    if (a.is_constant() && b.is_constant()) return fold(builder, a, b, a.type, quotient_of);
    if (!is_real(a.type)) throw error("a division of integers is supported only on constants");
    if (a.uniform() == 1 && broadcast_shape(a.shape, b.shape) == b.shape)
        return builder.apply(b, function_op{function::reciprocal});
    if (b.is_constant() && std::ranges::all_of(b.numbers(), has_safe_reciprocal))
        return multiply(builder, a, builder.map_constant(b, element_type::float64, [](double v) { return 1 / v; }));
    return paired(builder, a, b, pairing::divide);
}

tensor maximum(graph_builder& builder, const tensor& a, const tensor& b) {
    return extreme(builder, a, b, pairing::maximum);
}

tensor minimum(graph_builder& builder, const tensor& a, const tensor& b) {
    return extreme(builder, a, b, pairing::minimum);
}

tensor scaled(graph_builder& builder, const tensor& x, double gain, double shift) {
    const tensor product = gain == 1 ? x : multiply(builder, x, builder.scalar(gain));
    return shift == 0 ? product : add(builder, product, builder.scalar(shift));
}

tensor clipped(graph_builder& builder, const tensor& x, double low, double high) {
    if (std::isnan(low) || std::isnan(high)) throw error("it has a bound that is not a number");
    // Exporters write the largest number of the type where there is no upper bound.
    const double largest =
        x.type == element_type::float64 ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
    if (low == 0 && high >= largest) return builder.apply(x, activation_op{activation::relu});
    // Where the bounds cross, ONNX gives the upper one.
    return builder.apply(x, function_op{function::clip, std::min(low, high), high});
}

tensor square_root(graph_builder& builder, const tensor& x) {
    if (!x.is_constant()) return builder.apply(x, function_op{function::sqrt});
    // A constant's root must be exact, since a size may be made of it.
    return builder.map_constant(x, x.type, [](double v) { return std::sqrt(v); });
}

operator_table arithmetic_operators() {
    return {
        {"Add", of_two<add>},     {"Sub", of_two<subtract>}, {"Mul", of_two<multiply>}, {"Div", of_two<divide>},
        {"Pow", power},           {"Mod", modulo},           {"Sum", of_all<add>},      {"Max", of_all<maximum>},
        {"Min", of_all<minimum>}, {"Mean", mean_of_all},
    };
}

}  // namespace netbake::generator::importing
