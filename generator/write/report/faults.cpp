#include "report/faults.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "fit/errors.hpp"
#include "report/thinning.hpp"

namespace netbake::generator {
namespace {

constexpr std::array noise_percentages{0.1, 0.3, 1.0, 3.0, 10.0};
constexpr std::size_t most_layers = 16, most_knockouts = 1024;

fault_errors errors_of(const model& damaged, sample_rows rows) {
    const model_errors errors = measure_errors(damaged, rows);
    if (errors.classes) return {100 * (1 - errors.classes->accuracy)};
    fault_errors rmse(errors.outputs.size());
    std::ranges::transform(errors.outputs, rmse.begin(), &output_errors::rmse);
    return rmse;
}

struct hidden_layer {
    node_id id;
    std::size_t number;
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
        if (is_dense(id)) ++number;
        if (is_dense(id) && feeds_dense[id]) layers.push_back({id, number});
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

/// The graph from `cut` on, with a gain of 1 on each of the layer's outputs as its node `layer - cut + 1`.
graph gated_tail(const graph& network, node_id cut, node_id layer) {
    graph tail(network.nodes[cut].width);
    for (node_id id = cut; id < network.nodes.size(); ++id) {
        node copy = network.nodes[id];
        const std::size_t width = copy.width;
        if (id > cut) {
            for (node_id& operand : copy.operands) operand = operand - cut + (operand >= layer ? 1 : 0);
            tail.nodes.push_back(std::move(copy));
        }
        const std::vector<double> zeros(width);
        if (id == layer) tail.append(affine_op{zeros, std::vector<double>(width, 1), zeros}, width);
    }
    return tail;
}

/// `sharers` is the number of layers among which the work is divided.
void knock_out(const model& fitted, hidden_layer layer, const row_set& rows, std::size_t sharers,
               std::vector<knockout>& results) {
    const node_id cut = last_bottleneck(fitted.network, layer.id);
    graph head = fitted.network;
    head.nodes.resize(cut + 1);
    const std::vector<double> values = evaluate(head, rows.inputs);

    model tail{gated_tail(fitted.network, cut, layer.id), {}, fitted.outputs};
    std::vector<double>& gains = std::get<affine_op>(tail.network.nodes[layer.id - cut + 1].op).gain;
    const std::size_t affordable =
        std::min(2 * work_budget / (work_per_row(tail.network) * rows.count), most_knockouts);
    for (const std::size_t neuron : spread_over(gains.size(), std::max<std::size_t>(affordable / sharers, 1))) {
        gains[neuron] = 0;
        results.push_back(
            {layer.number, neuron + 1, errors_of(tail, {values.data(), rows.targets.data(), rows.count})});
        gains[neuron] = 1;
    }
}

/// Not std::uniform_real_distribution, whose draws differ between standard libraries.
graph with_noise(graph network, double share, std::mt19937_64 random) {
    for (node& each : network.nodes) {
        auto* const dense = std::get_if<dense_op>(&each.op);
        if (dense == nullptr) continue;
        for (std::vector<double>* const values : {&dense->weights, &dense->bias}) {
            for (double& value : *values) value *= 1 + share * (static_cast<double>(random() >> 11U) * 0x1p-52 - 1);
        }
    }
    return network;
}

/// Every level scales the same draws, so that levels differ by their size and not by luck.
noise_level measure_noise(const model& fitted, sample_rows rows, double percent, std::size_t draws) {
    noise_level level{percent, {}, {}};
    for (std::size_t draw = 0; draw < draws; ++draw) {
        const model noisy{with_noise(fitted.network, percent / 100, std::mt19937_64(draw)), {}, fitted.outputs};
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
    const row_set used = thin_rows(fitted.network, rows, std::clamp<std::size_t>(affordable_rows / 100, 100, 10'000));
    fault_tolerance result{.rows_given = rows.count, .rows_used = used.count, .intact = errors_of(fitted, used.view())};

    const std::vector<hidden_layer> layers = hidden_layers_of(fitted.network);
    for (const hidden_layer& layer : layers) result.hidden_neurons += fitted.network.nodes[layer.id].width;
    const std::vector<std::size_t> tried = spread_over(layers.size(), most_layers);
    for (const std::size_t i : tried) knock_out(fitted, layers[i], used, tried.size(), result.knockouts);

    // Drawing the noise takes about as long as running 200 rows.
    result.draws = std::clamp<std::size_t>(
        affordable_rows / std::max<std::size_t>(used.count, 200) / noise_percentages.size(), 3, 20);
    for (const double percent : noise_percentages)
        result.noise.push_back(measure_noise(fitted, used.view(), percent, result.draws));
    return result;
}

}  // namespace netbake::generator
