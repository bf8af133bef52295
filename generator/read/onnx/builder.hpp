#pragma once

/// The few steps that every operator is made of. Each computes its result at once where its operands are constants,
/// and adds nodes to the model's graph otherwise. Everything that is made passes through here, so this is also where
/// the limits are enforced.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "onnx/file.hpp"
#include "onnx/limits.hpp"

namespace netbake::generator::importing {

class graph_builder {
public:
    graph network;
    precision number_type = precision::f32;       ///< the least that computes what the file does
    std::optional<std::size_t> fixed_batch_size;  ///< set where the file's shapes hold the batch size as a number

    graph_builder(std::size_t input_count, std::optional<std::size_t> batch_size);

    /// Counts values that are about to be made, and refuses them past the limit.
    void count_values(std::size_t count);

    tensor load(const stored_tensor& stored);

    /// Rounds the numbers to the type.
    tensor constant(tensor_shape shape, element_type type, constant_data values);
    tensor scalar(double number) { return constant({}, element_type::float64, {{number}}); }

    /// A constant of x's shape, with each of x's numbers changed.
    tensor map_constant(const tensor& x, element_type type, const std::function<double(double)>& change);

    /// A new node, with the shape and the type of `like`. Refuses work on integers that real numbers would do
    /// otherwise.
    tensor step(operation op, std::vector<node_id> operands, const tensor& like);

    /// The node that gives x's values. A constant is given one.
    node_id node_of(const tensor& x);

    /// y[k] = x[from[k]], with both flattened.
    tensor pick(const tensor& x, tensor_shape shape, indices from);

    /// How far into x it leads to go to this place along this axis of the result.
    using offset_rule = std::function<std::size_t(std::size_t axis, std::size_t place)>;

    /// Picks each value of the result from the sum, over the result's axes, of the offsets of its places. Slices,
    /// transposes and broadcasts all have this form.
    tensor pick_by_axes(const tensor& x, tensor_shape shape, const offset_rule& offset);

    /// `count` values from `first` on, as a list.
    tensor part(const tensor& x, std::size_t first, std::size_t count);

    /// All their values, as one list.
    tensor join(std::span<const tensor> parts);

    /// Applies an operation to each run of `width` values. The results fill `shape`, in equal shares.
    tensor apply_to_groups(const tensor& x, std::size_t width, const operation& op, tensor_shape shape);

    /// Applies a function of one value to each value.
    tensor apply(const tensor& x, const operation& op);

private:
    void count_row_values(std::size_t count);
    void check_integer_step(const operation& op, element_type type);

    std::size_t values_left_ = free_values;
    std::size_t stored_values_ = 0;
    std::size_t row_values_ = 0;
};

}  // namespace netbake::generator::importing
