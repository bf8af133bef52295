#include "model/node_queries.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace netbake::generator {
namespace {

std::size_t operand_width(const graph& network, node_id id) {
    return network.nodes[network.nodes[id].operands[0]].width;
}

}  // namespace

bool ends_in(const graph& network, node_id id, activation kind) {
    if (const auto* const layer = operation_at<dense_op>(network, id)) return layer->function == kind;
    const auto* const alone = operation_at<activation_op>(network, id);
    return alone != nullptr && alone->function == kind;
}

bool is_function(const graph& network, node_id id, function kind) {
    const auto* const op = operation_at<function_op>(network, id);
    return op != nullptr && op->kind == kind;
}

bool is_pairing(const graph& network, node_id id, pairing kind) {
    const auto* const op = operation_at<pairwise_op>(network, id);
    return op != nullptr && op->kind == kind;
}

std::optional<node_id> repeated_value(const graph& network, node_id id) {
    if (operation_at<pick_op>(network, id) != nullptr && operand_width(network, id) == 1)
        return network.nodes[id].operands[0];
    if (network.nodes[id].width == 1) return id;
    return std::nullopt;
}

bool is_identity(const graph& network, node_id id) {
    if (const auto* const scaling = operation_at<affine_op>(network, id))
        return scaling->only_subtracts() && uniform_value(scaling->offset) == 0;
    if (const auto* const pick = operation_at<pick_op>(network, id)) {
        const bool is_in_order = std::ranges::adjacent_find(pick->from, std::greater_equal{}) == pick->from.end();
        return is_in_order && pick->from.size() == operand_width(network, id);
    }
    const auto* const alone = operation_at<activation_op>(network, id);
    return alone != nullptr && alone->function == activation::purelin;
}

std::optional<double> uniform_value(std::span<const double> values) {
    if (values.empty() || std::ranges::adjacent_find(values, std::not_equal_to{}) != values.end()) return std::nullopt;
    return values.front();
}

std::optional<line> as_uniform_line(const affine_op& scaling) {
    const std::optional<double> offset = uniform_value(scaling.offset);
    const std::optional<double> gain = uniform_value(scaling.gain);
    const std::optional<double> shift = uniform_value(scaling.shift);
    if (!offset || !gain || !shift) return std::nullopt;
    return line{*gain, *shift - *offset * *gain};
}

bool are_equal_as_stored(double a, double b, precision number_type) {
    // In float this is five roundings of 2^-24 each. In double it allows for constants that were typed with 14 digits.
    const double tolerance = number_type == precision::f32 ? 3e-7 : 1e-13;
    return std::isfinite(a - b) && std::abs(a - b) <= tolerance * std::max(std::abs(a), std::abs(b));
}

}  // namespace netbake::generator
