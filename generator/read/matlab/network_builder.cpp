#include "matlab/network_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "matlab/matlab.hpp"
#include "matlab/transfer_functions.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

/// The most nodes in a graph: twenty for each layer. It bounds the time that the passes take.
constexpr std::size_t step_limit = 20 * layer_limit;

std::vector<std::size_t> counting_from(std::size_t first, std::size_t count) {
    std::vector<std::size_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
}

void check_finite(std::span<const double> values, std::string_view what, const std::string& place) {
    for (const double value : values) {
        if (!std::isfinite(value))
            throw error(fmt::format("{}: {} holds {}, which is not a finite number", place, what, value));
    }
}

/// One finite number for each of `width` rows, from a column or from a scalar that stands for them all.
std::vector<double> to_column(const matrix& given, std::size_t width, std::string_view what, const std::string& place) {
    check_finite(given.values, what, place);
    if (given.is_scalar()) return std::vector(width, given.values[0]);
    if (given.rows == width && given.columns == 1) return given.values;
    throw error(fmt::format("{}: {} is {}x{}, but must be {}x1", place, what, given.rows, given.columns, width));
}

affine_op to_affine(const scaling_settings& settings, std::size_t width, const std::string& place) {
    return {.offset = to_column(settings.offset, width, "the offset", place),
            .gain = to_column(settings.gain, width, "the gain", place),
            .shift = to_column(settings.shift, width, "the shift", place)};
}

/// Turns MATLAB's row numbers, which count from 1, into positions that count from 0.
std::vector<std::size_t> to_positions(const matrix& row_numbers, std::size_t width, const std::string& place) {
    const bool is_vector = row_numbers.rows <= 1 || row_numbers.columns <= 1;
    std::vector<std::size_t> positions;
    double previous = 0;
    for (const double number : row_numbers.values) {
        const bool fits = number > previous && number <= static_cast<double>(width) && number == std::floor(number);
        if (!is_vector || !fits) throw error(fmt::format("{}: the row numbers must rise from 1 to {}", place, width));
        positions.push_back(static_cast<std::size_t>(number) - 1);
        previous = number;
    }
    return positions;
}

/// Puts each row of the values at its position among `row_count` rows of zeros. No values stay no values.
std::vector<double> scatter(std::span<const double> values, std::span<const std::size_t> positions,
                            std::size_t row_count) {
    if (values.empty()) return {};
    const std::size_t row_length = values.size() / positions.size();
    std::vector<double> scattered(row_count * row_length);
    for (std::size_t row = 0; row < positions.size(); ++row)
        std::ranges::copy(values.subspan(row * row_length, row_length), &scattered[positions[row] * row_length]);
    return scattered;
}

/// The other rows get a gain and a shift of 0.
affine_op scatter(const affine_op& map, std::span<const std::size_t> positions, std::size_t row_count) {
    return {.offset = scatter(map.offset, positions, row_count),
            .gain = scatter(map.gain, positions, row_count),
            .shift = scatter(map.shift, positions, row_count)};
}

}  // namespace

void refuse_delays(const std::string& place) {
    throw error(place + ": the network has delays (NARX, time-delay or recurrent), and netbake bakes none",
                "train a feed-forward network that takes the delayed values as further inputs");
}

wire network_builder::input(std::size_t index, std::size_t width, const std::string& place) {
    // Its positions in the row depend on the inputs before it, so the pick stays empty until `lay_out_inputs`.
    if (!inputs_.contains(index)) inputs_[index] = {all_of(add_node(pick_op{}, {0}, width, place))};
    return inputs_[index].values;
}

void network_builder::set_ranges(std::size_t index, std::vector<value_range> ranges) {
    const auto is_usable = [](value_range range) {
        return std::isfinite(range.high - range.low) && range.low <= range.high;
    };
    known_input& known = inputs_.at(index);
    if (ranges.size() == known.values.width() && std::ranges::all_of(ranges, is_usable))
        known.ranges = std::move(ranges);
}

wire network_builder::scale(const wire& x, const scaling_settings& settings, const std::string& place) {
    return add_scaling(x, to_affine(settings, x.width(), place), place);
}

wire network_builder::unscale(const wire& y, const scaling_settings& settings, const std::string& place) {
    affine_op map = to_affine(settings, y.width(), place);
    std::swap(map.offset, map.shift);
    for (double& gain : map.gain) gain = 1 / gain;
    check_finite(map.gain, "the inverse of the gain", place);
    return add_scaling(y, map, place);
}

wire network_builder::keep_rows(const wire& x, const matrix& kept, const std::string& place) {
    wire narrowed{x.node};
    for (const std::size_t position : to_positions(kept, x.width(), place)) narrowed.rows.push_back(x.rows[position]);
    if (narrowed.rows.empty()) throw error(place + ": keeps no row");
    count_values(narrowed.width(), place);
    return narrowed;
}

wire network_builder::restore_rows(const wire& y, const matrix& kept, const matrix& removed, const matrix& constants,
                                   const std::string& place) {
    const std::size_t width = kept.values.size() + removed.values.size();
    const std::vector<std::size_t> computed_rows = to_positions(kept, width, place);
    const std::vector<std::size_t> constant_rows = to_positions(removed, width, place);
    const auto is_computed = [&](std::size_t row) { return std::ranges::binary_search(computed_rows, row); };
    if (computed_rows.size() != y.width() || std::ranges::any_of(constant_rows, is_computed))
        throw error(fmt::format("{}: the kept and removed rows do not fit {}", place, counted(y.width(), "output")));
    if (constant_rows.empty()) return y;

    // A scaling passes the computed rows on, and gives the others a gain of 0 and their constant as the shift.
    const std::vector<double> shifts = to_column(constants, constant_rows.size(), "the list of constants", place);
    affine_op map = scatter(affine_op::uniform(y.width(), 1, 0), computed_rows, width);
    map.shift = scatter(shifts, constant_rows, width);
    const node_id widened = add_widened(node_with_only(y, place), computed_rows, width, place);
    return all_of(add_node(std::move(map), {widened}, width, place));
}

wire network_builder::weighted_sum(std::span<const weighted_wire> terms, const matrix* bias, const std::string& place) {
    if (terms.empty()) throw error(place + ": the layer has no input");
    ++layer_count_;
    if (layer_count_ > layer_limit)
        throw error(fmt::format("{}: the network has more than the limit of {} layers", place, layer_limit));

    const std::size_t neurons = terms.front().weights->rows;
    const auto add_product = [&](const weighted_wire& term, const matrix* own_bias) {
        const auto& [weights, source] = term;
        if (weights->rows != neurons || weights->columns != source.width()) {
            throw error(fmt::format("{}: the weights are {}x{}, but must be {}x{}", place, weights->rows,
                                    weights->columns, neurons, source.width()));
        }
        check_finite(weights->values, "a matrix of weights", place);
        count_values(weights->values.size(), place);
        dense_op layer{.weights = weights->values, .bias = {}};
        if (own_bias != nullptr) layer.bias = to_column(*own_bias, neurons, "the bias", place);
        return add_node(std::move(layer), {node_with_only(source, place)}, neurons, place);
    };

    node_id sum = add_product(terms.front(), bias);
    for (const weighted_wire& term : terms.subspan(1)) {
        const node_id product = add_product(term, nullptr);
        sum = add_node(pairwise_op{pairing::add}, {sum, product}, neurons, place);
    }
    return all_of(sum);
}

wire network_builder::transfer(const wire& net_input, std::string_view name, const std::string& place) {
    const std::size_t width = net_input.width();
    const auto add_step = [&](const operation& op, std::vector<node_id> operands) {
        return add_node(op, std::move(operands), width, place);
    };
    return all_of(add_transfer_function({width, add_step}, name, node_with_only(net_input, place), place));
}

model network_builder::finish(std::span<const wire> outputs, const std::string& place) && {
    if (outputs.empty() || layer_count_ == 0) throw error(place + ": no layer gives an output");
    const std::size_t last_input_index = inputs_.rbegin()->first;
    if (last_input_index >= inputs_.size())
        throw error(place + ": one of the inputs is never used, so its size is not known");
    lay_out_inputs();

    wire joined = outputs.front();
    for (const wire& next : outputs.subspan(1)) {
        const std::vector operands{node_with_only(joined, place), node_with_only(next, place)};
        joined = all_of(add_node(join_op{}, operands, joined.width() + next.width(), place));
    }
    add_node(pick_op{joined.rows}, {joined.node}, joined.width(), place);  // a graph's output is its last node
    drop_unread_nodes(network_);

    model result;
    result.input_ranges = all_ranges();
    result.network = std::move(network_);
    return result;
}

void network_builder::count_values(std::size_t count, const std::string& place) {
    if (count > value_limit - value_count_)
        throw error(fmt::format("{}: the network holds more than the limit of {} numbers", place, value_limit));
    value_count_ += count;
}

node_id network_builder::add_node(operation op, std::vector<node_id> operands, std::size_t width,
                                  const std::string& place) {
    if (network_.nodes.size() > step_limit)
        throw error(fmt::format("{}: the network has more than the limit of {} steps", place, step_limit));
    if (width == 0) throw error(place + ": has a size of 0", "train the network before you save it");
    count_values(width, place);
    return network_.add(std::move(op), std::move(operands), width);
}

wire network_builder::all_of(node_id id) const { return {id, counting_from(0, network_.nodes[id].width)}; }

/// A node that holds the wire's values and no others. Weights of 0 would not do for the rest, as they pass on a NaN.
node_id network_builder::node_with_only(const wire& x, const std::string& place) {
    if (x.width() == network_.nodes[x.node].width) return x.node;
    return add_node(pick_op{x.rows}, {x.node}, x.width(), place);
}

/// `map` has a row for each of the wire's. The scaling is as wide as the wire's node.
wire network_builder::add_scaling(const wire& x, const affine_op& map, const std::string& place) {
    const std::size_t width = network_.nodes[x.node].width;
    return {add_node(scatter(map, x.rows, width), {x.node}, width, place), x.rows};
}

/// Adds a node of `width` values that has the given node's at `positions`, and fillers between them.
///
/// Where it can, it copies the steps back to the last layer and gives that layer idle neurons. A plain chain of layers
/// then stays one, and can be trained.
node_id network_builder::add_widened(node_id id, std::span<const std::size_t> positions, std::size_t width,
                                     const std::string& place) {
    const node step = network_.nodes[id];  // a copy, since adding nodes moves them

    if (const auto* const layer = std::get_if<dense_op>(&step.op)) {
        const std::size_t inputs = network_.nodes[step.operands[0]].width;
        count_values(width * inputs, place);
        dense_op wider{.weights = scatter(layer->weights, positions, width),
                       .bias = scatter(layer->bias, positions, width)};
        return add_node(std::move(wider), step.operands, width, place);
    }
    if (const auto* const map = std::get_if<affine_op>(&step.op)) {
        const node_id operand = add_widened(step.operands[0], positions, width, place);
        return add_node(scatter(*map, positions, width), {operand}, width, place);
    }
    // Idle neurons would take a share of a softmax.
    const auto* const transfer = std::get_if<activation_op>(&step.op);
    if (transfer != nullptr && transfer->function != activation::softmax) {
        const node_id operand = add_widened(step.operands[0], positions, width, place);
        return add_node(*transfer, {operand}, width, place);
    }

    pick_op pick{std::vector<std::size_t>(width)};
    for (std::size_t k = 0; k < positions.size(); ++k) pick.from[positions[k]] = k;
    return add_node(std::move(pick), {id}, width, place);
}

/// Gives each input its positions in the model's row, now that all their sizes are known.
void network_builder::lay_out_inputs() {
    std::size_t row_width = 0;
    for (const auto& [index, known] : inputs_) {
        network_.nodes[known.values.node].op = pick_op{counting_from(row_width, known.values.width())};
        row_width += known.values.width();
    }
    network_.nodes.front().width = row_width;
}

/// A model has a range for every input value, or has none.
std::vector<value_range> network_builder::all_ranges() const {
    std::vector<value_range> ranges;
    for (const auto& [index, known] : inputs_) {
        if (known.ranges.empty()) return {};
        ranges.insert(ranges.end(), known.ranges.begin(), known.ranges.end());
    }
    return ranges;
}

}  // namespace netbake::generator::matlab
