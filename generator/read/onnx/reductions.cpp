/// Operators that reduce the values along some axes to one, and the vector norms that are made of them. Inside this
/// file a reduced axis stays in the shape with a size of 1, so that the result broadcasts against the operand.

#include <cmath>
#include <string>
#include <utility>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

using reduction = tensor (*)(graph_builder&, const tensor&, const indices&);

tensor_shape collapsed(tensor_shape shape, const indices& axes) {
    for (const std::size_t axis : axes) shape.sizes[axis] = 1;
    return shape;
}

/// Combines one half of the values along the axes with the other until one is left, so n values take log n steps.
template <binary_function Combine>
tensor reduce_by_halves(graph_builder& builder, const tensor& x, const indices& axes) {
    const grouping groups = group_by(x.shape, axes);
    indices order = axes;
    order.insert(order.end(), groups.other_axes.begin(), groups.other_axes.end());

    // With the reduced axes in front, the values are blocks that each have the result's size.
    tensor rest = transposed(builder, x, order);
    const std::size_t block_size = x.shape.count() / groups.group_size;
    for (std::size_t blocks = groups.group_size; blocks > 1; blocks -= blocks / 2) {
        const std::size_t half = blocks / 2 * block_size;
        const tensor first = builder.part(rest, 0, half);
        const tensor second = builder.part(rest, half, half);
        const tensor combined = Combine(builder, first, second);
        const tensor odd_block = builder.part(rest, 2 * half, blocks % 2 * block_size);
        rest = builder.join(std::vector{combined, odd_block});
    }
    return rest.with_shape(collapsed(x.shape, axes));
}

tensor divided_sum(graph_builder& builder, const tensor& x, const indices& axes, double divisor) {
    const std::size_t count = group_by(x.shape, axes).group_size;
    const bool is_whole_row = !x.is_constant() && count == x.shape.count();
    if (is_whole_row && is_real(x.type)) {
        const dense_op one_neuron{std::vector(count, 1 / divisor), {}};
        return builder.apply_to_groups(x, count, one_neuron, collapsed(x.shape, axes));
    }
    const tensor total = reduce_by_halves<add>(builder, x, axes);
    return divisor == 1 ? total : divide(builder, total, builder.scalar(divisor));
}

tensor sum(graph_builder& builder, const tensor& x, const indices& axes) { return divided_sum(builder, x, axes, 1); }

tensor mean(graph_builder& builder, const tensor& x, const indices& axes) {
    return divided_sum(builder, x, axes, static_cast<double>(group_by(x.shape, axes).group_size));
}

tensor sum_of_squares(graph_builder& builder, const tensor& x, const indices& axes) {
    return sum(builder, multiply(builder, x, x), axes);
}

tensor magnitudes(graph_builder& builder, const tensor& x) { return builder.apply(x, function_op{function::abs}); }

/// A size made safe to divide by: 1 where it is 0, and itself elsewhere, however small.
tensor one_for_zero(graph_builder& builder, const tensor& size) {
    if (size.is_constant()) return builder.map_constant(size, size.type, [](double v) { return v == 0 ? 1 : v; });
    return add(builder, size, paired(builder, builder.scalar(0), size, pairing::greater_or_equal));
}

/// In float, squares vanish below about 1e-19 and overflow above 1e19. Values that are divided by their mean magnitude
/// first are near 1, where they do neither. The mean serves as well as the largest magnitude, and takes one step.
struct rescaled_vector {
    tensor scale;
    tensor values;  ///< x / scale
    tensor length;  ///< the L2 norm of those
};

rescaled_vector rescaled(graph_builder& builder, const tensor& x, const indices& axes) {
    const tensor scale = one_for_zero(builder, mean(builder, magnitudes(builder, x), axes));
    const tensor values = divide(builder, x, scale);
    return {scale, values, square_root(builder, sum_of_squares(builder, values, axes))};
}

tensor l1_norm(graph_builder& builder, const tensor& x, const indices& axes) {
    return sum(builder, magnitudes(builder, x), axes);
}

tensor l2_norm(graph_builder& builder, const tensor& x, const indices& axes) {
    // A constant is folded in double, and rounded to its type once.
    if (x.is_constant() && x.type != element_type::float64) {
        const tensor norm = l2_norm(builder, x.with_type(element_type::float64), axes);
        return builder.constant(norm.shape, x.type, *norm.data);
    }
    const rescaled_vector parts = rescaled(builder, x, axes);
    return multiply(builder, parts.scale, parts.length);
}

tensor log_of_sum(graph_builder& builder, const tensor& x, const indices& axes) {
    return builder.apply(sum(builder, x, axes), function_op{function::log});
}

/// m + log(sum(exp(x - m))), where m is the largest value, so that no power overflows and one of them is 1.
tensor log_sum_exp(graph_builder& builder, const tensor& x, const indices& axes) {
    const tensor peak = largest_along(builder, x, axes);
    const tensor powers = builder.apply(subtract(builder, x, peak), function_op{function::exp});
    return add(builder, peak, log_of_sum(builder, powers, axes));
}

/// The axes were an attribute until opset 18, and for ReduceSum until 13.
template <reduction Reduce, std::int64_t AxesAreInputSince = 18>
tensor reduce(node_call& call) {
    const tensor& x = call.input();
    indices axes = x.shape.axes(call.attribute_or_input("axes", 1, AxesAreInputSince).value_or(integers{}));
    const bool none_means_all = !call.flag("noop_with_empty_axes");
    if (none_means_all && axes.empty()) axes = x.shape.axes_from(0);

    tensor y = Reduce(call.builder, x, axes);
    if (call.flag("keepdims", true)) return y;
    return y.with_shape(x.shape.with_axes(group_by(x.shape, axes).other_axes));
}

tensor lp_normalization(node_call& call) {
    const std::int64_t p = call.integer("p", 2);
    if (p != 1 && p != 2) throw unsupported("p", std::to_string(p));
    const std::size_t axis = call.input().shape.axis(call.integer("axis", -1));
    return to_unit_length(call.builder, call.input(), axis, p == 1 ? vector_norm::l1 : vector_norm::l2);
}

}  // namespace

grouping group_by(const tensor_shape& shape, const indices& axes) {
    grouping groups{shape.axes_from(0)};
    for (const std::size_t axis : axes) {
        shape.check_within_rows(axis);
        std::erase(groups.other_axes, axis);
        groups.group_size *= shape.sizes[axis];
    }
    if (shape.count() == 0) throw empty_tensor();
    return groups;
}

tensor largest_along(graph_builder& builder, const tensor& x, const indices& axes) {
    return reduce_by_halves<maximum>(builder, x, axes);
}

tensor to_unit_length(graph_builder& builder, const tensor& x, std::size_t axis, vector_norm norm) {
    if (norm == vector_norm::l1) return divide(builder, x, one_for_zero(builder, l1_norm(builder, x, {axis})));
    // Values whose mean magnitude is 1 have a length of at least 1, so only a row of zeros meets this bound.
    constexpr double least_length = 0.25;
    const rescaled_vector parts = rescaled(builder, x, {axis});
    return divide(builder, parts.values, clipped(builder, parts.length, least_length, HUGE_VAL));
}

operator_table reduction_operators() {
    return {
        {"ReduceSum", reduce<sum, 13>},
        {"ReduceMean", reduce<mean>},
        {"ReduceSumSquare", reduce<sum_of_squares>},
        {"ReduceL1", reduce<l1_norm>},
        {"ReduceL2", reduce<l2_norm>},
        {"ReduceLogSum", reduce<log_of_sum>},
        {"ReduceLogSumExp", reduce<log_sum_exp>},
        {"ReduceProd", reduce<reduce_by_halves<multiply>>},
        {"ReduceMax", reduce<reduce_by_halves<maximum>>},
        {"ReduceMin", reduce<reduce_by_halves<minimum>>},
        {"LpNormalization", lp_normalization},
    };
}

}  // namespace netbake::generator::importing
