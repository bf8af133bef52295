/// Operators that only move values. Each says where every value of its result comes from, which serves constants and
/// rows alike.

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

/// Without `perm` the axes are reversed.
tensor transpose(node_call& call) {
    const tensor& x = call.input();
    indices order = x.shape.axes_from(0);
    std::ranges::reverse(order);
    if (const auto given = call.attribute("perm")) order = x.shape.axes(given->as_integers());
    if (order.size() != x.shape.rank()) throw error("its perm does not suit the shape " + x.shape.describe());
    return transposed(call.builder, x, order);
}

/// Gives an axis `count` places, of which the k-th is its old place `source(k)`.
tensor chosen_along(graph_builder& builder, const tensor& x, std::size_t axis, std::size_t count,
                    const std::function<std::size_t(std::size_t)>& source) {
    x.shape.check_within_rows(axis);
    tensor_shape shape = x.shape;
    shape.sizes[axis] = count;
    return builder.pick_by_axes(x, shape, [&](std::size_t each_axis, std::size_t place) {
        const std::size_t old_place = each_axis == axis ? source(place) : place;
        return old_place * x.shape.stride(each_axis);
    });
}

/// As in Python: `end` is left out, and a negative place counts from the end of the axis.
struct slice_bounds {
    std::int64_t start;
    std::int64_t end;
    std::int64_t step;
};

/// Whether a slice along the batch axis takes every row. Exporters write "to the end" as the largest int32 or int64.
bool takes_all_rows(const graph_builder& builder, std::int64_t size_per_row, const slice_bounds& bounds) {
    std::int64_t batch_end = std::numeric_limits<std::int32_t>::max();
    if (builder.fixed_batch_size) batch_end = size_per_row * static_cast<std::int64_t>(*builder.fixed_batch_size);
    return bounds.start == 0 && bounds.step == 1 && bounds.end >= batch_end;
}

tensor sliced(graph_builder& builder, const tensor& x, std::size_t axis, const slice_bounds& bounds) {
    if (bounds.step == 0) throw error("it has a step of 0");
    const auto size = static_cast<std::int64_t>(x.shape.sizes[axis]);
    if (size == 0 || (axis == x.shape.batch_axis && takes_all_rows(builder, size, bounds))) return x;

    const bool goes_forward = bounds.step > 0;
    const auto from_front = [&](std::int64_t place) { return place < 0 ? place + size : place; };
    const std::int64_t highest = goes_forward ? size : size - 1;
    const std::int64_t start = std::clamp<std::int64_t>(from_front(bounds.start), 0, highest);
    const std::int64_t end = std::clamp<std::int64_t>(from_front(bounds.end), goes_forward ? 0 : -1, highest);
    const std::int64_t distance = std::max<std::int64_t>(goes_forward ? end - start : start - end, 0);
    const std::int64_t stride = std::abs(bounds.step);
    const std::size_t count = to_size((distance + stride - 1) / stride);
    return chosen_along(builder, x, axis, count,
                        [&](std::size_t k) { return to_size(start + static_cast<std::int64_t>(k) * bounds.step); });
}

tensor slice(node_call& call) {
    constexpr std::int64_t inputs_since = 10;
    tensor x = call.input();
    const std::optional<integers> starts = call.attribute_or_input("starts", 1, inputs_since);
    const std::optional<integers> ends = call.attribute_or_input("ends", 2, inputs_since);
    if (!starts || !ends) throw error("its starts or ends are missing");

    integers leading_axes(starts->size());
    std::iota(leading_axes.begin(), leading_axes.end(), 0);
    const indices axes = x.shape.axes(call.attribute_or_input("axes", 3, inputs_since).value_or(leading_axes));
    const integers steps = call.has_input(4) ? call.constant_input(4).as_integers() : integers(axes.size(), 1);
    if (starts->size() != axes.size() || ends->size() != axes.size() || steps.size() != axes.size())
        throw error("its starts, ends, axes and steps differ in length");

    for (std::size_t k = 0; k < axes.size(); ++k)
        x = sliced(call.builder, x, axes[k], {(*starts)[k], (*ends)[k], steps[k]});
    return x;
}

/// Where no sizes are given the parts are equal, but from opset 18 on the last may be smaller.
indices split_sizes(node_call& call, std::size_t total) {
    const std::size_t count = call.node.outputs.size();
    indices sizes;
    if (const auto given = call.attribute_or_input("split", 1, 13)) {
        for (const std::int64_t size : *given) sizes.push_back(to_size(size));
    } else if (call.node.opset >= 18) {
        if (call.integer("num_outputs") != std::ssize(call.node.outputs))
            throw error("num_outputs is not its count of outputs");
        const std::size_t full_size = (total + count - 1) / count;
        for (std::size_t left = total; sizes.size() < count; left -= sizes.back())
            sizes.push_back(std::min(left, full_size));
    } else {
        sizes.assign(count, total / count);
    }
    if (sizes.size() != count || std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) != total)
        throw error(fmt::format("its sizes do not split {} values among {} outputs", total, count));
    return sizes;
}

tensor split(node_call& call) {
    const tensor& x = call.input();
    const std::size_t axis = x.shape.axis(call.integer("axis", 0));
    x.shape.check_within_rows(axis);
    std::vector<tensor> parts;
    std::size_t first = 0;
    for (const std::size_t size : split_sizes(call, x.shape.sizes[axis])) {
        parts.push_back(chosen_along(call.builder, x, axis, size, [&](std::size_t k) { return first + k; }));
        first += size;
    }
    call.further_outputs.assign(parts.begin() + 1, parts.end());
    return parts.front();
}

/// The places are constants, or else a class's number, which looks up its label.
tensor gather(node_call& call) {
    const std::size_t axis = call.any_input(0).shape.axis(call.integer("axis", 0));
    if (call.any_input(1).kind == role::label) return relabelled(call.builder, call.any_input(0), call.any_input(1));
    return gathered(call.builder, call.input(), axis, call.constant_input(1));
}

/// A constant may be repeated once for each row, and then gains a batch axis.
tensor tile(node_call& call) {
    const tensor& x = call.input();
    const tensor_shape repeats = shape_from_sizes(call.input(1));
    if (repeats.rank() != x.shape.rank()) throw error("its repeats do not suit the shape " + x.shape.describe());

    tensor_shape shape = repeats;
    if (x.shape.batch_axis) {
        if (repeats.batch_axis || repeats.sizes[*x.shape.batch_axis] != 1) throw mixes_rows();
        shape.batch_axis = x.shape.batch_axis;
    }
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) shape.sizes[axis] *= x.shape.sizes[axis];
    return call.builder.pick_by_axes(x, shape, [&](std::size_t axis, std::size_t place) {
        return place % x.shape.sizes[axis] * x.shape.stride(axis);
    });
}

tensor concat(node_call& call) {
    const std::size_t axis = call.input().shape.axis(call.integer("axis"));
    return concatenated(call.builder, call.inputs(), axis);
}

tensor expand(node_call& call) {
    const tensor& x = call.input();
    return broadcast_to(call.builder, x, broadcast_shape(x.shape, shape_from_sizes(call.input(1))));
}

/// With axes of size 1 in front, up to this rank.
tensor_shape padded(tensor_shape shape, std::size_t rank) {
    const std::size_t added = rank - shape.rank();
    shape.sizes.insert(shape.sizes.begin(), added, 1);
    if (shape.batch_axis) *shape.batch_axis += added;
    return shape;
}

/// The batch axis does not, although its size for one row may be 1.
bool can_stretch(const tensor_shape& shape, std::size_t axis) {
    return shape.sizes[axis] == 1 && shape.batch_axis != axis;
}

/// The shape of the parts when they are laid end to end along the axis.
tensor_shape concatenated_shape(std::span<const tensor> parts, std::size_t axis) {
    const tensor_shape& first = parts.front().shape;
    tensor_shape whole = first;
    whole.sizes[axis] = 0;
    for (const tensor& part : parts) {
        part.shape.check_within_rows(axis);
        tensor_shape expected = first;
        if (part.shape.rank() == first.rank()) expected.sizes[axis] = part.shape.sizes[axis];
        if (part.shape != expected) throw shape_mismatch(first, part.shape);
        whole.sizes[axis] += part.shape.sizes[axis];
    }
    return whole;
}

}  // namespace

tensor_shape broadcast_shape(const tensor_shape& a, const tensor_shape& b) {
    const std::size_t rank = std::max(a.rank(), b.rank());
    const tensor_shape left = padded(a, rank);
    const tensor_shape right = padded(b, rank);
    if (left.batch_axis && right.batch_axis && left.batch_axis != right.batch_axis) throw mixes_rows();

    tensor_shape result{left.sizes, left.batch_axis ? left.batch_axis : right.batch_axis};
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const bool are_alike =
            left.sizes[axis] == right.sizes[axis] && (left.batch_axis == axis) == (right.batch_axis == axis);
        if (can_stretch(left, axis)) {
            result.sizes[axis] = right.sizes[axis];
        } else if (!can_stretch(right, axis) && !are_alike) {
            throw shape_mismatch(a, b);
        }
    }
    return result;
}

tensor broadcast_to(graph_builder& builder, const tensor& x, const tensor_shape& shape) {
    if (broadcast_shape(x.shape, shape) != shape) throw shape_mismatch(x.shape, shape);
    const tensor_shape own = padded(x.shape, shape.rank());
    return builder.pick_by_axes(x, shape, [&](std::size_t axis, std::size_t place) {
        return own.sizes[axis] == 1 ? 0 : place * own.stride(axis);
    });
}

tensor transposed(graph_builder& builder, const tensor& x, const indices& order) {
    return builder.pick_by_axes(x, x.shape.with_axes(order), [&](std::size_t axis, std::size_t place) {
        return place * x.shape.stride(order[axis]);
    });
}

tensor concatenated(graph_builder& builder, std::span<const tensor> parts, std::size_t axis) {
    if (parts.size() == 1) return parts.front();
    tensor_shape shape = concatenated_shape(parts, axis);
    builder.count_values(shape.count());

    // Seen as matrices whose lines span the axis and those after it, the parts stand side by side.
    indices from(shape.count());
    const std::size_t line_length = shape.count(axis);
    std::size_t first_column = 0;
    std::size_t first_value = 0;  // of the part, among the values of all the parts
    for (const tensor& part : parts) {
        const std::size_t columns = part.shape.count(axis);
        const std::size_t count = part.shape.count();
        for (std::size_t k = 0; k < count; ++k)
            from[k / columns * line_length + first_column + k % columns] = first_value + k;
        first_column += columns;
        first_value += count;
    }
    return builder.pick(builder.join(parts), std::move(shape), std::move(from));
}

tensor gathered(graph_builder& builder, const tensor& x, std::size_t axis, const tensor& places) {
    x.shape.check_within_rows(axis);
    const auto size = static_cast<std::int64_t>(x.shape.sizes[axis]);
    indices wanted;
    for (const std::int64_t place : places.as_integers()) {
        if (place < -size || place >= size)
            throw error(fmt::format("the index {} is outside an axis of {} values", place, size));
        wanted.push_back(to_size(place < 0 ? place + size : place));
    }
    tensor result = chosen_along(builder, x, axis, wanted.size(), [&](std::size_t k) { return wanted[k]; });

    indices& sizes = result.shape.sizes;
    const auto gap = sizes.erase(sizes.begin() + static_cast<std::ptrdiff_t>(axis));
    sizes.insert(gap, places.shape.sizes.begin(), places.shape.sizes.end());
    if (x.shape.batch_axis > axis) result.shape.batch_axis = *x.shape.batch_axis + places.shape.rank() - 1;
    return result;
}

operator_table layout_operators() {
    return {
        {"Transpose", transpose}, {"Slice", slice},   {"Split", split},   {"Gather", gather},
        {"Tile", tile},           {"Concat", concat}, {"Expand", expand},
    };
}

}  // namespace netbake::generator::importing
