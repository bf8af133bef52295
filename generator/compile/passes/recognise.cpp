// Exporters spell these functions in many orders, so a stretch of the graph is known by what it computes. Only smooth
// steps are looked through, and smooth functions that agree on the probes agree everywhere.

#include "passes/recognise.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace netbake::generator {
namespace {

constexpr std::size_t most_steps = 24, probe_rows = 24;

bool is_smooth(const graph& network, const node& step) {
    if (const auto* const layer = std::get_if<dense_op>(&step.op))  // a mean, or its opposite
        return layer->function == activation::purelin &&
               layer->weights.size() <= std::max(step.width, network.nodes[step.operands[0]].width);
    if (const auto* const op = std::get_if<activation_op>(&step.op))
        return op->function == activation::tansig || op->function == activation::logsig;
    if (const auto* const op = std::get_if<function_op>(&step.op))
        return op->kind == function::erf || op->kind == function::sqrt || op->kind == function::reciprocal;
    return std::holds_alternative<affine_op>(step.op) || std::holds_alternative<pairwise_op>(step.op) ||
           std::holds_alternative<pick_op>(step.op);
}

/// Each function that is looked for has exactly one such step.
bool is_curve(const node& step) {
    const auto* const op = std::get_if<function_op>(&step.op);
    return op != nullptr ? op->kind != function::reciprocal : std::holds_alternative<activation_op>(step.op);
}

/// The steps from `source` on, as a graph of their own.
graph stretch_of(const graph& network, node_id source, const std::set<node_id>& steps) {
    graph stretch(network.nodes[source].width);
    std::map<node_id, node_id> new_id{{source, 0}};
    for (const node_id id : steps) {
        node step = network.nodes[id];
        for (node_id& operand : step.operands) operand = new_id.at(operand);
        new_id[id] = stretch.add(std::move(step.op), std::move(step.operands), step.width);
    }
    return stretch;
}

std::vector<operation> candidates_for(const graph& stretch) {
    for (const node& step : stretch.nodes) {
        const auto* const op = std::get_if<function_op>(&step.op);
        if (op == nullptr || op->kind != function::sqrt) continue;
        const auto* const before = std::get_if<affine_op>(&stretch.nodes[step.operands[0]].op);
        if (before == nullptr || !(before->shift[0] > 0)) return {};
        return {norm_op{before->shift[0], true}, norm_op{before->shift[0], false}};
    }
    return {activation_op{activation::silu}, activation_op{activation::gelu}, function_op{function::gelu_tanh}};
}

/// The factor by which the stretch exceeds the candidate, if that is all that sets them apart.
std::optional<double> factor_over(const graph& stretch, const operation& candidate, double tolerance,
                                  std::size_t rows) {
    const std::size_t width = stretch.input_count();
    std::vector<double> probes(rows * width);
    for (std::size_t k = 0; k < probes.size(); ++k) {
        const std::size_t row = (k / width + 17) % probe_rows;
        probes[k] = (0.3 + std::sin(static_cast<double>(k * k + 1))) * std::pow(1.6, static_cast<double>(row) - 17);
    }
    graph known(width);
    known.append(candidate, width);
    const std::vector<double> got = evaluate(stretch, probes), wanted = evaluate(known, probes);
    const double factor = std::inner_product(got.begin(), got.end(), wanted.begin(), 0.0) /
                          std::inner_product(wanted.begin(), wanted.end(), wanted.begin(), 0.0);
    for (std::size_t k = 0; k < got.size(); ++k) {
        if (!(std::abs(got[k] / factor - wanted[k]) <= tolerance * (1 + std::abs(wanted[k])))) return std::nullopt;
    }
    return std::abs(factor - 1) <= tolerance ? 1 : factor;
}

struct finding {
    node_id source;
    operation op;
    double factor;
};

/// Walks back from a node, and tries each earlier one through which all its paths go.
std::optional<finding> recognise_at(const graph& network, node_id end, double tolerance) {
    std::set<node_id> steps, frontier{end};
    std::size_t curves = 0;
    std::optional<finding> rms_norm;  // which may turn out to be the second half of a layer norm
    while (!frontier.empty() && steps.size() < most_steps) {
        const node_id latest = frontier.extract(std::prev(frontier.end())).value();
        if (frontier.empty() && curves == 1 && network.nodes[latest].width == network.nodes[end].width) {
            const graph stretch = stretch_of(network, latest, steps);
            for (const operation& candidate : candidates_for(stretch)) {
                if (!factor_over(stretch, candidate, 100 * tolerance, 1)) continue;  // one row rules most out
                const auto factor = factor_over(stretch, candidate, tolerance, probe_rows);
                if (!factor) continue;
                const auto* const norm = std::get_if<norm_op>(&candidate);
                if (norm == nullptr || norm->centres) return finding{latest, candidate, *factor};
                if (!rms_norm) rms_norm = finding{latest, candidate, *factor};
            }
        }
        if (!is_smooth(network, network.nodes[latest])) break;
        if (is_curve(network.nodes[latest]) && ++curves > 1) break;
        steps.insert(latest);
        frontier.insert(network.nodes[latest].operands.begin(), network.nodes[latest].operands.end());
    }
    return rms_norm;
}

}  // namespace

graph recognise_functions(graph network, precision number_type) {
    graph result(network.input_count());
    std::vector<node_id> new_id(network.nodes.size());
    for (node_id id = 1; id < network.nodes.size(); ++id) {
        node& step = network.nodes[id];
        for (node_id& operand : step.operands) operand = new_id[operand];
        const bool can_end = std::holds_alternative<pairwise_op>(step.op);
        new_id[id] = result.add(std::move(step.op), step.operands, step.width);
        if (const auto found = can_end ? recognise_at(result, new_id[id], number_type == precision::f32 ? 3e-7 : 1e-13)
                                       : std::nullopt) {
            result.nodes.back() = {found->op, {found->source}, step.width};
            if (found->factor != 1) result.append(affine_op::uniform(step.width, found->factor, 0), step.width);
            new_id[id] = result.output();
        }
    }
    drop_unread_nodes(result);
    return result;
}

graph recognise_two_classes(graph network) {
    if (network.nodes.size() < 4 || network.output_count() != 2) return network;
    const node_id share = network.output() - 2, rest = share + 1;
    auto* const layer = std::get_if<dense_op>(&network.nodes[share].op);
    const auto* const map = std::get_if<affine_op>(&network.nodes[rest].op);
    const node& last = network.nodes.back();
    if (layer == nullptr || layer->function != activation::logsig || map == nullptr || map->gain[0] != -1 ||
        map->offset[0] + map->shift[0] != 1 || network.nodes[rest].operands[0] != share ||
        !std::holds_alternative<join_op>(last.op) || last.operands != std::vector{rest, share})
        return network;

    // softmax(-z / 2, z / 2) = (1 - logsig z, logsig z)
    for (std::vector<double>* values : {&layer->weights, &layer->bias}) {
        std::vector<double> both;
        for (const double half : {-0.5, 0.5}) {
            for (const double value : *values) both.push_back(half * value);
        }
        *values = std::move(both);
    }
    layer->function = activation::softmax;
    network.nodes.resize(share + 1);
    network.nodes.back().width = 2;
    return network;
}

}  // namespace netbake::generator
