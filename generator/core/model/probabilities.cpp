#include "model/probabilities.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "model/node_queries.hpp"

namespace netbake::generator {
namespace {

bool all_equal(const std::vector<double>& values, double wanted) {
    return std::ranges::all_of(values, [&](double value) { return value == wanted; });
}

/// Whether the node gives each of its operand's values once, in any order.
bool only_reorders(const graph& network, node_id id) {
    const auto* const pick = operation_at<pick_op>(network, id);
    if (pick == nullptr) return is_identity(network, id);
    const std::size_t operand_width = network.nodes[network.nodes[id].operands[0]].width;
    const std::set<std::size_t> picked(pick->from.begin(), pick->from.end());
    return pick->from.size() == operand_width && picked.size() == operand_width;
}

/// The node s, if this one is s + (0 >= s). That is how the ONNX reader replaces a sum of 0 by 1.
std::optional<node_id> guarded_against_zero(const graph& network, node_id id) {
    if (!is_pairing(network, id, pairing::add)) return std::nullopt;
    const node_id sum = network.nodes[id].operands[0];
    const node_id test = network.nodes[id].operands[1];
    if (!is_pairing(network, test, pairing::greater_or_equal)) return std::nullopt;
    const auto* const zero = operation_at<constant_op>(network, network.nodes[test].operands[0]);
    if (zero == nullptr || !all_equal(zero->values, 0) || network.nodes[test].operands[1] != sum) return std::nullopt;
    return sum;
}

}  // namespace

probability_analysis::probability_analysis(const graph& network) : network_(network) {
    for (node_id id = 0; id < network.nodes.size(); ++id) bounds_.push_back(bounds_of(id));
}

/// Interval arithmetic, for just the steps that exporters make probabilities of. Any other step may give anything.
probability_analysis::interval probability_analysis::bounds_of(node_id id) const {
    if (ends_in(network_, id, activation::logsig) || ends_in(network_, id, activation::softmax)) return {0, 1};
    if (ends_in(network_, id, activation::relu) || ends_in(network_, id, activation::softplus)) return {.low = 0};
    for (const function kind : {function::exp, function::abs, function::sqrt}) {
        if (is_function(network_, id, kind)) return {.low = 0};
    }
    if (const auto* const pair = operation_at<pairwise_op>(network_, id)) return bounds_of_pairing(id, pair->kind);

    const node& step = network_.nodes[id];
    if (step.operands.size() != 1) {
        if (operation_at<join_op>(network_, id) == nullptr) return {};
        const interval front = bounds_[step.operands[0]];
        const interval back = bounds_[step.operands[1]];
        return {std::min(front.low, back.low), std::max(front.high, back.high)};
    }

    const interval operand = bounds_[step.operands[0]];
    if (operation_at<pick_op>(network_, id) != nullptr) return operand;
    if (is_function(network_, id, function::clip)) {
        const auto& clip = std::get<function_op>(step.op);
        return {std::max(clip.low, std::min(operand.low, clip.high)), clip.high};
    }
    if (const auto* const scaling = operation_at<affine_op>(network_, id)) {
        const std::optional<line> map = as_uniform_line(*scaling);
        if (!map || map->slope == 0) return {};
        const double from_low = map->slope * operand.low + map->intercept;
        const double from_high = map->slope * operand.high + map->intercept;
        return {std::min(from_low, from_high), std::max(from_low, from_high)};
    }
    const bool keeps_sign = is_function(network_, id, function::reciprocal) || summed_values(network_, id);
    if (keeps_sign && operand.low >= 0) return {.low = 0};
    return {};
}

probability_analysis::interval probability_analysis::bounds_of_pairing(node_id id, pairing kind) const {
    if (kind == pairing::greater || kind == pairing::greater_or_equal || normalisation_at(id)) return {0, 1};
    const std::vector<node_id>& operands = network_.nodes[id].operands;
    if (kind != pairing::subtract && is_never_negative(operands[0]) && is_never_negative(operands[1]))
        return {.low = 0};
    return {};
}

std::optional<normalisation> probability_analysis::normalisation_at(node_id id) const {
    if (!is_pairing(network_, id, pairing::divide)) return std::nullopt;
    const node_id values = network_.nodes[id].operands[0];
    const std::optional<node_id> divisor = repeated_value(network_, network_.nodes[id].operands[1]);
    if (!divisor || !is_never_negative(values)) return std::nullopt;

    const std::optional<node_id> guarded = guarded_against_zero(network_, *divisor);
    const std::optional<node_id> terms = summed_values(network_, guarded.value_or(*divisor));
    if (!terms) return std::nullopt;
    const bool adds_magnitudes =
        is_function(network_, *terms, function::abs) && network_.nodes[*terms].operands[0] == values;
    if (*terms != values && !adds_magnitudes) return std::nullopt;
    return normalisation{values, guarded.has_value()};
}

bool probability_analysis::are_probabilities(node_id id) const {
    const std::vector<node_id>& operands = network_.nodes[id].operands;
    if (only_reorders(network_, id)) return are_probabilities(operands[0]);
    if (ends_in(network_, id, activation::softmax)) return true;
    if (is_function(network_, id, function::exp)) return is_function(network_, operands[0], function::log_softmax);
    if (const std::optional<normalisation> found = normalisation_at(id))
        return !found->keeps_zeros || are_probabilities(found->values);
    if (operation_at<join_op>(network_, id) == nullptr || !is_never_negative(id)) return false;
    return are_complements(network_, operands[0], operands[1]) || are_complements(network_, operands[1], operands[0]);
}

std::optional<node_id> summed_values(const graph& network, node_id id) {
    const auto* const layer = operation_at<dense_op>(network, id);
    if (layer == nullptr || network.nodes[id].width != 1 || layer->function != activation::purelin) return std::nullopt;
    if (!all_equal(layer->weights, 1) || !all_equal(layer->bias, 0)) return std::nullopt;
    return network.nodes[id].operands[0];
}

bool are_complements(const graph& network, node_id share, node_id rest) {
    const auto* const scaling = operation_at<affine_op>(network, rest);
    if (scaling == nullptr || network.nodes[rest].width != 1 || network.nodes[rest].operands[0] != share) return false;
    const std::optional<line> map = as_uniform_line(*scaling);
    return map && map->slope == -1 && map->intercept == 1;
}

bool gives_probabilities(const graph& network) {
    return probability_analysis(network).are_probabilities(network.output());
}

}  // namespace netbake::generator
