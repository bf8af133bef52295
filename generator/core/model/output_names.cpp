#include "model/output_names.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// Whether the node ends in this activation, with or without a dense layer before it.
bool ends_in(const node& step, activation wanted) {
    if (const auto* const layer = std::get_if<dense_op>(&step.op)) return layer->function == wanted;
    const auto* const alone = std::get_if<activation_op>(&step.op);
    return alone != nullptr && alone->function == wanted;
}

bool applies(const node& step, function wanted) {
    const auto* const op = std::get_if<function_op>(&step.op);
    return op != nullptr && op->kind == wanted;
}

/// Whether the node gives its operand's values unchanged, in any order.
bool only_reorders(const graph& network, const node& step) {
    if (const auto* const pick = std::get_if<pick_op>(&step.op)) {
        const std::set<std::size_t> picked(pick->from.begin(), pick->from.end());
        return picked.size() == step.width && step.width == network.nodes[step.operands[0]].width;
    }
    if (const auto* const map = std::get_if<affine_op>(&step.op))
        return map->only_subtracts() && std::ranges::all_of(map->offset, [](double offset) { return offset == 0; });
    return std::holds_alternative<activation_op>(step.op) && ends_in(step, activation::purelin);
}

bool is_within_0_and_1(const node& step) {
    if (!applies(step, function::clip)) return ends_in(step, activation::logsig);
    const auto& clip = std::get<function_op>(step.op);
    return clip.low >= 0 && clip.high <= 1;
}

/// Whether `share` is one value p from 0 to 1, and `rest` is 1 - p.
bool are_complements(const graph& network, node_id share, node_id rest) {
    const node& complement = network.nodes[rest];
    const auto* const map = std::get_if<affine_op>(&complement.op);
    if (map == nullptr || complement.width != 1 || complement.operands[0] != share) return false;
    return map->gain[0] == -1 && map->offset[0] + map->shift[0] == 1 && is_within_0_and_1(network.nodes[share]);
}

}  // namespace

bool gives_probabilities(const graph& network) {
    const node* last = &network.nodes.back();
    while (only_reorders(network, *last)) last = &network.nodes[last->operands[0]];

    if (ends_in(*last, activation::softmax)) return true;
    if (applies(*last, function::exp)) return applies(network.nodes[last->operands[0]], function::log_softmax);
    if (!std::holds_alternative<join_op>(last->op)) return false;
    const node_id first = last->operands[0];
    const node_id second = last->operands[1];
    return are_complements(network, first, second) || are_complements(network, second, first);
}

std::string_view class_column_prefix(const model& classifier) {
    return gives_probabilities(classifier.network) ? probability_prefix : score_prefix;
}

std::vector<std::string> prediction_column_names(const model& known) {
    const std::string prefix(class_column_prefix(known));
    std::vector<std::string> names;
    for (const column& output : output_columns(known)) {
        for (const std::string& label : output.categories) names.push_back(prefix + label);
        names.push_back(output.name);
    }
    return names;
}

error no_such_output(const std::string& wanted, std::span<const std::string> names) {
    return error(fmt::format("there is no output {}, which {} names", in_quotes(wanted), option_text("outputs")),
                 fmt::format("{}the outputs are {}", suggestion(wanted, names), listed(names)));
}

}  // namespace netbake::generator
