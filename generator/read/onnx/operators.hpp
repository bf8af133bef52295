#pragma once

/// The operators, a table for each family, and the pieces that the families share.

#include "onnx/call.hpp"

namespace netbake::generator::importing {

/// A name outside the default domain opens with its domain, as in "ai.onnx.ml/Scaler".
using operator_table = std::map<std::string_view, tensor (*)(call&)>;

operator_table constant_operators();
operator_table layout_operators();
operator_table arithmetic_operators();
operator_table activation_operators();
operator_table layer_operators();
operator_table classical_operators();

// Constants

/// The shape that a list of sizes describes.
frame frame_from(const tensor& sizes);

// Layout

frame broadcast_frame(const frame& a, const frame& b);
tensor expanded(builder& make, const tensor& x, const frame& shape);
tensor transposed(builder& make, const tensor& x, const indices& order);
tensor concatenated(builder& make, std::span<const tensor> parts, std::size_t axis);

/// Replaces an axis by those of `places`, which says what to take from it.
tensor taken(builder& make, const tensor& x, std::size_t axis, const tensor& places);

// Arithmetic, with broadcasting

tensor add(builder& make, const tensor& a, const tensor& b);
tensor subtract(builder& make, const tensor& a, const tensor& b);
tensor multiply(builder& make, const tensor& a, const tensor& b);
tensor divide(builder& make, const tensor& a, const tensor& b);
tensor larger(builder& make, const tensor& a, const tensor& b);
tensor smaller(builder& make, const tensor& a, const tensor& b);
tensor scaled(builder& make, const tensor& x, double gain, double shift = 0);
tensor clipped(builder& make, const tensor& x, double low, double high);
tensor square_root(builder& make, const tensor& x);

// Layers

/// x W^T, for a constant matrix with a row for each neuron.
tensor dense(builder& make, const tensor& x, const tensor& weights);

/// Applies a node, such as softmax, to each group of values that the axes span.
tensor along(builder& make, const tensor& x, const indices& axes, const operation& op);

/// Divides by the L1 or L2 norm along an axis, where that is not 0.
tensor to_unit_length(builder& make, const tensor& x, std::size_t axis, bool is_l2);

// Labels

/// The label that stands in `classes` at the place that `label` gives.
tensor relabelled(builder& make, const tensor& classes, const tensor& label);

}  // namespace netbake::generator::importing
