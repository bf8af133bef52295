#include "matlab/network_builder.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "matlab/matlab.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

constexpr std::size_t step_limit = 5000;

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

std::vector<double> column_of(const matrix& given, std::size_t width, std::string_view what, const std::string& place) {
    check_finite(given.values, what, place);
    if (given.values.size() == 1) return std::vector(width, given.values[0]);
    if (given.rows == width && given.columns == 1) return given.values;
    throw error(fmt::format("{}: {} is {}x{}, but must be {}x1", place, what, given.rows, given.columns, width));
}

affine_op map_of(scaling_settings settings, std::size_t width, const std::string& place) {
    return {column_of(settings.offset, width, "the offset", place), column_of(settings.gain, width, "the gain", place),
            column_of(settings.shift, width, "the shift", place)};
}

std::vector<std::size_t> positions_of(const matrix& row_numbers, std::size_t width, const std::string& place) {
    const auto wrong = [&] { return error(fmt::format("{}: the row numbers must rise from 1 to {}", place, width)); };
    if (row_numbers.rows > 1 && row_numbers.columns > 1) throw wrong();
    std::vector<std::size_t> positions;
    double last = 0;
    for (const double number : row_numbers.values) {
        if (!(number > last && number <= static_cast<double>(width) && number == std::floor(number))) throw wrong();
        positions.push_back(static_cast<std::size_t>(number) - 1);
        last = number;
    }
    return positions;
}

/// Puts each block of values at its position among `width` blocks of zeros.
std::vector<double> spread(std::span<const double> values, std::span<const std::size_t> positions, std::size_t width,
                           std::size_t block = 1) {
    std::vector<double> wide(values.empty() ? 0 : width * block);
    for (std::size_t k = 0; k < values.size(); ++k) wide[positions[k / block] * block + k % block] = values[k];
    return wide;
}

affine_op spread(const affine_op& map, std::span<const std::size_t> positions, std::size_t width) {
    return {spread(map.offset, positions, width), spread(map.gain, positions, width),
            spread(map.shift, positions, width)};
}

}  // namespace

void refuse_delays(const std::string& place) {
    throw error(place + ": the network has delays (NARX, time-delay or recurrent), and netbake bakes none",
                "train a feed-forward network that takes the delayed values as further inputs");
}

void network_builder::spend(std::size_t values, const std::string& place) {
    if (values > value_limit - values_)
        throw error(fmt::format("{}: the network holds more than the limit of {} numbers", place, value_limit));
    values_ += values;
}

wire network_builder::add(operation op, std::vector<node_id> operands, std::size_t width, const std::string& place) {
    if (network_.nodes.size() > step_limit)
        throw error(fmt::format("{}: the network has more than the limit of {} steps", place, step_limit));
    if (width == 0) throw error(place + ": has a size of 0", "train the network before you save it");
    spend(width, place);
    return {network_.add(std::move(op), std::move(operands), width), counting_from(0, width)};
}

node_id network_builder::picked(const wire& x, const std::string& place) {
    return x.width() == network_.nodes[x.node].width ? x.node : add(pick_op{x.rows}, {x.node}, x.width(), place).node;
}

wire network_builder::input(std::size_t index, std::size_t width, const std::string& place) {
    if (!inputs_.contains(index)) inputs_[index] = {add(pick_op{}, {0}, width, place)};  // `finish` fills it in
    return inputs_[index].values;
}

void network_builder::set_ranges(std::size_t index, std::vector<value_range> ranges) {
    const auto is_known = [](value_range range) {
        return std::isfinite(range.high - range.low) && range.low <= range.high;
    };
    known_input& known = inputs_.at(index);
    if (ranges.size() == known.values.width() && std::ranges::all_of(ranges, is_known))
        known.ranges = std::move(ranges);
}

wire network_builder::add_scaling(const wire& x, const affine_op& map, const std::string& place) {
    const std::size_t width = network_.nodes[x.node].width;
    return {add(spread(map, x.rows, width), {x.node}, width, place).node, x.rows};
}

wire network_builder::scale(const wire& x, scaling_settings settings, const std::string& place) {
    return add_scaling(x, map_of(settings, x.width(), place), place);
}

wire network_builder::unscale(const wire& y, scaling_settings settings, const std::string& place) {
    affine_op map = map_of(settings, y.width(), place);
    std::swap(map.offset, map.shift);
    for (double& gain : map.gain) gain = 1 / gain;
    check_finite(map.gain, "the inverse of the gain", place);
    return add_scaling(y, map, place);
}

wire network_builder::keep_rows(const wire& x, const matrix& kept, const std::string& place) {
    wire fewer{x.node, positions_of(kept, x.width(), place)};
    if (fewer.rows.empty()) throw error(place + ": keeps no row");
    spend(fewer.width(), place);
    for (std::size_t& row : fewer.rows) row = x.rows[row];
    return fewer;
}

/// The node's values at `positions`, and any finite ones between. Where it can, it gives the last layer idle neurons.
node_id network_builder::widened(node_id id, std::span<const std::size_t> positions, std::size_t width,
                                 const std::string& place) {
    node step = network_.nodes[id];
    const auto* const function = std::get_if<activation_op>(&step.op);
    if (auto* const layer = std::get_if<dense_op>(&step.op)) {
        const std::size_t inputs = network_.nodes[step.operands[0]].width;
        spend(width * inputs, place);
        *layer = {spread(layer->weights, positions, width, inputs), spread(layer->bias, positions, width)};
    } else if (auto* const map = std::get_if<affine_op>(&step.op)) {
        *map = spread(*map, positions, width);
        step.operands = {widened(step.operands[0], positions, width, place)};
    } else if (function != nullptr && function->function != activation::softmax) {
        step.operands = {widened(step.operands[0], positions, width, place)};
    } else {
        pick_op pick{std::vector<std::size_t>(width)};
        for (std::size_t k = 0; k < positions.size(); ++k) pick.from[positions[k]] = k;
        step = {std::move(pick), {id}};
    }
    return add(std::move(step.op), step.operands, width, place).node;
}

wire network_builder::restore_rows(const wire& y, const matrix& kept, const matrix& removed, const matrix& constants,
                                   const std::string& place) {
    const std::size_t width = kept.values.size() + removed.values.size();
    const std::vector<std::size_t> computed = positions_of(kept, width, place),
                                   fixed = positions_of(removed, width, place);
    const auto is_computed = [&](std::size_t row) { return std::ranges::binary_search(computed, row); };
    if (computed.size() != y.width() || std::ranges::any_of(fixed, is_computed))
        throw error(fmt::format("{}: the kept and removed rows do not fit {}", place, counted(y.width(), "output")));
    if (fixed.empty()) return y;
    affine_op map = spread(affine_op::uniform(y.width(), 1, 0), computed, width);
    map.shift = spread(column_of(constants, fixed.size(), "the list of constants", place), fixed, width);
    return add(std::move(map), {widened(picked(y, place), computed, width, place)}, width, place);
}

wire network_builder::weighted_sum(std::span<const weighted_wire> terms, const matrix* bias, const std::string& place) {
    if (terms.empty()) throw error(place + ": the layer has no input");
    if (++layers_ > layer_limit)
        throw error(fmt::format("{}: the network has more than the limit of {} layers", place, layer_limit));
    const std::size_t neurons = terms.front().weights->rows;
    wire sum;
    for (const auto& [weights, from] : terms) {
        if (weights->rows != neurons || weights->columns != from.width()) {
            throw error(fmt::format("{}: the weights are {}x{}, but must be {}x{}", place, weights->rows,
                                    weights->columns, neurons, from.width()));
        }
        check_finite(weights->values, "a matrix of weights", place);
        const std::size_t inputs = network_.nodes[from.node].width;
        spend(neurons * inputs, place);
        dense_op layer{std::vector<double>(neurons * inputs), {}};
        for (std::size_t n = 0; n < neurons; ++n) {
            for (std::size_t i = 0; i < from.width(); ++i) layer.weights[n * inputs + from.rows[i]] = weights->at(n, i);
        }
        const bool is_first = sum.rows.empty();
        if (is_first && bias != nullptr) layer.bias = column_of(*bias, neurons, "the bias", place);
        const wire product = add(std::move(layer), {from.node}, neurons, place);
        sum = is_first ? product : add(pairwise_op{pairing::add}, {sum.node, product.node}, neurons, place);
    }
    return sum;
}

wire network_builder::transfer(const wire& net_input, std::string_view name, const std::string& place) {
    const std::size_t width = net_input.width();
    const auto step = [&](operation op, auto... operands) {
        return add(std::move(op), {operands...}, width, place).node;
    };
    const auto activate = [&](activation kind, node_id x) { return step(activation_op{kind}, x); };
    const auto apply = [&](function kind, node_id x) { return step(function_op{kind}, x); };
    const auto clip = [&](node_id x, double low, double high) {
        return step(function_op{function::clip, low, high}, x);
    };
    const auto line = [&](node_id x, double gain, double shift) {
        return step(affine_op::uniform(width, gain, shift), x);
    };
    const auto times = [&](node_id a, node_id b) { return step(pairwise_op{pairing::multiply}, a, b); };
    const auto over_one_plus = [&](node_id a, node_id b) {
        return times(a, apply(function::reciprocal, line(b, 1, 1)));
    };

    const auto result_of = [&](node_id n) {
        if (name == "purelin") return n;
        if (name == "tansig") return activate(activation::tansig, n);
        if (name == "logsig") return activate(activation::logsig, n);
        if (name == "poslin") return activate(activation::relu, n);
        if (name == "softmax") return activate(activation::softmax, n);
        if (name == "satlin") return clip(n, 0, 1);
        if (name == "satlins") return clip(n, -1, 1);
        if (name == "tribas") return activate(activation::relu, line(apply(function::abs, n), -1, 1));
        n = clip(n, -1e18, 1e18);  // the rest have reached their limits by then, and the square still fits a float
        if (name == "elliotsig") return over_one_plus(n, apply(function::abs, n));
        if (name == "radbas") return apply(function::exp, line(times(n, n), -1, 0));
        if (name == "radbasn") return activate(activation::softmax, line(times(n, n), -1, 0));
        if (name == "elliot2sig") {
            const node_id square = times(n, n);
            return over_one_plus(times(n, apply(function::abs, n)), square);
        }
        throw error(fmt::format("{}: netbake cannot bake the transfer function {}", place, in_quotes(name)),
                    "it takes purelin, tansig, logsig, softmax, poslin, satlin, satlins, elliotsig, elliot2sig, "
                    "radbas, radbasn and tribas");
    };
    return {result_of(picked(net_input, place)), counting_from(0, width)};
}

model network_builder::finish(std::span<const wire> outputs, const std::string& place) && {
    if (outputs.empty() || layers_ == 0) throw error(place + ": no layer gives an output");
    if (inputs_.rbegin()->first >= inputs_.size())
        throw error(place + ": one of the inputs is never used, so its size is not known");
    model result;
    for (const auto& [index, known] : inputs_) {
        network_.nodes[known.values.node].op = pick_op{counting_from(network_.input_count(), known.values.width())};
        network_.nodes.front().width += known.values.width();
        result.input_ranges.insert(result.input_ranges.end(), known.ranges.begin(), known.ranges.end());
    }
    if (result.input_ranges.size() != network_.input_count()) result.input_ranges.clear();

    wire all = outputs.front();
    for (const wire& next : outputs.subspan(1))
        all = add(join_op{}, {picked(all, place), picked(next, place)}, all.width() + next.width(), place);
    add(pick_op{all.rows}, {all.node}, all.width(), place);  // a graph's output is its last node
    drop_unread_nodes(network_);
    result.network = std::move(network_);
    return result;
}

}  // namespace netbake::generator::matlab
