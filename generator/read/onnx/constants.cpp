/// Operators that make constants, read shapes, change types or pass a value on.

#include <algorithm>
#include <cmath>
#include <utility>

#include "onnx/operators.hpp"

namespace netbake::generator::importing {
namespace {

tensor constant(node_call& call) {
    for (const std::string_view name :
         {"value", "value_float", "value_floats", "value_int", "value_ints", "value_string", "value_strings"}) {
        if (auto given = call.attribute(name)) return *std::move(given);
    }
    call.check_all_understood();  // names an attribute of another kind, such as a sparse value
    throw error("it has no value");
}

tensor constant_of_shape(node_call& call) {
    graph_builder& builder = call.builder;
    const tensor given = call.attribute("value").value_or(builder.constant({}, element_type::float32, {{0}}));
    const tensor filling = builder.constant({}, given.type, {{given.only_number()}});
    return broadcast_to(builder, filling, shape_from_sizes(call.input()));
}

tensor range(node_call& call) {
    const double start = call.constant_input(0).only_number();
    const double limit = call.constant_input(1).only_number();
    const double step = call.constant_input(2).only_number();
    const std::int64_t steps = to_integer(std::ceil((limit - start) / step));
    const std::size_t count = to_size(std::max<std::int64_t>(steps, 0));
    call.builder.count_values(count);
    std::vector<double> numbers(count);
    for (std::size_t k = 0; k < count; ++k) numbers[k] = start + static_cast<double>(k) * step;
    return call.builder.constant({{count}}, call.input().type, {std::move(numbers)});
}

/// The sizes of the axes from `start` to before `end`.
tensor shape(node_call& call) {
    const tensor_shape& whole = call.any_input(0).shape;
    const std::int64_t rank = std::ssize(whole.sizes);
    const auto within_rank = [&](std::int64_t axis) {
        return to_size(std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank));
    };
    const std::size_t start = within_rank(call.integer("start", 0));
    const std::size_t end = within_rank(call.integer("end", rank));

    constant_data sizes;
    for (std::size_t axis = start; axis < end; ++axis) {
        sizes.numbers.push_back(static_cast<double>(whole.sizes[axis]));
        sizes.batch_multiples.push_back(axis == whole.batch_axis);
    }
    const std::size_t count = sizes.size();
    return call.builder.constant({{count}}, element_type::int64, std::move(sizes));
}

tensor size(node_call& call) {
    const tensor_shape& whole = call.any_input(0).shape;
    constant_data count{.numbers = {static_cast<double>(whole.count())},
                        .batch_multiples = {whole.batch_axis.has_value()}};
    return call.builder.constant({}, element_type::int64, std::move(count));
}

/// A row's values keep the model's precision, whichever real type they are cast to.
tensor cast_row(graph_builder& builder, const tensor& x, element_type type) {
    if (type == element_type::boolean) return is_nonzero(builder, x);
    const bool widens_integer = !is_real(x.type) && type == element_type::int64;
    if (is_real(type) || x.type == element_type::boolean || widens_integer) return x.with_type(type);
    throw error("it rounds values that depend on the model's inputs, which is not supported");
}

tensor cast(node_call& call, element_type type) {
    call.ignore({"saturate", "round_mode"});  // of 8-bit floats, which are refused
    const tensor& given = call.any_input(0);
    if (given.type == type) return given;

    // A label is printed as text in any case.
    const bool is_label = given.kind == role::label;
    if (is_label && type == element_type::text) return given;
    if (type == element_type::text) throw error("it casts numbers to strings, which is not supported");

    const bool is_numeric_label = is_label && given.type != element_type::text;
    tensor x = is_numeric_label ? given : call.input();
    if (!x.data) return cast_row(call.builder, x, type);

    // What is converted is a constant's numbers, or the list of labels.
    if (type == element_type::boolean && !x.data->batch_multiples.empty()) throw depends_on_batch_size();
    x.data = call.builder.constant({}, type, *x.data).data;
    return x.with_type(type);
}

/// It does nothing, except in training. Before opset 12 it had no training mode, and its ratio was an attribute.
tensor dropout(node_call& call) {
    call.ignore({"seed"});
    if (call.node.opset < 12) {
        call.ignore({"ratio"});
        return call.input();
    }
    const double ratio = call.scalar_input(1, 0.5);
    const bool is_training = call.scalar_input(2, 0) != 0;
    if (is_training && ratio != 0)
        throw error("it drops values at random, as in training", "call model.eval() before the export");
    return call.input();
}

}  // namespace

tensor_shape shape_from_sizes(const tensor& sizes) {
    if (!sizes.is_constant()) throw error("a shape depends on the model's inputs");
    if (sizes.shape.batch_axis) throw depends_on_batch_size();
    // One axis past the limit is enough to have the shape refused.
    const std::size_t rank = std::min(sizes.data->size(), max_rank + 1);
    tensor_shape shape;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        shape.sizes.push_back(to_size(to_integer(sizes.data->numbers[axis])));
        if (!sizes.data->is_batch_multiple(axis)) continue;
        if (shape.batch_axis) throw mixes_rows();
        shape.batch_axis = axis;
    }
    shape.check_limits();
    return shape;
}

operator_table constant_operators() {
    return {
        {"Constant", constant},
        {"ConstantOfShape", constant_of_shape},
        {"Range", range},
        {"Shape", shape},
        {"Size", size},
        {"Cast", [](node_call& call) { return cast(call, element_type_numbered(call.integer("to"))); }},
        {"CastLike", [](node_call& call) { return cast(call, call.any_input(1).type); }},
        {"Identity", [](node_call& call) { return call.any_input(0); }},
        {"Dropout", dropout},
    };
}

}  // namespace netbake::generator::importing
