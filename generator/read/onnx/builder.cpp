#include "onnx/builder.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include <fmt/format.h>

namespace netbake::generator::importing {
namespace {

/// Folding a layer takes time as well as room. This many multiply-adds count as one value made.
constexpr std::size_t products_per_value = 64;

std::vector<std::span<const double>> parameters_of(const operation& op) {
    if (const auto* const layer = std::get_if<dense_op>(&op)) return {layer->weights, layer->bias};
    if (const auto* const map = std::get_if<affine_op>(&op)) return {map->offset, map->gain, map->shift};
    if (const auto* const row = std::get_if<constant_op>(&op)) return {row->values};
    return {};
}

/// Whether each result is one of the operands' values or a bound, and so fits their type.
bool only_selects(const operation& op) {
    if (const auto* const pair = std::get_if<pairwise_op>(&op))
        return pair->kind == pairing::maximum || pair->kind == pairing::minimum;
    if (const auto* const formula = std::get_if<function_op>(&op)) return formula->kind == function::clip;
    if (const auto* const alone = std::get_if<activation_op>(&op)) return alone->function == activation::relu;
    return std::holds_alternative<pick_op>(op) || std::holds_alternative<join_op>(op) ||
           std::holds_alternative<constant_op>(op);
}

/// Whether whole operands give whole results.
bool keeps_numbers_whole(const operation& op) {
    if (const auto* const pair = std::get_if<pairwise_op>(&op)) return pair->kind != pairing::divide;
    if (const auto* const formula = std::get_if<function_op>(&op)) return formula->kind == function::abs;
    const auto are_whole = [](std::span<const double> values) {
        return std::ranges::all_of(values, [](double value) { return value == std::trunc(value); });
    };
    const bool is_linear = std::holds_alternative<affine_op>(op) || std::holds_alternative<dense_op>(op);
    return is_linear && std::ranges::all_of(parameters_of(op), are_whole);
}

}  // namespace

graph_builder::graph_builder(std::size_t input_count, std::optional<std::size_t> batch_size)
    : network(input_count), fixed_batch_size(batch_size) {
    count_row_values(input_count);
}

void graph_builder::count_values(std::size_t count) {
    if (count > values_left_) {
        throw error(fmt::format("folding makes more than the limit of {} values, and {} for each that is stored",
                                free_values, values_per_stored));
    }
    values_left_ -= count;
}

void graph_builder::count_row_values(std::size_t count) {
    row_values_ += count;
    if (row_values_ > max_row_values)
        throw error(fmt::format("a row takes more than the limit of {} values in all", max_row_values));
}

tensor graph_builder::load(const stored_tensor& stored) {
    tensor loaded = stored();
    stored_values_ += loaded.data->size();
    if (stored_values_ > max_stored_values)
        throw error(fmt::format("the model stores more than the limit of {} values", max_stored_values));
    values_left_ += values_per_stored * loaded.data->size();
    return loaded;
}

tensor graph_builder::constant(tensor_shape shape, element_type type, constant_data values) {
    count_values(values.size());
    for (double& number : values.numbers) number = converted(number, type);
    if (std::ranges::count(values.batch_multiples, true) == 0) values.batch_multiples.clear();
    return {std::move(shape), type, {}, std::make_shared<const constant_data>(std::move(values))};
}

tensor graph_builder::map_constant(const tensor& x, element_type type, const std::function<double(double)>& change) {
    if (!x.is_constant()) throw needs_constants();
    std::vector<double> numbers = x.numbers();
    std::ranges::transform(numbers, numbers.begin(), change);
    return constant(x.shape, type, {std::move(numbers)});
}

/// The graph's numbers neither wrap around nor truncate. Sums and products in int64 do neither for any value that a
/// double holds exactly, so those are computed, in double.
void graph_builder::check_integer_step(const operation& op, element_type type) {
    if (is_real(type) || only_selects(op)) return;
    const std::string hint = "cast the values to float before this node";
    if (!keeps_numbers_whole(op)) throw error("it rounds integers that depend on the model's inputs", hint);
    if (type != element_type::int64)
        throw error("it computes with integers that depend on the model's inputs, and that may wrap around", hint);
    number_type = precision::f64;
}

tensor graph_builder::step(operation op, std::vector<node_id> operands, const tensor& like) {
    const std::size_t width = like.shape.count();
    if (width == 0) return constant(like.shape, like.type, {});
    count_row_values(width);
    if (network.nodes.size() > max_steps)
        throw error(fmt::format("a row takes more than the limit of {} steps", max_steps));
    for (const std::span<const double> values : parameters_of(op)) {
        count_values(values.size());
        const auto odd = std::ranges::find_if_not(values, [](double value) { return std::isfinite(value); });
        if (odd != values.end()) throw error(fmt::format("it has a weight of {}, which is not a finite number", *odd));
    }
    check_integer_step(op, like.type);
    return {like.shape, like.type, network.add(std::move(op), std::move(operands), width)};
}

node_id graph_builder::node_of(const tensor& x) {
    if (x.shape.count() == 0) throw empty_tensor();
    return x.is_constant() ? *step(constant_op{x.numbers()}, {}, x).node : *x.node;
}

tensor graph_builder::pick(const tensor& x, tensor_shape shape, indices from) {
    const bool is_in_order = std::ranges::adjacent_find(from, std::greater_equal{}) == from.end();
    if (is_in_order && from.size() == x.shape.count()) return x.with_shape(std::move(shape));
    if (!x.is_constant()) return step(pick_op{std::move(from)}, {*x.node}, x.with_shape(std::move(shape)));

    if (x.type == element_type::text) throw error("numbers are needed where it has strings");
    constant_data picked;
    picked.numbers.reserve(from.size());
    for (const std::size_t k : from) {
        picked.numbers.push_back(x.data->numbers[k]);
        if (!x.data->batch_multiples.empty()) picked.batch_multiples.push_back(x.data->batch_multiples[k]);
    }
    return constant(std::move(shape), x.type, std::move(picked));
}

tensor graph_builder::pick_by_axes(const tensor& x, tensor_shape shape, const offset_rule& offset) {
    count_values(shape.count());
    indices from(shape.count());
    // Each axis, from the last, repeats the block that the later ones have filled. Its first place comes last, since
    // that overwrites the block.
    std::size_t block = 1;
    for (std::size_t axis = from.empty() ? 0 : shape.rank(); axis-- > 0;) {
        for (std::size_t place = shape.sizes[axis]; place-- > 0;) {
            const std::size_t shift = offset(axis, place);
            for (std::size_t k = 0; k < block; ++k) from[place * block + k] = from[k] + shift;
        }
        block *= shape.sizes[axis];
    }
    return pick(x, std::move(shape), std::move(from));
}

tensor graph_builder::part(const tensor& x, std::size_t first, std::size_t count) {
    return pick_by_axes(x, {{count}}, [&](std::size_t, std::size_t place) { return first + place; });
}

tensor graph_builder::join(std::span<const tensor> parts) {
    if (parts.size() == 1) return parts.front().flat();
    // Joining halves copies each value log n times, where joining one part after another would copy it n times.
    tensor front = join(parts.first(parts.size() / 2));
    tensor back = join(parts.subspan(parts.size() / 2));
    if (front.shape.count() == 0) return back;
    if (back.shape.count() == 0) return front;

    const tensor_shape shape{{front.shape.count() + back.shape.count()}};
    if (!front.is_constant() || !back.is_constant())
        return step(join_op{}, {node_of(front), node_of(back)}, front.with_shape(shape));
    constant_data both;
    for (const constant_data* half : {front.data.get(), back.data.get()}) {
        both.numbers.insert(both.numbers.end(), half->numbers.begin(), half->numbers.end());
        for (std::size_t k = 0; k < half->size(); ++k) both.batch_multiples.push_back(half->is_batch_multiple(k));
    }
    return constant(shape, front.type, std::move(both));
}

tensor graph_builder::apply_to_groups(const tensor& x, std::size_t width, const operation& op, tensor_shape shape) {
    if (x.shape.count() == 0 || shape.count() == 0) throw empty_tensor();
    const std::size_t groups = x.shape.count() / width;
    const std::size_t result_width = shape.count() / groups;
    if (x.is_constant()) {
        const std::size_t products = std::holds_alternative<dense_op>(op) ? shape.count() * width : 0;
        count_values(shape.count() + products / products_per_value);
        graph alone(width);
        alone.append(op, result_width);
        return constant(std::move(shape), x.type, {evaluate(alone, x.numbers())});
    }
    std::vector<tensor> results;
    results.reserve(std::min(groups, max_steps));
    for (std::size_t group = 0; group < groups; ++group) {
        const tensor operand = part(x, group * width, width);
        results.push_back(step(op, {*operand.node}, x.with_shape({{result_width}})));
    }
    return join(results).with_shape(std::move(shape));
}

tensor graph_builder::apply(const tensor& x, const operation& op) {
    // One node takes a whole row. A constant is evaluated as many rows of one value, since it may be far wider.
    return apply_to_groups(x, x.is_constant() ? 1 : x.shape.count(), op, x.shape);
}

}  // namespace netbake::generator::importing
