#pragma once

/// The kinds of step in a program. Below, x is a step's operand, or a and b its two, and y is the row that it yields.

#include <optional>
#include <variant>

#include "model/row_math.hpp"
#include "program/constants.hpp"
#include "program/targets.hpp"

namespace netbake::generator {

/// A function of one number, and which of its formulas computes it.
struct formula {
    scalar_function function{};
    bool is_rough = false;   ///< the cheaper formula, which only some activations have
    bool is_hidden = false;  ///< unless it is rough, the formula for values that only dense layers read

    bool is(activation kind) const {
        const auto* const op = std::get_if<activation_op>(&function);
        return op != nullptr && op->function == kind;
    }
};

// Steps in floating point.

/// The caller's inputs.
struct input_step {};

/// y = activation(W x + bias)
struct dense_step {
    layer_id layer = 0;
    formula activation{};

    /// The same weights in a dynamic encoding that gains only on some targets, which take it in place of `layer`.
    std::optional<layer_id> shortcut_layer{};
    target_set shortcut_targets{};

    layer_id layer_on(instruction_choice where) const { return shortcut_targets.has(where) ? *shortcut_layer : layer; }
};

/// y = x - offset. It stays apart from the layer after it, to keep the digits of an input that is far from zero.
struct centre_step {
    array_id offset = 0;
};

/// y = (x - offset) * gain + shift
struct scale_step {
    array_id offset = 0;
    array_id gain = 0;
    array_id shift = 0;
};

/// y = function(x), value by value. With purelin it is a copy.
struct apply_step {
    formula function{};
};

struct softmax_step {
    bool gives_logarithm = false;
};

/// y = (x - mean) / sqrt(variance + epsilon)
struct norm_step {
    norm_op norm;
};

/// Combines a and b, value by value. Either or both may be a tangent.
struct pairwise_step {
    pairing kind = pairing::add;
};

/// y[k] = x[positions[k]]. It may be a tangent.
struct pick_step {
    array_id positions = 0;
};

/// a, then b. Both are tangents, or neither is.
struct join_step {};

/// The array's values. It has no operand.
struct constant_step {
    array_id values = 0;
};

// Steps that only derivatives need.

/// y = function'(a), where b is function(a).
struct slope_step {
    formula function{};
};

/// Every y is 1 / sqrt(variance + epsilon), the factor by which this norm scales x.
struct norm_factor_step {
    norm_op norm;
};

/// The tangent of the inputs: 1 for the input that it is taken by, and 0 for the others.
struct unit_tangent_step {};

/// The tangent of something that no input moves.
struct zero_tangent_step {};

/// y = W a, for a tangent a. If there is a second operand, y is multiplied by it, value by value.
struct dense_tangent_step {
    layer_id layer = 0;
};

/// Every y is `factor` times the sum of the tangent x.
struct row_sum_step {
    double factor = 1;
};

// Steps of an integer program, which has them in this order, with one of its two endings. Picks and joins may stand
// between the blocks of its layers.
// quantise/fixed_point.hpp has the arithmetic of each.

/// From floats to the caller's integers: y = round((x - centre) * gain / 2), held within their range.
struct quantize_step {
    array_id centre = 0;
    array_id gain = 0;
};

/// Widens the caller's integers to the 16 bits that layers read.
struct integer_inputs_step {};

/// What becomes of a neuron's net input.
enum class integer_activation {
    linear,
    relu,
    table,  ///< interpolated in a table, whose ends hold beyond it
    ramp,   ///< the same, but it goes on as a straight line above the table
    last,   ///< linear, and with all 16 bits because no layer follows
};

struct integer_dense_step {
    layer_id layer = 0;
    integer_activation activation = integer_activation::linear;
    std::optional<array_id> table{};
};

/// Rounds away `shift` bits, which leaves the caller's integers.
struct integer_outputs_step {
    int shift = 0;
};

/// Softmax, in the caller's integers. `factor` turns a distance below the peak into a position in the table of e^-x.
struct integer_softmax_step {
    array_id table = 0;
    std::int32_t factor = 0;
};

/// y = (x + centre) * unit. A NaN among the program's inputs makes every y NaN, since integers cannot carry it.
struct dequantize_step {
    array_id centre = 0;
    array_id unit = 0;
};

using step_kind =
    std::variant<input_step, dense_step, centre_step, scale_step, apply_step, softmax_step, norm_step, pairwise_step,
                 pick_step, join_step, constant_step, slope_step, norm_factor_step, unit_tangent_step,
                 zero_tangent_step, dense_tangent_step, row_sum_step, quantize_step, integer_inputs_step,
                 integer_dense_step, integer_outputs_step, integer_softmax_step, dequantize_step>;

}  // namespace netbake::generator
