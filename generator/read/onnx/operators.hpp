#pragma once

/// The ONNX operators, in a table for each family, and the pieces that the families share. What each operator means is
/// defined in Operators.md and Operators-ml.md of the ONNX project, as are the defaults of its attributes.
///
/// To add an operator, write a function from a `node_call` to its first output, and list it in its family's table. It
/// must compute what the operator is, and not an identity that cancels, underflows or saturates where the operator does
/// not. If the graph's steps cannot, it throws an `error` that says why; the caller adds the node's name.

#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string_view>

#include "onnx/call.hpp"

namespace netbake::generator::importing {

using operator_function = std::function<tensor(node_call&)>;

/// A name outside the default domain opens with its domain, as in "ai.onnx.ml/Scaler".
using operator_table = std::map<std::string_view, operator_function>;

// constants.cpp

operator_table constant_operators();

/// The shape that a list of sizes describes.
tensor_shape shape_from_sizes(const tensor& sizes);

// reshaping.cpp

operator_table reshaping_operators();

// layout.cpp

operator_table layout_operators();

/// The shape to which NumPy's rules stretch the two.
tensor_shape broadcast_shape(const tensor_shape& a, const tensor_shape& b);
tensor broadcast_to(graph_builder& builder, const tensor& x, const tensor_shape& shape);

/// Axis k of the result is axis order[k] of x.
tensor transposed(graph_builder& builder, const tensor& x, const indices& order);
tensor concatenated(graph_builder& builder, std::span<const tensor> parts, std::size_t axis);

/// Replaces an axis by those of the constant `places`, which says what to take from it.
tensor gathered(graph_builder& builder, const tensor& x, std::size_t axis, const tensor& places);

// arithmetic.cpp. The operands are broadcast, and either may be a constant.

operator_table arithmetic_operators();

using binary_function = tensor (*)(graph_builder&, const tensor&, const tensor&);

tensor add(graph_builder& builder, const tensor& a, const tensor& b);
tensor subtract(graph_builder& builder, const tensor& a, const tensor& b);
tensor multiply(graph_builder& builder, const tensor& a, const tensor& b);
tensor divide(graph_builder& builder, const tensor& a, const tensor& b);
tensor maximum(graph_builder& builder, const tensor& a, const tensor& b);
tensor minimum(graph_builder& builder, const tensor& a, const tensor& b);

/// gain x + shift
tensor scaled(graph_builder& builder, const tensor& x, double gain, double shift = 0);
tensor clipped(graph_builder& builder, const tensor& x, double low, double high);
tensor square_root(graph_builder& builder, const tensor& x);

/// One pairwise node, with the type of `a`.
tensor paired(graph_builder& builder, const tensor& a, const tensor& b, pairing kind);

/// A number in a constant, which may stand for that many times the batch size.
struct constant_number {
    double number;
    bool is_batch_multiple = false;

    /// Refuses a multiple of the batch size.
    double fixed() const;
};

/// Combines two constants, number by number, into one of the given type.
tensor fold(graph_builder& builder, const tensor& a, const tensor& b, element_type type,
            const std::function<constant_number(constant_number, constant_number)>& rule);

/// The same, for a rule that takes no multiples of the batch size.
tensor fold_numbers(graph_builder& builder, const tensor& a, const tensor& b, element_type type,
                    const std::function<double(double, double)>& rule);

// logic.cpp

operator_table logic_operators();

/// 1 where x is not 0, and 0 where it is, as truth values. x must depend on the row.
tensor is_nonzero(graph_builder& builder, const tensor& x);

/// `yes` where the constant `condition` is not 0, and `no` elsewhere.
tensor selected(graph_builder& builder, const tensor& condition, const tensor& yes, const tensor& no);

// activations.cpp

operator_table activation_operators();

// layers.cpp

operator_table layer_operators();

/// x W^T, for a constant matrix W with a row for each neuron.
tensor dense(graph_builder& builder, const tensor& x, const tensor& weights);

/// Applies an operation on a whole row, such as softmax, to each group of values that the axes span.
tensor apply_along(graph_builder& builder, const tensor& x, const indices& axes, const operation& op);

// reductions.cpp

operator_table reduction_operators();

/// How the values of a tensor fall into the groups that some of its axes span.
struct grouping {
    indices other_axes;
    std::size_t group_size = 1;
};

/// Refuses the batch axis, and an empty tensor.
grouping group_by(const tensor_shape& shape, const indices& axes);

/// The largest value along the axes, which stay with a size of 1.
tensor largest_along(graph_builder& builder, const tensor& x, const indices& axes);

enum class vector_norm { l1, l2 };

/// Divides by the norm along an axis. Where all the values are 0, they stay so.
tensor to_unit_length(graph_builder& builder, const tensor& x, std::size_t axis, vector_norm norm);

// classical.cpp

operator_table classical_operators();

/// The label that stands in the list `classes` at the place that `label` gives.
tensor relabelled(graph_builder& builder, const tensor& classes, const tensor& label);

}  // namespace netbake::generator::importing
