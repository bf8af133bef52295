/// The operators that are layers of a network: products with a matrix of weights, softmax and the normalisations.

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

/// Swaps the last two axes. A vector stays as it is.
tensor matrix_transposed(graph_builder& builder, const tensor& x) {
    if (x.shape.rank() < 2) return x;
    indices order = x.shape.axes_from(0);
    std::swap(order.back(), order[order.size() - 2]);
    return transposed(builder, x, order);
}

/// x W^T by MatMul's rules: W may be a vector, and may have leading axes of size 1.
tensor times_rows_of(graph_builder& builder, const tensor& x, const tensor& weights) {
    if (!weights.is_constant()) {
        throw error("its weights depend on the model's inputs, or are inputs themselves",
                    "export the model with its parameters (export_params=True)");
    }
    const std::size_t rank = weights.shape.rank();
    const bool is_stack_of_matrices = rank > 2 && weights.shape.count(0, rank - 2) != 1;
    if (rank == 0 || weights.shape.batch_axis || is_stack_of_matrices)
        throw error(fmt::format("its weights have the shape {}, but must be one matrix", weights.shape.describe()));

    const std::size_t neurons = weights.shape.count(0, rank - 1);
    tensor y = dense(builder, x, weights.with_shape({{neurons, weights.shape.sizes.back()}}));
    if (rank == 1) y.shape.sizes.pop_back();
    if (rank <= 2) return y;

    // The leading axes of W appear in the result. A vector x gives one axis fewer than a matrix does.
    const tensor_shape ones{indices(x.shape.rank() == 1 ? rank - 1 : rank, 1)};
    return broadcast_to(builder, y, broadcast_shape(y.shape, ones));
}

/// A B, given A and the transpose of B. Either may be the weights.
tensor matrix_product(graph_builder& builder, const tensor& a, const tensor& b_transposed) {
    const auto can_be_weights = [](const tensor& x) { return x.is_constant() && !x.shape.batch_axis; };
    if (can_be_weights(b_transposed) || !can_be_weights(a)) return times_rows_of(builder, a, b_transposed);

    // A B = (B^T A^T)^T
    const tensor y = times_rows_of(builder, b_transposed, a);
    const bool has_vector = a.shape.rank() == 1 || b_transposed.shape.rank() == 1;
    return has_vector ? y : matrix_transposed(builder, y);
}

tensor mat_mul(node_call& call) {
    return matrix_product(call.builder, call.input(0), matrix_transposed(call.builder, call.input(1)));
}

/// alpha A B + beta C
tensor gemm(node_call& call) {
    graph_builder& builder = call.builder;
    tensor a = call.input(0);
    tensor b_transposed = call.input(1);
    if (a.shape.rank() != 2 || b_transposed.shape.rank() != 2) throw error("its operands must be matrices");
    if (call.flag("transA")) a = matrix_transposed(builder, a);
    if (!call.flag("transB")) b_transposed = matrix_transposed(builder, b_transposed);

    // The factors are folded in double, where they neither round nor truncate the stored numbers.
    const auto times = [&](const tensor& x, double factor) {
        const bool is_folded = x.is_constant() && factor != 1;
        return scaled(builder, is_folded ? x.with_type(element_type::float64) : x, factor);
    };
    tensor& weights = b_transposed.is_constant() ? b_transposed : a;
    weights = times(weights, call.real("alpha", 1));
    tensor y = matrix_product(builder, a, b_transposed);

    const double beta = call.real("beta", 1);
    if (!call.has_input(2)) return y;
    const tensor& bias = call.input(2);
    if (beta == 0) return y;
    return add(builder, y, times(broadcast_to(builder, bias, y.shape), beta));
}

/// Softmax or LogSoftmax. Before opset 13 they span every axis from the given one on.
tensor softmax(node_call& call, const operation& op) {
    const tensor& x = call.input();
    if (call.node.opset >= 13) return apply_along(call.builder, x, {x.shape.axis(call.integer("axis", -1))}, op);
    return apply_along(call.builder, x, x.shape.axes_from(x.shape.axis(call.integer("axis", 1))), op);
}

double epsilon_of(node_call& call) {
    const double epsilon = call.real("epsilon", 1e-5);
    if (epsilon < 0 || !fits_in_float(epsilon)) throw unsupported("epsilon", fmt::format("{}", epsilon));
    return epsilon;
}

/// Layer norm, or RMS norm if it does not centre. Only the first has a bias.
template <bool Centres>
tensor layer_norm(node_call& call) {
    call.ignore({"stash_type"});  // the precision of its sums
    graph_builder& builder = call.builder;
    const tensor& x = call.input();
    const indices axes = x.shape.axes_from(x.shape.axis(call.integer("axis", -1)));
    const tensor normal = apply_along(builder, x, axes, norm_op{epsilon_of(call), Centres});
    tensor y = multiply(builder, normal, broadcast_to(builder, call.input(1), x.shape));
    if (!Centres || !call.has_input(2)) return y;
    return add(builder, y, broadcast_to(builder, call.input(2), x.shape));
}

/// Input k, which has a value for each channel, spread over the whole of input 0. Channels lie along the second axis.
tensor by_channel(node_call& call, std::size_t k) {
    const tensor_shape& shape = call.input().shape;
    tensor values = call.constant_input(k).with_type(element_type::float64);
    if (values.shape.rank() == 1 && shape.rank() > 2) values.shape.sizes.resize(shape.rank() - 1, 1);
    return broadcast_to(call.builder, values, shape);
}

/// (x - mean) scale / sqrt(variance + epsilon) + bias, with the mean and the variance that training stored.
tensor batch_norm(node_call& call) {
    call.ignore({"momentum", "spatial"});  // the latter shows in the parameters' shape
    const auto outputs = std::ranges::count_if(call.node.outputs, [](const auto& id) { return id.has_value(); });
    if (call.flag("training_mode") || outputs > 1)
        throw error("it measures the batch, as in training", "call model.eval() before the export");

    graph_builder& builder = call.builder;
    const tensor scale = by_channel(call, 1);
    const tensor bias = by_channel(call, 2);
    const tensor mean = by_channel(call, 3);
    const tensor variance = by_channel(call, 4);
    const tensor deviation = square_root(builder, scaled(builder, variance, 1, epsilon_of(call)));
    const tensor centred = subtract(builder, call.input(), mean);
    return add(builder, multiply(builder, centred, divide(builder, scale, deviation)), bias);
}

/// A layer norm of each channel by itself.
tensor instance_norm(node_call& call) {
    graph_builder& builder = call.builder;
    const tensor& x = call.input();
    const tensor normal = apply_along(builder, x, x.shape.axes_from(x.shape.axis(2)), norm_op{epsilon_of(call)});
    const tensor rescaled = multiply(builder, normal, by_channel(call, 1));
    return add(builder, rescaled, by_channel(call, 2));
}

}  // namespace

tensor dense(graph_builder& builder, const tensor& x, const tensor& weights) {
    const std::size_t last_axis = x.shape.axis(-1);
    const std::size_t inputs = weights.shape.sizes[1];
    x.shape.check_within_rows(last_axis);
    if (x.shape.sizes[last_axis] != inputs)
        throw error(fmt::format("its weights take {} values, but are given {}", inputs, x.shape.describe()));

    tensor_shape shape = x.shape;
    shape.sizes[last_axis] = weights.shape.sizes[0];
    if (x.is_constant()) builder.count_values(weights.shape.count());
    return builder.apply_to_groups(x, inputs, dense_op{weights.numbers(), {}}, std::move(shape));
}

tensor apply_along(graph_builder& builder, const tensor& x, const indices& axes, const operation& op) {
    // With the axes moved to the end, each group is a run of neighbouring values.
    const grouping groups = group_by(x.shape, axes);
    indices order = groups.other_axes;
    order.insert(order.end(), axes.begin(), axes.end());
    indices way_back(order.size());
    for (std::size_t k = 0; k < order.size(); ++k) way_back[order[k]] = k;

    const tensor runs = transposed(builder, x, order);
    return transposed(builder, builder.apply_to_groups(runs, groups.group_size, op, runs.shape), way_back);
}

operator_table layer_operators() {
    return {
        {"Gemm", gemm},
        {"MatMul", mat_mul},
        {"Softmax", [](node_call& call) { return softmax(call, activation_op{activation::softmax}); }},
        {"LogSoftmax", [](node_call& call) { return softmax(call, function_op{function::log_softmax}); }},
        {"LayerNormalization", layer_norm<true>},
        {"RMSNormalization", layer_norm<false>},
        {"BatchNormalization", batch_norm},
        {"InstanceNormalization", instance_norm},
    };
}

}  // namespace netbake::generator::importing
