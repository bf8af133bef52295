/// Comparisons, logic and Where. A truth value is the number 1 or 0.

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "model/node_queries.hpp"
#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

// The builder refuses arithmetic on types that are not real. Comparisons, and 1 - b for a truth value b, are exact in
// any type, so they are made as reals.
tensor as_real(const tensor& x) { return x.with_type(element_type::float64); }
tensor as_truth(const tensor& x) { return x.with_type(element_type::boolean); }

tensor negated(graph_builder& builder, const tensor& truth) { return as_truth(scaled(builder, as_real(truth), -1, 1)); }

/// A model in float would round a table's 0.1 before comparing it with its own 0.1f, and find them equal. To give the
/// same answer in double, a threshold moves towards the end of the numbers that round to it. It stops just short of
/// that end, so in float it is the threshold again.
tensor threshold_moved(graph_builder& builder, const tensor& x, float towards) {
    constexpr double just_under_half = 0.5 - 0x1p-20;
    if (!x.is_constant() || x.type != element_type::float32) return x;
    return builder.map_constant(x, element_type::float64, [&](double threshold) {
        const double neighbour = std::nextafter(static_cast<float>(threshold), towards);
        return std::isnormal(static_cast<float>(threshold)) && std::isfinite(neighbour)
                   ? threshold + just_under_half * (neighbour - threshold)
                   : threshold;
    });
}

/// Whether a > b, or a >= b.
tensor compared(graph_builder& builder, const tensor& a, const tensor& b, pairing kind) {
    const bool is_strict = kind == pairing::greater;
    if (a.is_constant() && b.is_constant()) {
        return fold_numbers(builder, a, b, element_type::boolean,
                            [&](double u, double v) { return u > v || (!is_strict && u == v) ? 1 : 0; });
    }
    // Equal values fail a strict comparison and pass the other kind, and a threshold moves so as to keep that.
    const float way_for_b = is_strict ? HUGE_VALF : -HUGE_VALF;
    const tensor left = threshold_moved(builder, a, -way_for_b);
    const tensor right = threshold_moved(builder, b, way_for_b);
    return as_truth(paired(builder, as_real(left), as_real(right), kind));
}

template <pairing Kind>
tensor compare(node_call& call) {
    return compared(call.builder, call.input(0), call.input(1), Kind);
}

template <pairing Kind>
tensor compare_swapped(node_call& call) {
    return compared(call.builder, call.input(1), call.input(0), Kind);
}

/// PyTorch compares a shape with -1, which no batch size equals.
constant_number equality_of(constant_number a, constant_number b) {
    const bool could_be_equal = a.number * b.number > 0;
    if (a.is_batch_multiple != b.is_batch_multiple && could_be_equal) throw depends_on_batch_size();
    return {a.number == b.number ? 1.0 : 0.0};
}

tensor equal(node_call& call) {
    return fold(call.builder, call.input(0), call.input(1), element_type::boolean, equality_of);
}

template <class Test>
tensor test_constants(node_call& call) {
    return fold_numbers(call.builder, call.input(0), call.input(1), element_type::boolean,
                        [](double u, double v) { return Test{}(u != 0, v != 0) ? 1 : 0; });
}

tensor logical_not(node_call& call) {
    if (call.input().type != element_type::boolean) throw error("it takes only truth values");
    return negated(call.builder, call.input());
}

/// A node's values as a multiple of an earlier node's.
struct multiple {
    node_id source;
    double factor = 1;
};

/// Looks through the scalings that multiply every value by one number.
multiple without_gains(const graph& network, node_id id) {
    multiple found{id};
    while (const auto* const scaling = operation_at<affine_op>(network, found.source)) {
        const std::optional<line> map = as_uniform_line(*scaling);
        if (!map || map->intercept != 0) break;
        found = {network.nodes[found.source].operands[0], found.factor * map->slope};
    }
    return found;
}

/// Whether Where(test, past, before) is PyTorch's Softplus: x where beta x exceeds a threshold, and
/// softplus(beta x) / beta elsewhere. The threshold only guards PyTorch's formula against overflow, which the graph's
/// softplus does not suffer from.
bool is_softplus_with_threshold(const graph& network, const tensor& test, const tensor& past, const tensor& before) {
    if (past.is_constant() || before.is_constant()) return false;
    if (past.shape != test.shape || before.shape != test.shape) return false;
    if (!is_pairing(network, *test.node, pairing::greater)) return false;
    const std::vector<node_id>& sides = network.nodes[*test.node].operands;
    const auto* const thresholds = operation_at<constant_op>(network, sides[1]);
    if (thresholds == nullptr) return false;

    const multiple outer = without_gains(network, *before.node);
    const auto* const curve = operation_at<activation_op>(network, outer.source);
    if (curve == nullptr || curve->function != activation::softplus) return false;

    const multiple inner = without_gains(network, network.nodes[outer.source].operands[0]);
    const multiple tested = without_gains(network, sides[0]);
    const multiple straight = without_gains(network, *past.node);
    if (inner.source != tested.source || inner.source != straight.source) return false;

    // softplus(s) exceeds s by about e^-s. From 16 on that is below the rounding of a float. At 20, which is PyTorch's
    // threshold in double too, it is one part in 10^10.
    const bool is_double = past.type == element_type::float64;
    const double least_threshold = is_double ? 20 : 16;
    const double beta = inner.factor / tested.factor;
    const bool switches_late = beta > 0 && beta * std::ranges::min(thresholds->values) >= least_threshold;
    const precision number_type = is_double ? precision::f64 : precision::f32;
    return switches_late && are_equal_as_stored(outer.factor * inner.factor, straight.factor, number_type);
}

/// The graph cannot choose by a condition that depends on the row. Multiplying each branch by 1 or 0 would pass on a
/// NaN from the branch that is not chosen, and guarding against those is what Where is mostly for.
tensor where(node_call& call) {
    const tensor& test = call.input(0);
    const tensor& yes = call.input(1);
    const tensor& no = call.input(2);
    if (test.is_constant()) return selected(call.builder, test, yes, no);
    if (is_softplus_with_threshold(call.builder.network, test, yes, no)) return no;
    throw error("its condition depends on the model's inputs, which is supported only around Softplus");
}

}  // namespace

tensor is_nonzero(graph_builder& builder, const tensor& x) {
    // Asked this way round, NaN is not 0, as in a cast.
    const tensor size = builder.apply(as_real(x), function_op{function::abs});
    return negated(builder, compared(builder, builder.scalar(0), size, pairing::greater_or_equal));
}

tensor selected(graph_builder& builder, const tensor& condition, const tensor& yes, const tensor& no) {
    const tensor_shape shape = broadcast_shape(condition.shape, broadcast_shape(yes.shape, no.shape));
    const tensor mask = broadcast_to(builder, condition, shape);
    if (const std::optional<double> everywhere = mask.uniform())
        return broadcast_to(builder, *everywhere != 0 ? yes : no, shape);

    const std::size_t count = shape.count();
    indices from(count);
    for (std::size_t k = 0; k < count; ++k) from[k] = mask.numbers()[k] != 0 ? k : count + k;
    const std::vector both{broadcast_to(builder, yes, shape), broadcast_to(builder, no, shape)};
    return builder.pick(builder.join(both), shape, std::move(from));
}

operator_table logic_operators() {
    return {
        {"Greater", compare<pairing::greater>},
        {"GreaterOrEqual", compare<pairing::greater_or_equal>},
        {"Less", compare_swapped<pairing::greater>},
        {"LessOrEqual", compare_swapped<pairing::greater_or_equal>},
        {"Equal", equal},
        {"And", test_constants<std::logical_and<>>},
        {"Or", test_constants<std::logical_or<>>},
        {"Xor", test_constants<std::not_equal_to<>>},
        {"Not", logical_not},
        {"Where", where},
    };
}

}  // namespace netbake::generator::importing
