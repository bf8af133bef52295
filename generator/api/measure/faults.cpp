#include "measure/faults.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <random>
#include <utility>
#include <variant>
#include <vector>

#include "fit/errors.hpp"
#include "measure/workload.hpp"
#include "report/sampling.hpp"

namespace netbake::generator {
namespace {

/// From about the rounding of an 8-bit weight, or a good resistor's tolerance, up to a poor resistor's.
constexpr std::array noise_percentages{0.1, 0.3, 1.0, 3.0, 10.0};

// Beyond these, a sample is taken. They keep the measurement to a few seconds, and its table readable.
constexpr std::size_t most_layers = 16;
constexpr std::size_t most_knockouts = 1024;
constexpr std::size_t most_rows = 10'000;
constexpr std::size_t most_draws = 20;

// Below these, the figures would say too little, however long they take.
constexpr std::size_t fewest_rows = 100;
constexpr std::size_t fewest_draws = 3;

fault_errors errors_of(const model& damaged, sample_rows rows) {
    const model_errors errors = measure_errors(damaged, rows);
    if (errors.classes) return {100 * (1 - errors.classes->accuracy)};
    fault_errors rmse(errors.outputs.size());
    std::ranges::transform(errors.outputs, rmse.begin(), &output_errors::rmse);
    return rmse;
}

struct hidden_layer {
    node_id id;
    std::size_t number;  ///< among the dense layers, from 1
};

std::vector<hidden_layer> hidden_layers_of(const graph& network) {
    const auto is_dense = [&](node_id id) { return std::holds_alternative<dense_op>(network.nodes[id].op); };
    std::vector<bool> feeds_dense(network.nodes.size());
    for (node_id id = network.output(); id > 0; --id) {
        if (!is_dense(id) && !feeds_dense[id]) continue;
        for (const node_id operand : network.nodes[id].operands) feeds_dense[operand] = true;
    }

    std::vector<hidden_layer> layers;
    std::size_t number = 0;
    for (node_id id = 1; id < network.nodes.size(); ++id) {
        if (!is_dense(id)) continue;
        ++number;
        if (feeds_dense[id]) layers.push_back({id, number});
    }
    return layers;
}

/// The last node, up to `latest`, that no connection skips. What leads to it need be computed only once.
node_id last_bottleneck(const graph& network, node_id latest) {
    for (node_id id = network.output(); id > latest; --id) {
        for (const node_id operand : network.nodes[id].operands) latest = std::min(latest, operand);
    }
    return latest;
}

/// The part of a graph after some node, with a gate behind one layer: a gain for each neuron, at first 1.
struct gated_graph {
    graph network;
    node_id gate;
};

gated_graph gated_tail(const graph& network, node_id cut, node_id layer) {
    gated_graph tail{graph(network.nodes[cut].width), layer - cut + 1};
    for (node_id id = cut; id < network.nodes.size(); ++id) {
        const std::size_t width = network.nodes[id].width;
        if (id > cut) {
            // The gate moves later nodes up by one, and takes the layer's place as an operand.
            node copy = network.nodes[id];
            for (node_id& operand : copy.operands) operand = operand - cut + (operand >= layer ? 1 : 0);
            tail.network.nodes.push_back(std::move(copy));
        }
        if (id == layer) tail.network.append(affine_op::uniform(width, 1, 0), width);
    }
    return tail;
}

/// `layer_count` layers share the work.
std::vector<knockout> knock_out(const model& fitted, hidden_layer layer, const row_set& rows, std::size_t layer_count) {
    const node_id cut = last_bottleneck(fitted.network, layer.id);
    graph head = fitted.network;
    head.nodes.resize(cut + 1);
    const std::vector<double> values_at_cut = evaluate(head, rows.inputs);
    const sample_rows rows_at_cut{values_at_cut.data(), rows.targets.data(), rows.count};

    gated_graph gated = gated_tail(fitted.network, cut, layer.id);
    model tail{.network = std::move(gated.network), .outputs = fitted.outputs};
    std::vector<double>& gains = std::get<affine_op>(tail.network.nodes[gated.gate].op).gain;

    const std::size_t affordable = 2 * work_budget / (work_per_row(tail.network) * rows.count);
    const std::size_t in_this_layer = std::max<std::size_t>(std::min(affordable, most_knockouts) / layer_count, 1);
    std::vector<knockout> knockouts;
    for (const std::size_t neuron : stratified_sample(gains.size(), in_this_layer)) {
        gains[neuron] = 0;
        knockouts.push_back({layer.number, neuron + 1, errors_of(tail, rows_at_cut)});
        gains[neuron] = 1;
    }
    return knockouts;
}

/// Evenly from -1 to 1, by the top 53 bits. Not std::uniform_real_distribution, whose draws differ between standard
/// libraries.
double draw_signed_unit(std::mt19937_64& random) { return static_cast<double>(random() >> 11U) * 0x1p-52 - 1; }

graph with_noise(graph network, double share, std::size_t seed) {
    std::mt19937_64 random(seed);
    for (node& each : network.nodes) {
        auto* const dense = std::get_if<dense_op>(&each.op);
        if (dense == nullptr) continue;
        for (double& weight : dense->weights) weight *= 1 + share * draw_signed_unit(random);
        for (double& bias : dense->bias) bias *= 1 + share * draw_signed_unit(random);
    }
    return network;
}

/// Every level scales the same draws, so that levels differ by their size and not by luck.
noise_level measure_noise(const model& fitted, sample_rows rows, double percent, std::size_t draws) {
    noise_level level{percent};
    for (std::size_t draw = 0; draw < draws; ++draw) {
        const model noisy{.network = with_noise(fitted.network, percent / 100, draw), .outputs = fitted.outputs};
        const fault_errors errors = errors_of(noisy, rows);
        level.mean.resize(errors.size());
        level.worst.resize(errors.size());
        for (std::size_t i = 0; i < errors.size(); ++i) {
            level.mean[i] += errors[i] / static_cast<double>(draws);
            level.worst[i] = std::max(errors[i], level.worst[i]);
        }
    }
    return level;
}

}  // namespace

fault_tolerance measure_fault_tolerance(const model& fitted, sample_rows rows) {
    const std::size_t affordable_rows = work_budget / work_per_row(fitted.network);
    constexpr std::size_t noisy_passes = most_draws * noise_percentages.size();
    const row_set used =
        sample_of_rows(fitted.network, rows, std::clamp(affordable_rows / noisy_passes, fewest_rows, most_rows));
    fault_tolerance result{.rows_given = rows.count, .rows_used = used.count, .intact = errors_of(fitted, used.view())};

    const std::vector<hidden_layer> layers = hidden_layers_of(fitted.network);
    for (const hidden_layer& layer : layers) result.hidden_neurons += fitted.network.nodes[layer.id].width;
    const std::vector<std::size_t> tried = stratified_sample(layers.size(), most_layers);
    for (const std::size_t i : tried) {
        const std::vector<knockout> knockouts = knock_out(fitted, layers[i], used, tried.size());
        result.knockouts.insert(result.knockouts.end(), knockouts.begin(), knockouts.end());
    }

    constexpr std::size_t rows_worth_one_draw = 200;  // drawing the noise takes about as long as running these
    const std::size_t affordable_passes = affordable_rows / std::max(used.count, rows_worth_one_draw);
    result.draws = std::clamp(affordable_passes / noise_percentages.size(), fewest_draws, most_draws);
    for (const double percent : noise_percentages) {
        result.noise.push_back(measure_noise(fitted, used.view(), percent, result.draws));
    }
    return result;
}

}  // namespace netbake::generator
