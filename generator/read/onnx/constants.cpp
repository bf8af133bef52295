// Operators that make constants, read shapes, change types or pass a value on.

#include <algorithm>
#include <cmath>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

tensor constant(call& c) {
    for (const std::string_view name :
         {"value", "value_float", "value_floats", "value_int", "value_ints", "value_string", "value_strings"}) {
        if (auto given = c.attribute(name)) return *std::move(given);
    }
    c.check_all_understood();
    throw error("it has no value");
}

tensor constant_of_shape(call& c) {
    const tensor filling = c.attribute("value").value_or(c.make.constant({}, element::float32, {{0}}));
    only_number(filling);
    return expanded(c.make, filling.with_shape({}), frame_from(c.input()));
}

tensor range(call& c) {
    const double start = only_number(c.constant_input(0)), step = only_number(c.constant_input(2));
    const double steps = std::ceil((only_number(c.constant_input(1)) - start) / step);
    const std::size_t count = to_size(std::max<std::int64_t>(to_integer(steps), 0));
    c.make.spend(count);
    std::vector<double> numbers(count);
    for (std::size_t k = 0; k < count; ++k) numbers[k] = start + static_cast<double>(k) * step;
    return c.make.constant({{count}}, c.input().type, {std::move(numbers)});
}

tensor shape(call& c) {
    const frame& whole = c.any_input(0).shape;
    const std::int64_t rank = std::ssize(whole.sizes);
    const auto bound = [&](std::string_view name, std::int64_t usual) {
        const std::int64_t given = c.whole(name, usual);
        return to_size(std::clamp<std::int64_t>(given < 0 ? given + rank : given, 0, rank));
    };
    contents sizes;
    for (std::size_t axis = bound("start", 0), end = bound("end", rank); axis < end; ++axis) {
        sizes.numbers.push_back(static_cast<double>(whole.sizes[axis]));
        sizes.counts_rows.push_back(axis == whole.batch_axis);
    }
    const std::size_t count = sizes.size();
    return c.make.constant({{count}}, element::int64, std::move(sizes));
}

tensor size(call& c) {
    const frame& whole = c.any_input(0).shape;
    return c.make.constant({}, element::int64, {{static_cast<double>(whole.count())}, {whole.batch_axis.has_value()}});
}

/// A row's values keep the model's precision, whichever real type they are cast to.
tensor cast(call& c, element type) {
    c.accept({"saturate", "round_mode"});  // of 8-bit floats, which are refused
    const tensor& given = c.any_input(0);
    if (given.type == type || (given.kind == role::label && type == element::text)) return given;
    tensor x = given.kind == role::label && given.type != element::text ? given : c.input();
    if (type == element::text) throw error("it casts numbers to strings, which is not supported");
    if (x.held) {
        if (type == element::boolean && !x.held->counts_rows.empty()) throw depends_on_batch_size();
        x.held = c.make.constant({}, type, *x.held).held;
    } else if (!is_real(type) && (is_real(x.type) || type != element::int64)) {
        throw error("it rounds values that depend on the model's inputs, which is not supported");
    }
    x.type = type;
    return x;
}

tensor dropout(call& c) {
    c.accept({"seed"});
    const bool has_inputs = c.node.opset >= 12;
    const double ratio = !has_inputs ? c.real("ratio", 0.5) : c.has_input(1) ? only_number(c.constant_input(1)) : 0.5;
    if (has_inputs && c.has_input(2) && only_number(c.constant_input(2)) != 0 && ratio != 0)
        throw error("it drops values at random, as in training", "call model.eval() before the export");
    return c.input();
}

}  // namespace

frame frame_from(const tensor& sizes) {
    if (sizes.node) throw error("a shape depends on the model's inputs");
    if (sizes.shape.batch_axis) throw depends_on_batch_size();
    frame shape;
    for (std::size_t axis = 0; axis < std::min(sizes.held->size(), max_rank + 1); ++axis) {
        shape.sizes.push_back(to_size(to_integer(sizes.held->numbers[axis])));
        if (!sizes.held->counts_rows_at(axis)) continue;
        if (shape.batch_axis) throw mixes_rows();
        shape.batch_axis = axis;
    }
    shape.count();
    return shape;
}

operator_table constant_operators() {
    return {
        {"Constant", constant},
        {"ConstantOfShape", constant_of_shape},
        {"Range", range},
        {"Shape", shape},
        {"Size", size},
        {"Cast", [](call& c) { return cast(c, element_numbered(c.whole("to"))); }},
        {"CastLike", [](call& c) { return cast(c, c.any_input(1).type); }},
        {"Identity", [](call& c) { return c.any_input(0); }},
        {"Dropout", dropout},
    };
}

}  // namespace netbake::generator::importing
