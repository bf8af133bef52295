// Operators that combine the values along an axis: products of matrices, reductions, norms and softmax.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

indices axes_from(std::size_t first, const frame& shape) {
    indices axes(shape.rank() - first);
    std::iota(axes.begin(), axes.end(), first);
    return axes;
}

/// Swaps the last two axes.
tensor flipped(builder& make, const tensor& x) {
    if (x.shape.rank() < 2) return x;
    indices order = axes_from(0, x.shape);
    std::swap(order.back(), order[order.size() - 2]);
    return transposed(make, x, order);
}

/// x W^T as MatMul has it: W may be a vector, and may have leading axes of size 1.
tensor times_rows_of(builder& make, const tensor& x, const tensor& weights) {
    const std::size_t rank = weights.shape.rank();
    if (weights.node) {
        throw error("its weights depend on the model's inputs, or are inputs themselves",
                    "export the model with its parameters (export_params=True)");
    }
    if (rank == 0 || weights.shape.batch_axis || (rank > 2 && weights.shape.count(0, rank - 2) != 1))
        throw error(fmt::format("its weights have the shape {}, but must be one matrix", weights.shape.describe()));
    tensor y = dense(make, x, weights.with_shape({{weights.shape.count(0, rank - 1), weights.shape.sizes.back()}}));
    if (rank == 1) y.shape.sizes.pop_back();
    if (rank <= 2) return y;
    return expanded(make, y, broadcast_frame(y.shape, {indices(x.shape.rank() == 1 ? rank - 1 : rank, 1)}));
}

/// A B, given A and the transpose of B.
tensor product(builder& make, const tensor& a, const tensor& flipped_b) {
    const auto varies = [](const tensor& x) { return x.node || x.shape.batch_axis; };
    if (varies(a) || !varies(flipped_b)) return times_rows_of(make, a, flipped_b);
    const tensor y = times_rows_of(make, flipped_b, a);
    return a.shape.rank() == 1 || flipped_b.shape.rank() == 1 ? y : flipped(make, y);
}

tensor gemm(call& c) {
    builder& make = c.make;
    if (c.input(0).shape.rank() != 2 || c.input(1).shape.rank() != 2) throw error("its operands must be matrices");
    tensor a = c.whole("transA", 0) != 0 ? flipped(make, c.input(0)) : c.input(0);
    tensor b = c.whole("transB", 0) != 0 ? c.input(1) : flipped(make, c.input(1));
    tensor& weights = b.node ? a : b;
    weights = scaled(make, weights, c.real("alpha", 1));
    tensor y = product(make, a, b);
    const double beta = c.real("beta", 1);
    if (!c.has_input(2)) return y;
    const tensor& bias = c.input(2);
    return beta == 0 ? y : add(make, y, scaled(make, expanded(make, bias, y.shape), beta));
}

/// The tensor's other axes, and how many values these span.
std::pair<indices, std::size_t> apart_from(const frame& shape, const indices& axes) {
    indices others = axes_from(0, shape);
    std::size_t span = 1;
    for (const std::size_t axis : axes) {
        shape.check_within_rows(axis);
        std::erase(others, axis);
        span *= shape.sizes[axis];
    }
    if (shape.count() == 0) throw error("a tensor is empty");
    return {std::move(others), span};
}

frame collapsed(frame shape, const indices& axes) {
    for (const std::size_t axis : axes) shape.sizes[axis] = 1;
    return shape;
}

using combination = tensor (*)(builder&, const tensor&, const tensor&);

/// Combines one half of the values along the axes with the other, until one is left.
tensor reduced(builder& make, const tensor& x, const indices& axes, combination combine) {
    auto [order, left] = apart_from(x.shape, axes);
    order.insert(order.begin(), axes.begin(), axes.end());
    const std::size_t block = x.shape.count() / left;
    tensor rest = transposed(make, x, order);
    for (; left > 1; left -= left / 2) {
        const std::size_t half = left / 2 * block;
        const tensor first = make.part(rest, 0, half), second = make.part(rest, half, half);
        rest = make.join(std::vector{combine(make, first, second), make.part(rest, 2 * half, left % 2 * block)});
    }
    return rest.with_shape(collapsed(x.shape, axes));
}

tensor sum_over(builder& make, const tensor& x, const indices& axes, std::size_t divisor = 1) {
    const std::size_t span = apart_from(x.shape, axes).second;
    const auto share = static_cast<double>(divisor);
    if (x.node && is_real(x.type) && span == x.shape.count())
        return make.by_groups(x, span, dense_op{std::vector(span, 1 / share), {}}, collapsed(x.shape, axes));
    const tensor total = reduced(make, x, axes, add);
    return divisor == 1 ? total : divide(make, total, make.scalar(share));
}

using reduction = tensor (*)(builder&, const tensor&, const indices&);

tensor sum(builder& make, const tensor& x, const indices& axes) { return sum_over(make, x, axes); }

tensor mean(builder& make, const tensor& x, const indices& axes) {
    return sum_over(make, x, axes, apart_from(x.shape, axes).second);
}

tensor sum_of_squares(builder& make, const tensor& x, const indices& axes) {
    return sum(make, multiply(make, x, x), axes);
}

tensor l1_norm(builder& make, const tensor& x, const indices& axes) {
    return sum(make, make.apply(x, function_op{function::abs}), axes);
}

tensor l2_norm(builder& make, const tensor& x, const indices& axes) {
    return square_root(make, sum_of_squares(make, x, axes));
}

tensor log_of_sum(builder& make, const tensor& x, const indices& axes) {
    return make.apply(sum(make, x, axes), function_op{function::log});
}

/// x less its log-softmax is this at every place. Weighting by softmax takes it from where it has all its digits.
tensor log_sum_exp(builder& make, const tensor& x, const indices& axes) {
    const tensor everywhere = subtract(make, x, along(make, x, axes, function_op{function::log_softmax}));
    return sum(make, multiply(make, everywhere, along(make, x, axes, activation_op{activation::softmax})), axes);
}

template <combination Combine>
tensor combined(builder& make, const tensor& x, const indices& axes) {
    return reduced(make, x, axes, Combine);
}

template <reduction Reduce, std::int64_t AxesAreInputSince = 18>
tensor reduce(call& c) {
    const tensor& x = c.input();
    indices axes = x.shape.axes(c.moved_list("axes", 1, AxesAreInputSince).value_or(integers{}));
    if (c.whole("noop_with_empty_axes", 0) == 0 && axes.empty()) axes = axes_from(0, x.shape);
    tensor y = Reduce(c.make, x, axes);
    if (c.whole("keepdims", 1) != 0) return y;
    frame shape;
    for (const std::size_t axis : apart_from(x.shape, axes).first) {
        if (axis == x.shape.batch_axis) shape.batch_axis = shape.rank();
        shape.sizes.push_back(x.shape.sizes[axis]);
    }
    return y.with_shape(std::move(shape));
}

/// Before opset 13, it spans every axis from the given one on.
tensor softmax(call& c, const operation& op) {
    const tensor& x = c.input();
    const std::size_t axis = x.shape.axis(c.whole("axis", c.node.opset < 13 ? 1 : -1));
    const indices axes = c.node.opset < 13 ? axes_from(axis, x.shape) : indices{axis};
    const tensor y = along(c.make, x, axes, op);
    return apart_from(x.shape, axes).second == x.shape.count() ? c.make.keeping_order(x, y) : y;
}

double epsilon_of(call& c) {
    const double epsilon = c.real("epsilon", 1e-5);
    if (epsilon < 0 || !fits_in_float(epsilon)) throw unsupported("epsilon", fmt::format("{}", epsilon));
    return epsilon;
}

tensor layer_norm(call& c, bool centres) {
    c.accept({"stash_type"});  // the precision of its sums
    const tensor& x = c.input();
    const indices axes = axes_from(x.shape.axis(c.whole("axis", -1)), x.shape);
    const tensor normal = along(c.make, x, axes, norm_op{epsilon_of(c), centres});
    const tensor y = multiply(c.make, normal, expanded(c.make, c.input(1), x.shape));
    return centres && c.has_input(2) ? add(c.make, y, expanded(c.make, c.input(2), x.shape)) : y;
}

/// Input k, which has a value for each place along the second axis, spread over the whole of input 0.
tensor by_channel(call& c, std::size_t k) {
    const frame& shape = c.input().shape;
    tensor values = c.constant_input(k);
    if (values.shape.rank() == 1 && shape.rank() > 2) values.shape.sizes.resize(shape.rank() - 1, 1);
    values.type = element::float64;
    return expanded(c.make, values, shape);
}

tensor batch_norm(call& c) {
    c.accept({"momentum", "spatial"});  // the latter shows in the parameters' shape
    const auto outputs = std::ranges::count_if(c.node.outputs, [](const auto& id) { return id.has_value(); });
    if (c.whole("training_mode", 0) != 0 || outputs > 1)
        throw error("it measures the batch, as in training", "call model.eval() before the export");
    builder& make = c.make;
    const tensor spread = square_root(make, scaled(make, by_channel(c, 4), 1, epsilon_of(c)));
    const tensor gain = divide(make, by_channel(c, 1), spread), shift = by_channel(c, 2);
    return add(make, multiply(make, subtract(make, c.input(), by_channel(c, 3)), gain), shift);
}

tensor instance_norm(call& c) {
    const tensor& x = c.input();
    const tensor normal = along(c.make, x, axes_from(x.shape.axis(2), x.shape), norm_op{epsilon_of(c)});
    return add(c.make, multiply(c.make, normal, by_channel(c, 1)), by_channel(c, 2));
}

tensor lp_norm(call& c) {
    const std::int64_t p = c.whole("p", 2);
    if (p != 1 && p != 2) throw unsupported("p", std::to_string(p));
    return to_unit_length(c.make, c.input(), c.input().shape.axis(c.whole("axis", -1)), p == 2);
}

}  // namespace

tensor dense(builder& make, const tensor& x, const tensor& weights) {
    const std::size_t last = x.shape.axis(-1), inputs = weights.shape.sizes[1];
    x.shape.check_within_rows(last);
    if (x.shape.sizes[last] != inputs)
        throw error(fmt::format("its weights take {} values, but are given {}", inputs, x.shape.describe()));
    frame shape = x.shape;
    shape.sizes[last] = weights.shape.sizes[0];
    if (!x.node) make.spend(weights.shape.count());
    return make.by_groups(x, inputs, dense_op{weights.numbers(), {}}, std::move(shape));
}

tensor along(builder& make, const tensor& x, const indices& axes, const operation& op) {
    auto [order, span] = apart_from(x.shape, axes);
    order.insert(order.end(), axes.begin(), axes.end());
    indices back(order.size());
    for (std::size_t k = 0; k < order.size(); ++k) back[order[k]] = k;
    const tensor grouped = transposed(make, x, order);
    return transposed(make, make.by_groups(grouped, span, op, grouped.shape), back);
}

tensor to_unit_length(builder& make, const tensor& x, std::size_t axis, bool is_l2) {
    const tensor length = (is_l2 ? l2_norm : l1_norm)(make, x, {axis});
    const tensor y = divide(make, x, clipped(make, length, std::numeric_limits<float>::min(), HUGE_VAL));
    return length.shape.count() == 1 ? make.keeping_order(x, y) : y;
}

operator_table layer_operators() {
    return {
        {"Gemm", gemm},
        {"MatMul", [](call& c) { return product(c.make, c.input(0), flipped(c.make, c.input(1))); }},
        {"ReduceSum", reduce<sum, 13>},
        {"ReduceMean", reduce<mean>},
        {"ReduceSumSquare", reduce<sum_of_squares>},
        {"ReduceL1", reduce<l1_norm>},
        {"ReduceL2", reduce<l2_norm>},
        {"ReduceLogSum", reduce<log_of_sum>},
        {"ReduceLogSumExp", reduce<log_sum_exp>},
        {"ReduceProd", reduce<combined<multiply>>},
        {"ReduceMax", reduce<combined<larger>>},
        {"ReduceMin", reduce<combined<smaller>>},
        {"Softmax", [](call& c) { return softmax(c, activation_op{activation::softmax}); }},
        {"LogSoftmax", [](call& c) { return softmax(c, function_op{function::log_softmax}); }},
        {"LayerNormalization", [](call& c) { return layer_norm(c, true); }},
        {"RMSNormalization", [](call& c) { return layer_norm(c, false); }},
        {"BatchNormalization", batch_norm},
        {"InstanceNormalization", instance_norm},
        {"LpNormalization", lp_norm},
    };
}

}  // namespace netbake::generator::importing
