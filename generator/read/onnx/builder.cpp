#include "onnx/builder.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace netbake::generator::importing {
namespace {

std::vector<std::span<const double>> parameters_of(const operation& op) {
    if (const auto* const layer = std::get_if<dense_op>(&op)) return {layer->weights, layer->bias};
    if (const auto* const map = std::get_if<affine_op>(&op)) return {map->offset, map->gain, map->shift};
    if (const auto* const row = std::get_if<constant_op>(&op)) return {row->values};
    return {};
}

error too_wide() { return error(fmt::format("a row takes more than the limit of {} values in all", max_row_values)); }

}  // namespace

builder::builder(std::size_t input_count, std::optional<std::size_t> rows)
    : network(input_count), fixed_rows(rows), row_values_(input_count) {
    if (input_count > max_row_values) throw too_wide();
}

void builder::spend(std::size_t values) {
    if (values > allowance_) {
        throw error(fmt::format("folding makes more than the limit of {} values, and {} for each that is stored",
                                free_values, values_per_stored));
    }
    allowance_ -= values;
}

tensor builder::load(const stored_tensor& stored) {
    tensor loaded = stored();
    stored_ += loaded.held->size();
    if (stored_ > max_stored_values)
        throw error(fmt::format("the model stores more than the limit of {} values", max_stored_values));
    allowance_ += values_per_stored * loaded.held->size();
    return loaded;
}

tensor builder::constant(frame shape, element type, contents values) {
    spend(values.size());
    for (double& number : values.numbers) number = converted(number, type);
    if (std::ranges::count(values.counts_rows, true) == 0) values.counts_rows.clear();
    return {std::move(shape), type, {}, std::make_shared<const contents>(std::move(values))};
}

tensor builder::step(operation op, std::vector<node_id> operands, const tensor& like) {
    const std::size_t width = like.shape.count();
    if (width == 0) return constant(like.shape, like.type, {});
    row_values_ += width;
    if (row_values_ > max_row_values) throw too_wide();
    if (network.nodes.size() > max_steps)
        throw error(fmt::format("a row takes more than the limit of {} steps", max_steps));
    for (const std::span<const double> values : parameters_of(op)) {
        spend(values.size());
        const auto odd = std::ranges::find_if_not(values, [](double value) { return std::isfinite(value); });
        if (odd != values.end()) throw error(fmt::format("it has a weight of {}, which is not a finite number", *odd));
    }
    return {like.shape, like.type, network.add(std::move(op), std::move(operands), width)};
}

node_id builder::node_of(const tensor& x) {
    if (x.shape.count() == 0) throw error("a tensor is empty");
    return x.node ? *x.node : *step(constant_op{x.numbers()}, {}, x).node;
}

tensor builder::pick(const tensor& x, frame shape, indices from) {
    if (from.size() == x.shape.count() && std::ranges::adjacent_find(from, std::greater_equal{}) == from.end())
        return x.with_shape(std::move(shape));
    if (x.node) return step(pick_op{std::move(from)}, {*x.node}, x.with_shape(std::move(shape)));
    if (x.type == element::text) throw error("numbers are needed where it has strings");
    contents picked;
    picked.numbers.reserve(from.size());
    for (const std::size_t k : from) {
        picked.numbers.push_back(x.held->numbers[k]);
        if (!x.held->counts_rows.empty()) picked.counts_rows.push_back(x.held->counts_rows[k]);
    }
    return constant(std::move(shape), x.type, std::move(picked));
}

tensor builder::gather(const tensor& x, frame shape,
                       const std::function<std::size_t(std::size_t, std::size_t)>& offset) {
    spend(shape.count());
    indices from(shape.count());
    // Each axis, from the last, repeats the block that the later ones have filled.
    for (std::size_t axis = shape.rank(), block = 1; !from.empty() && axis-- > 0; block *= shape.sizes[axis]) {
        for (std::size_t place = shape.sizes[axis]; place-- > 0;) {
            const std::size_t shift = offset(axis, place);
            for (std::size_t k = 0; k < block; ++k) from[place * block + k] = from[k] + shift;
        }
    }
    return pick(x, std::move(shape), std::move(from));
}

tensor builder::part(const tensor& x, std::size_t first, std::size_t count) {
    return gather(x, {{count}}, [&](std::size_t, std::size_t place) { return first + place; });
}

tensor builder::join(std::span<const tensor> parts) {
    if (parts.size() == 1) return parts.front().flat();
    const tensor a = join(parts.first(parts.size() / 2)), b = join(parts.subspan(parts.size() / 2));
    const frame shape{{a.shape.count() + b.shape.count()}};
    if (a.shape.count() == 0 || b.shape.count() == 0) return a.shape.count() == 0 ? b : a;
    if (a.node || b.node) return step(join_op{}, {node_of(a), node_of(b)}, a.with_shape(shape));
    contents both;
    for (const tensor* each : {&a, &b}) {
        both.numbers.insert(both.numbers.end(), each->held->numbers.begin(), each->held->numbers.end());
        for (std::size_t k = 0; k < each->held->size(); ++k) both.counts_rows.push_back(each->held->counts_rows_at(k));
    }
    return constant(shape, a.type, std::move(both));
}

tensor builder::by_groups(const tensor& x, std::size_t width, const operation& op, frame shape) {
    if (x.shape.count() == 0 || shape.count() == 0) throw error("a tensor is empty");
    const std::size_t groups = x.shape.count() / width, yield = shape.count() / groups;
    if (!x.node) {
        constexpr std::size_t products_per_value = 64;
        spend(shape.count() + (std::holds_alternative<dense_op>(op) ? shape.count() * width / products_per_value : 0));
        graph alone(width);
        alone.append(op, yield);
        return constant(std::move(shape), x.type, {evaluate(alone, x.numbers())});
    }
    std::vector<tensor> results;
    results.reserve(std::min(groups, max_steps));
    for (std::size_t group = 0; group < groups; ++group)
        results.push_back(step(op, {*part(x, group * width, width).node}, x.with_shape({{yield}})));
    return join(results).with_shape(std::move(shape));
}

tensor builder::apply(const tensor& x, const operation& op) {
    return by_groups(x, x.node ? x.shape.count() : 1, op, x.shape);
}

tensor builder::keeping_order(const tensor& earlier, tensor later) {
    if (earlier.node && later.node) orders_[*later.node] = order_of(*earlier.node);
    return later;
}

}  // namespace netbake::generator::importing
