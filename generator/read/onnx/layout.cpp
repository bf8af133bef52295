// Operators that only move values. Each says where a value comes from, which serves constants and rows alike.

#include <algorithm>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

error misfit(const frame& a, const frame& b) {
    return error(fmt::format("the shapes {} and {} do not fit together", a.describe(), b.describe()));
}

/// A shape that loses a dynamic batch axis fits only a batch of one row, which is how every row is run.
tensor reshaped(const builder& make, const tensor& x, frame shape) {
    if (shape.count() != x.shape.count()) throw misfit(x.shape, shape);
    const auto before = x.shape.batch_axis, after = shape.batch_axis;
    if (after ? !before || x.shape.count(0, *before) != shape.count(0, *after) : before && make.fixed_rows)
        throw mixes_rows();
    return x.with_shape(std::move(shape));
}

/// Finds the axis along which a fixed batch lies in a shape that is given for the whole of it.
void divide_among_rows(frame& shape, const frame& before, std::size_t rows) {
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
        if (shape.sizes[axis] % rows != 0 || shape.count(0, axis) != before.count(0, *before.batch_axis)) continue;
        shape.sizes[axis] /= rows;
        shape.batch_axis = axis;
        return;
    }
    throw mixes_rows();
}

tensor reshape(call& c) {
    const tensor &x = c.any_input(0), &wanted = c.input(1);
    if (wanted.node) throw error("the new shape depends on the model's inputs");
    const bool copies_zeros = c.whole("allowzero", 0) == 0;
    contents sizes = *wanted.held;
    sizes.counts_rows.resize(sizes.size());
    std::optional<std::size_t> inferred;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        if (sizes.numbers[axis] == -1 && !inferred && !sizes.counts_rows[axis]) {
            inferred = axis;
            sizes.numbers[axis] = 1;
        } else if (sizes.numbers[axis] == 0 && copies_zeros && axis < x.shape.rank()) {
            sizes.numbers[axis] = static_cast<double>(x.shape.sizes[axis]);
            sizes.counts_rows[axis] = axis == x.shape.batch_axis;
        }
    }
    frame shape = frame_from(c.make.constant(wanted.shape, wanted.type, std::move(sizes)));
    const bool seeks_batch = x.shape.batch_axis && !shape.batch_axis;
    const std::size_t rows = seeks_batch ? c.make.fixed_rows.value_or(1) : 1;
    if (inferred && shape.count() > 0) shape.sizes[*inferred] = x.shape.count() * rows / shape.count();
    if (rows > 1) {
        divide_among_rows(shape, x.shape, rows);
    } else if (seeks_batch) {
        shape.batch_axis = inferred;
    }
    return reshaped(c.make, x, std::move(shape));
}

tensor flatten(call& c) {
    const tensor& x = c.any_input(0);
    const std::int64_t given = c.whole("axis", 1);
    const std::size_t axis = given == std::ssize(x.shape.sizes) ? x.shape.rank() : x.shape.axis(given);
    frame shape{{x.shape.count(0, axis), x.shape.count(axis)}};
    if (x.shape.batch_axis) shape.batch_axis = *x.shape.batch_axis < axis ? 0 : 1;
    return reshaped(c.make, x, std::move(shape));
}

tensor squeeze(call& c) {
    const tensor& x = c.any_input(0);
    const indices named = x.shape.axes(c.moved_list("axes", 1, 13).value_or(integers{}));
    frame shape;
    for (std::size_t axis = 0; axis < x.shape.rank(); ++axis) {
        const bool is_batch = axis == x.shape.batch_axis;
        if (named.empty() ? x.shape.sizes[axis] == 1 && !is_batch : std::ranges::count(named, axis) > 0) continue;
        if (is_batch) shape.batch_axis = shape.rank();
        shape.sizes.push_back(x.shape.sizes[axis]);
    }
    return reshaped(c.make, x, std::move(shape));
}

tensor unsqueeze(call& c) {
    const tensor& x = c.any_input(0);
    const auto given = c.moved_list("axes", 1, 13);
    if (!given) throw error("its axes are missing");
    frame shape{indices(x.shape.rank() + given->size(), 1)};
    shape.count();
    const indices added = shape.axes(*given);
    for (std::size_t axis = 0, old = 0; axis < shape.rank(); ++axis) {
        if (std::ranges::count(added, axis) > 0) continue;
        if (old == x.shape.batch_axis) shape.batch_axis = axis;
        shape.sizes[axis] = x.shape.sizes[old++];
    }
    return x.with_shape(std::move(shape));
}

tensor transpose(call& c) {
    const tensor& x = c.input();
    indices order(x.shape.rank());
    std::iota(order.rbegin(), order.rend(), 0);
    if (const auto given = c.attribute("perm")) order = x.shape.axes(given->whole_numbers());
    if (order.size() != x.shape.rank()) throw error("its perm does not suit the shape " + x.shape.describe());
    return transposed(c.make, x, order);
}

/// Takes `count` places along an axis, which `source` gives one by one.
tensor chosen_along(builder& make, const tensor& x, std::size_t axis, std::size_t count, auto source) {
    x.shape.check_within_rows(axis);
    frame shape = x.shape;
    shape.sizes[axis] = count;
    return make.gather(x, shape, [&](std::size_t k, std::size_t place) {
        return (k == axis ? source(place) : place) * x.shape.stride(k);
    });
}

tensor sliced(builder& make, const tensor& x, std::size_t axis, std::int64_t start, std::int64_t end,
              std::int64_t step) {
    if (step == 0) throw error("it has a step of 0");
    const auto size = static_cast<std::int64_t>(x.shape.sizes[axis]);
    const std::int64_t batch_end =
        make.fixed_rows ? size * static_cast<std::int64_t>(*make.fixed_rows) : std::numeric_limits<std::int32_t>::max();
    if (size == 0 || (axis == x.shape.batch_axis && start == 0 && step == 1 && end >= batch_end)) return x;
    const std::int64_t last = step > 0 ? size : size - 1;
    start = std::clamp<std::int64_t>(start < 0 ? start + size : start, 0, last);
    end = std::clamp<std::int64_t>(end < 0 ? end + size : end, step > 0 ? 0 : -1, last);
    const std::int64_t count = std::max<std::int64_t>((end - start + step + (step > 0 ? -1 : 1)) / step, 0);
    return chosen_along(make, x, axis, to_size(count),
                        [&](std::size_t place) { return to_size(start + static_cast<std::int64_t>(place) * step); });
}

tensor slice(call& c) {
    tensor x = c.input();
    const auto starts = c.moved_list("starts", 1, 10), ends = c.moved_list("ends", 2, 10);
    if (!starts || !ends) throw error("its starts or ends are missing");
    integers leading(starts->size());
    std::iota(leading.begin(), leading.end(), 0);
    const indices axes = x.shape.axes(c.moved_list("axes", 3, 10).value_or(leading));
    const integers steps = c.has_input(4) ? c.constant_input(4).whole_numbers() : integers(axes.size(), 1);
    if (starts->size() != axes.size() || ends->size() != axes.size() || steps.size() != axes.size())
        throw error("its starts, ends, axes and steps differ in length");
    for (std::size_t k = 0; k < axes.size(); ++k) x = sliced(c.make, x, axes[k], (*starts)[k], (*ends)[k], steps[k]);
    return x;
}

indices split_sizes(call& c, std::size_t total) {
    const std::size_t count = c.node.outputs.size();
    indices sizes;
    if (const auto given = c.moved_list("split", 1, 13)) {
        std::ranges::transform(*given, std::back_inserter(sizes), to_size);
    } else if (c.node.opset >= 18) {
        if (c.whole("num_outputs") != std::ssize(c.node.outputs))
            throw error("num_outputs is not its count of outputs");
        for (std::size_t left = total; sizes.size() < count; left -= sizes.back())
            sizes.push_back(std::min(left, (total + count - 1) / count));
    } else {
        sizes.assign(count, total / count);
    }
    if (sizes.size() != count || std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}) != total)
        throw error(fmt::format("its sizes do not split {} values among {} outputs", total, count));
    return sizes;
}

tensor split(call& c) {
    const tensor& x = c.input();
    const std::size_t axis = x.shape.axis(c.whole("axis", 0));
    x.shape.check_within_rows(axis);
    std::vector<tensor> parts;
    for (std::size_t first = 0; const std::size_t size : split_sizes(c, x.shape.sizes[axis])) {
        parts.push_back(chosen_along(c.make, x, axis, size, [&](std::size_t place) { return first + place; }));
        first += size;
    }
    c.further_outputs.assign(parts.begin() + 1, parts.end());
    return parts.front();
}

tensor gather(call& c) {
    const std::size_t axis = c.any_input(0).shape.axis(c.whole("axis", 0));
    if (c.any_input(1).kind == role::label) return relabelled(c.make, c.any_input(0), c.any_input(1));
    return taken(c.make, c.input(), axis, c.constant_input(1));
}

tensor tile(call& c) {
    const tensor& x = c.input();
    frame shape = frame_from(c.input(1));
    if (shape.rank() != x.shape.rank()) throw error("its repeats do not suit the shape " + x.shape.describe());
    if (x.shape.batch_axis) {
        if (shape.batch_axis || shape.sizes[*x.shape.batch_axis] != 1) throw mixes_rows();
        shape.batch_axis = x.shape.batch_axis;
    }
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) shape.sizes[axis] *= x.shape.sizes[axis];
    return c.make.gather(x, shape, [&](std::size_t axis, std::size_t place) {
        return place % x.shape.sizes[axis] * x.shape.stride(axis);
    });
}

/// With axes of size 1 in front, up to this rank.
frame padded(frame shape, std::size_t rank) {
    const std::size_t added = rank - shape.rank();
    shape.sizes.insert(shape.sizes.begin(), added, 1);
    if (shape.batch_axis) *shape.batch_axis += added;
    return shape;
}

}  // namespace

frame broadcast_frame(const frame& a, const frame& b) {
    const std::size_t rank = std::max(a.rank(), b.rank());
    frame shape = padded(a, rank);
    const frame other = padded(b, rank);
    if (shape.batch_axis && other.batch_axis && shape.batch_axis != other.batch_axis) throw mixes_rows();
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const auto stretches = [&](const frame& each) { return each.sizes[axis] == 1 && each.batch_axis != axis; };
        if (stretches(shape)) {
            shape.sizes[axis] = other.sizes[axis];
        } else if (!stretches(other) && (shape.sizes[axis] != other.sizes[axis] ||
                                         (shape.batch_axis == axis) != (other.batch_axis == axis))) {
            throw misfit(a, b);
        }
    }
    if (other.batch_axis) shape.batch_axis = other.batch_axis;
    return shape;
}

tensor expanded(builder& make, const tensor& x, const frame& shape) {
    if (broadcast_frame(x.shape, shape) != shape) throw misfit(x.shape, shape);
    const frame own = padded(x.shape, shape.rank());
    return make.gather(x, shape, [&](std::size_t axis, std::size_t place) {
        return own.sizes[axis] == 1 ? 0 : place * own.stride(axis);
    });
}

tensor transposed(builder& make, const tensor& x, const indices& order) {
    frame shape;
    for (const std::size_t axis : order) {
        if (axis == x.shape.batch_axis) shape.batch_axis = shape.rank();
        shape.sizes.push_back(x.shape.sizes[axis]);
    }
    return make.gather(x, shape,
                       [&](std::size_t axis, std::size_t place) { return place * x.shape.stride(order[axis]); });
}

tensor concatenated(builder& make, std::span<const tensor> parts, std::size_t axis) {
    if (parts.size() == 1) return parts.front();
    frame shape = parts.front().shape;
    shape.sizes[axis] = 0;
    for (const tensor& each : parts) {
        each.shape.check_within_rows(axis);
        frame alike = parts.front().shape;
        if (each.shape.rank() == alike.rank()) alike.sizes[axis] = each.shape.sizes[axis];
        if (each.shape != alike) throw misfit(parts.front().shape, each.shape);
        shape.sizes[axis] += each.shape.sizes[axis];
    }
    make.spend(shape.count());
    indices from(shape.count());
    const std::size_t line = shape.count(axis);
    for (std::size_t next = 0, start = 0; const tensor& each : parts) {
        const std::size_t run = each.shape.count(axis), count = each.shape.count();
        for (std::size_t k = 0; k < count; ++k) from[k / run * line + start + k % run] = next++;
        start += run;
    }
    return make.pick(make.join(parts), std::move(shape), std::move(from));
}

tensor taken(builder& make, const tensor& x, std::size_t axis, const tensor& places) {
    x.shape.check_within_rows(axis);
    const auto size = static_cast<std::int64_t>(x.shape.sizes[axis]);
    integers wanted = places.whole_numbers();
    for (std::int64_t& place : wanted) {
        if (place < -size || place >= size)
            throw error(fmt::format("the index {} is outside an axis of {} values", place, size));
        if (place < 0) place += size;
    }
    tensor result = chosen_along(make, x, axis, wanted.size(), [&](std::size_t k) { return to_size(wanted[k]); });
    indices& sizes = result.shape.sizes;
    sizes.insert(sizes.erase(sizes.begin() + static_cast<std::ptrdiff_t>(axis)), places.shape.sizes.begin(),
                 places.shape.sizes.end());
    if (x.shape.batch_axis > axis) result.shape.batch_axis = *x.shape.batch_axis + places.shape.rank() - 1;
    return result;
}

operator_table layout_operators() {
    return {
        {"Reshape", reshape},
        {"Flatten", flatten},
        {"Squeeze", squeeze},
        {"Unsqueeze", unsqueeze},
        {"Transpose", transpose},
        {"Slice", slice},
        {"Split", split},
        {"Gather", gather},
        {"Tile", tile},
        {"Concat", [](call& c) { return concatenated(c.make, c.inputs(), c.input().shape.axis(c.whole("axis"))); }},
        {"Expand",
         [](call& c) { return expanded(c.make, c.input(), broadcast_frame(c.input().shape, frame_from(c.input(1)))); }},
    };
}

}  // namespace netbake::generator::importing
