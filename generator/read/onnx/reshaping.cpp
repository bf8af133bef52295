/// Operators that give the same values another shape. They add no step to the graph, so all their work is to follow the
/// batch axis.

#include <algorithm>
#include <utility>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

/// Rows stay apart if as many values come before the batch axis as did.
tensor reshaped(const graph_builder& builder, const tensor& x, tensor_shape shape) {
    if (shape.count() != x.shape.count()) throw shape_mismatch(x.shape, shape);
    const std::optional<std::size_t> before = x.shape.batch_axis;
    const std::optional<std::size_t> after = shape.batch_axis;
    if (after && (!before || x.shape.count(0, *before) != shape.count(0, *after))) throw mixes_rows();
    // A shape that loses a dynamic batch axis fits only a batch of one row, which is how every row is run.
    if (before && !after && builder.fixed_batch_size) throw mixes_rows();
    return x.with_shape(std::move(shape));
}

/// Turns the shape of a whole batch of `rows` into that of one row, by finding the axis along which the rows lie.
void divide_among_rows(tensor_shape& shape, const tensor_shape& before, std::size_t rows) {
    const std::size_t values_in_front = before.count(0, *before.batch_axis);
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
        if (shape.sizes[axis] % rows != 0 || shape.count(0, axis) != values_in_front) continue;
        shape.sizes[axis] /= rows;
        shape.batch_axis = axis;
        return;
    }
    throw mixes_rows();
}

/// Among the sizes, 0 copies the old size of that axis, and -1 takes whatever is left.
tensor reshape(node_call& call) {
    const tensor& x = call.any_input(0);
    const tensor& wanted = call.input(1);
    if (!wanted.is_constant()) throw error("the new shape depends on the model's inputs");
    const bool copies_zeros = !call.flag("allowzero");

    constant_data sizes = *wanted.data;
    sizes.batch_multiples.resize(sizes.size());
    std::optional<std::size_t> inferred_axis;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        if (sizes.numbers[axis] == -1 && !inferred_axis && !sizes.batch_multiples[axis]) {
            inferred_axis = axis;
            sizes.numbers[axis] = 1;
        } else if (sizes.numbers[axis] == 0 && copies_zeros && axis < x.shape.rank()) {
            sizes.numbers[axis] = static_cast<double>(x.shape.sizes[axis]);
            sizes.batch_multiples[axis] = axis == x.shape.batch_axis;
        }
    }
    tensor_shape shape = shape_from_sizes(call.builder.constant(wanted.shape, wanted.type, std::move(sizes)));

    // Where the sizes do not say which axis is the batch, it is hidden in a fixed size or else in the inferred one.
    const bool seeks_batch = x.shape.batch_axis && !shape.batch_axis;
    const std::size_t rows = seeks_batch ? call.builder.fixed_batch_size.value_or(1) : 1;
    if (inferred_axis && shape.count() > 0) shape.sizes[*inferred_axis] = x.shape.count() * rows / shape.count();
    if (rows > 1) {
        divide_among_rows(shape, x.shape, rows);
    } else if (seeks_batch) {
        shape.batch_axis = inferred_axis;
    }
    return reshaped(call.builder, x, std::move(shape));
}

/// Makes a matrix whose rows span the axes before `axis`, which may be one past the last.
tensor flatten(node_call& call) {
    const tensor& x = call.any_input(0);
    const std::int64_t given = call.integer("axis", 1);
    const std::size_t axis = given == std::ssize(x.shape.sizes) ? x.shape.rank() : x.shape.axis(given);
    tensor_shape shape{{x.shape.count(0, axis), x.shape.count(axis)}};
    if (x.shape.batch_axis) shape.batch_axis = *x.shape.batch_axis < axis ? 0 : 1;
    return reshaped(call.builder, x, std::move(shape));
}

/// The axes of Squeeze and Unsqueeze were an attribute until opset 13.
std::optional<integers> given_axes(node_call& call) { return call.attribute_or_input("axes", 1, 13); }

/// Removes the named axes or, if none is named, all of size 1.
tensor squeeze(node_call& call) {
    const tensor& x = call.any_input(0);
    const indices named = x.shape.axes(given_axes(call).value_or(integers{}));
    indices kept = x.shape.axes_from(0);
    std::erase_if(kept, [&](std::size_t axis) {
        if (!named.empty()) return std::ranges::count(named, axis) > 0;
        return x.shape.sizes[axis] == 1 && axis != x.shape.batch_axis;
    });
    return reshaped(call.builder, x, x.shape.with_axes(kept));
}

/// Inserts axes of size 1, at places that are counted in the result.
tensor unsqueeze(node_call& call) {
    const tensor& x = call.any_input(0);
    const std::optional<integers> given = given_axes(call);
    if (!given) throw error("its axes are missing");
    tensor_shape shape{indices(x.shape.rank() + given->size(), 1)};
    shape.check_limits();

    const indices added = shape.axes(*given);
    std::size_t old_axis = 0;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
        if (std::ranges::count(added, axis) > 0) continue;
        if (old_axis == x.shape.batch_axis) shape.batch_axis = axis;
        shape.sizes[axis] = x.shape.sizes[old_axis];
        ++old_axis;
    }
    return x.with_shape(std::move(shape));
}

}  // namespace

operator_table reshaping_operators() {
    return {
        {"Reshape", reshape},
        {"Flatten", flatten},
        {"Squeeze", squeeze},
        {"Unsqueeze", unsqueeze},
    };
}

}  // namespace netbake::generator::importing
