// Operators of two or more values, with broadcasting.

#include <algorithm>
#include <cmath>
#include <limits>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

/// A number in a constant, which may stand for that many times the batch size.
struct term {
    double number;
    bool counts_rows = false;

    double fixed() const { return counts_rows ? throw depends_on_batch_size() : number; }
};

tensor folded(builder& make, const tensor& a, const tensor& b, element type,
              const std::function<term(term, term)>& rule) {
    if (a.node || b.node) throw error("it is supported only on constants");
    const frame shape = broadcast_frame(a.shape, b.shape);
    const auto left = expanded(make, a, shape).held, right = expanded(make, b, shape).held;
    contents result;
    for (std::size_t k = 0; k < left->size(); ++k) {
        const term value =
            rule({left->numbers[k], left->counts_rows_at(k)}, {right->numbers[k], right->counts_rows_at(k)});
        result.numbers.push_back(value.number);
        result.counts_rows.push_back(value.counts_rows);
    }
    return make.constant(shape, type, std::move(result));
}

tensor folded_numbers(builder& make, const tensor& a, const tensor& b, element type, double (*rule)(double, double)) {
    return folded(make, a, b, type, [&](term u, term v) { return term{rule(u.fixed(), v.fixed())}; });
}

term sum_of(term u, term v) {
    if (u.counts_rows != v.counts_rows && (u.counts_rows ? v : u).number != 0) throw depends_on_batch_size();
    return {u.number + v.number, u.counts_rows || v.counts_rows};
}

term product_of(term u, term v) {
    return {u.counts_rows ? u.number * v.fixed() : u.number * v.number, u.counts_rows || v.counts_rows};
}

term quotient_of(term u, term v) {
    if (!u.counts_rows) return {u.number / v.fixed()};
    if (std::fmod(u.number, v.number) != 0) throw depends_on_batch_size();
    return {u.number / v.number, !v.counts_rows};
}

/// PyTorch compares a shape with -1, which no batch size equals.
term equality_of(term u, term v) {
    if (u.counts_rows != v.counts_rows && u.number * v.number > 0) throw depends_on_batch_size();
    return {u.number == v.number ? 1.0 : 0.0};
}

/// Two operands that both depend on the row.
tensor paired(builder& make, const tensor& a, const tensor& b, operation op) {
    const frame shape = broadcast_frame(a.shape, b.shape);
    const node_id left = make.node_of(expanded(make, a, shape)), right = make.node_of(expanded(make, b, shape));
    return make.step(std::move(op), {left, right}, a.with_shape(shape));
}

/// A scaling of x, one of whose lists is the constant.
tensor with_constant(builder& make, const tensor& x, std::vector<double> affine_op::* list, const tensor& constant) {
    const frame shape = broadcast_frame(x.shape, constant.shape);
    const node_id operand = make.node_of(expanded(make, x, shape));
    affine_op op = affine_op::uniform(shape.count(), 1, 0);
    op.*list = expanded(make, constant, shape).numbers();
    // Biases that are all 0 stay biases, so that training can move them.
    auto* const layer = std::get_if<dense_op>(&make.network.nodes[operand].op);
    if (layer != nullptr && list == &affine_op::shift && constant.uniform() == 0) layer->bias.resize(shape.count());
    return make.step(std::move(op), {operand}, x.with_shape(shape));
}

/// A constant in double, with each number changed.
tensor mapped(builder& make, const tensor& x, const std::function<double(double)>& change) {
    std::vector<double> numbers = x.numbers();
    std::ranges::transform(numbers, numbers.begin(), change);
    return make.constant(x.shape, element::float64, {std::move(numbers)});
}

tensor reciprocal(builder& make, const tensor& x) {
    return x.node ? make.apply(x, function_op{function::reciprocal}) : mapped(make, x, [](double v) { return 1 / v; });
}

/// max(x, c) = p + relu(x - p) + n clip(x / n, -1, 0), where p = max(c, 0) and n = max(-c, 0). No term cancels
/// another, so the bound holds however far out x is.
tensor bounded_below(builder& make, const tensor& x, const tensor& bounds) {
    const tensor above = mapped(make, bounds, [](double c) { return std::max(c, 0.0); });
    const tensor below = mapped(make, bounds, [](double c) { return std::clamp(-c, 0.0, 0x1p64); });
    const tensor gain = mapped(make, below, [](double n) { return n < 0x1p-64 ? 0 : 1 / n; });
    const tensor upper = add(make, clipped(make, subtract(make, x, above), 0, HUGE_VAL), above);
    return add(make, upper, multiply(make, clipped(make, multiply(make, x, gain), -1, 0), below));
}

tensor whole_power(builder& make, const tensor& x, unsigned exponent) {
    if (exponent == 1) return x;
    const tensor root = whole_power(make, x, exponent / 2), square = multiply(make, root, root);
    return exponent % 2 == 0 ? square : multiply(make, square, x);
}

tensor power(call& c) {
    builder& make = c.make;
    const tensor &base = c.input(0), &exponent = c.input(1);
    if (!base.node && !exponent.node)
        return folded_numbers(make, base, exponent, base.type, [](double u, double v) { return std::pow(u, v); });
    if (!is_real(base.type)) throw error("a power of integers is supported only on constants");
    const auto by_logarithm = [&](const tensor& logarithm) {
        return make.apply(multiply(make, logarithm, exponent), function_op{function::exp});
    };
    if (!base.node) return by_logarithm(mapped(make, base, [](double v) { return std::log(v); }));

    const tensor x = expanded(make, base, broadcast_frame(base.shape, exponent.shape));
    const auto n = exponent.uniform();
    if (!n || !(std::abs(*n) <= 1024)) throw error("its exponent must be one constant, from -1024 to 1024");
    if (*n == 0) return expanded(make, make.constant({}, x.type, {{1}}), x.shape);
    const double size = std::abs(*n);
    if (size != 0.5 && size != std::trunc(size)) return by_logarithm(make.apply(x, function_op{function::log}));
    const tensor raised = size == 0.5 ? square_root(make, x) : whole_power(make, x, static_cast<unsigned>(size));
    return *n < 0 ? reciprocal(make, raised) : raised;
}

tensor modulo(call& c) {
    const bool follows_dividend = c.whole("fmod", 0) != 0;
    return folded(c.make, c.input(0), c.input(1), c.input(0).type, [&](term u, term v) {
        const double rest = std::fmod(u.fixed(), v.fixed());
        return term{follows_dividend || rest * v.number >= 0 ? rest : rest + v.number};
    });
}

template <tensor (*Combine)(builder&, const tensor&, const tensor&)>
tensor of_two(call& c) {
    return Combine(c.make, c.input(0), c.input(1));
}

template <tensor (*Combine)(builder&, const tensor&, const tensor&)>
tensor of_all(call& c) {
    const std::vector<tensor> operands = c.inputs();
    tensor result = operands.front();
    for (const tensor& next : std::span(operands).subspan(1)) result = Combine(c.make, result, next);
    return result;
}

template <class Test>
tensor test_constants(call& c) {
    return folded_numbers(c.make, c.input(0), c.input(1), element::boolean,
                          [](double u, double v) { return Test{}(u, v) ? 1.0 : 0.0; });
}

tensor greater(call& c) {
    const tensor &x = c.input(0), &bound = c.input(1);
    if (!x.node || !bound.uniform() || broadcast_frame(x.shape, bound.shape) != x.shape)
        return test_constants<std::greater<>>(c);
    return {x.shape, element::boolean, x.node, bound.held, role::comparison};
}

/// A node's values as a multiple of an earlier node's.
struct multiple {
    node_id source;
    double factor = 1;
};

multiple without_gains(const graph& network, node_id id) {
    multiple found{id};
    while (const auto* const op = std::get_if<affine_op>(&network.nodes[found.source].op)) {
        const affine_op pure = affine_op::uniform(op->gain.size(), op->gain.front(), 0);
        if (op->offset != pure.offset || op->gain != pure.gain || op->shift != pure.shift) break;
        found = {network.nodes[found.source].operands[0], found.factor * op->gain.front()};
    }
    return found;
}

/// PyTorch's softplus is x where beta x is past a threshold. Past 16 the two agree to the last digit of a float.
bool is_softplus_with_threshold(const graph& network, const tensor& test, const tensor& past, const tensor& before) {
    if (!past.node || !before.node || past.shape != test.shape || before.shape != test.shape) return false;
    const multiple outer = without_gains(network, *before.node);
    const node& smooth = network.nodes[outer.source];
    const auto* const op = std::get_if<activation_op>(&smooth.op);
    if (op == nullptr || op->function != activation::softplus) return false;
    const multiple inner = without_gains(network, smooth.operands[0]), tested = without_gains(network, *test.node),
                   line = without_gains(network, *past.node);
    const double ratio = inner.factor / tested.factor, least = past.type == element::float64 ? 20 : 16;
    return inner.source == tested.source && inner.source == line.source && ratio > 0 &&
           test.held->numbers.front() * ratio >= least &&
           std::abs(outer.factor * inner.factor / line.factor - 1) < 3e-7;
}

tensor where(call& c) {
    const tensor &test = c.any_input(0), &yes = c.input(1), &no = c.input(2);
    if (test.kind == role::comparison && is_softplus_with_threshold(c.make.network, test, yes, no)) return no;
    if (test.node) throw error("its condition depends on the model's inputs, which is supported only around Softplus");
    const frame shape = broadcast_frame(test.shape, broadcast_frame(yes.shape, no.shape));
    const tensor mask = expanded(c.make, c.input(0), shape);
    if (const auto always = mask.uniform()) return expanded(c.make, *always != 0 ? yes : no, shape);
    indices from(shape.count());
    for (std::size_t k = 0; k < from.size(); ++k) from[k] = mask.numbers()[k] != 0 ? k : from.size() + k;
    const std::vector choices{expanded(c.make, yes, shape), expanded(c.make, no, shape)};
    return c.make.pick(c.make.join(choices), shape, std::move(from));
}

}  // namespace

tensor add(builder& make, const tensor& a, const tensor& b) {
    if (!a.node) return b.node ? add(make, b, a) : folded(make, a, b, a.type, sum_of);
    return b.node ? paired(make, a, b, pairwise_op{pairing::add}) : with_constant(make, a, &affine_op::shift, b);
}

tensor subtract(builder& make, const tensor& a, const tensor& b) {
    if (b.node) return add(make, a, scaled(make, b, -1));
    if (a.node) return with_constant(make, a, &affine_op::offset, b);
    return folded(make, a, b, a.type, [](term u, term v) { return sum_of(u, {-v.number, v.counts_rows}); });
}

tensor multiply(builder& make, const tensor& a, const tensor& b) {
    if (!a.node) return b.node ? multiply(make, b, a) : folded(make, a, b, a.type, product_of);
    return b.node ? paired(make, a, b, pairwise_op{pairing::multiply}) : with_constant(make, a, &affine_op::gain, b);
}

tensor divide(builder& make, const tensor& a, const tensor& b) {
    if (!a.node && !b.node) return folded(make, a, b, a.type, quotient_of);
    if (!is_real(a.type)) throw error("a division of integers is supported only on constants");
    return multiply(make, a, reciprocal(make, b));
}

tensor larger(builder& make, const tensor& a, const tensor& b) {
    if (!a.node && !b.node)
        return folded_numbers(make, a, b, a.type, [](double u, double v) { return std::max(u, v); });
    if (!a.node) return larger(make, b, a);
    if (b.node) return add(make, b, clipped(make, subtract(make, a, b), 0, HUGE_VAL));
    const tensor x = expanded(make, a, broadcast_frame(a.shape, b.shape));
    return b.uniform() ? clipped(make, x, *b.uniform(), HUGE_VAL) : bounded_below(make, x, b);
}

tensor smaller(builder& make, const tensor& a, const tensor& b) {
    if (!a.node && !b.node)
        return folded_numbers(make, a, b, a.type, [](double u, double v) { return std::min(u, v); });
    if (!a.node) return smaller(make, b, a);
    if (const auto bound = b.uniform())
        return clipped(make, expanded(make, a, broadcast_frame(a.shape, b.shape)), -HUGE_VAL, *bound);
    return scaled(make, larger(make, scaled(make, a, -1), scaled(make, b, -1)), -1);
}

tensor scaled(builder& make, const tensor& x, double gain, double shift) {
    const tensor product = gain == 1 ? x : multiply(make, x, make.scalar(gain));
    return shift == 0 ? product : add(make, product, make.scalar(shift));
}

tensor clipped(builder& make, const tensor& x, double low, double high) {
    if (std::isnan(low) || std::isnan(high)) throw error("it has a bound that is not a number");
    if (low == 0 && high >= std::numeric_limits<float>::max()) return make.apply(x, activation_op{activation::relu});
    return make.apply(x, function_op{function::clip, std::min(low, high), high});
}

/// A constant's root is exact, since a size may be made of it.
tensor square_root(builder& make, const tensor& x) {
    if (x.node) return make.apply(x, function_op{function::sqrt});
    return make.constant(x.shape, x.type, *mapped(make, x, [](double v) { return std::sqrt(v); }).held);
}

operator_table arithmetic_operators() {
    return {
        {"Add", of_two<add>},
        {"Sub", of_two<subtract>},
        {"Mul", of_two<multiply>},
        {"Div", of_two<divide>},
        {"Pow", power},
        {"Mod", modulo},
        {"Sum", of_all<add>},
        {"Max", of_all<larger>},
        {"Min", of_all<smaller>},
        {"Mean",
         [](call& c) {
             return divide(c.make, of_all<add>(c), c.make.scalar(static_cast<double>(c.node.inputs.size())));
         }},
        {"Equal", [](call& c) { return folded(c.make, c.input(0), c.input(1), element::boolean, equality_of); }},
        {"Greater", greater},
        {"GreaterOrEqual", test_constants<std::greater_equal<>>},
        {"Less", test_constants<std::less<>>},
        {"LessOrEqual", test_constants<std::less_equal<>>},
        {"And", test_constants<std::logical_and<>>},
        {"Or", test_constants<std::logical_or<>>},
        {"Xor", test_constants<std::not_equal_to<>>},
        {"Where", where},
    };
}

}  // namespace netbake::generator::importing
