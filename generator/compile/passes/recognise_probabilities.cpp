/// The ways in which scikit-learn's classifiers end. Each rewrite here is an identity of algebra on the graph's last
/// nodes.

#include <optional>
#include <utility>
#include <vector>

#include "model/node_queries.hpp"
#include "model/probabilities.hpp"
#include "passes/recognise.hpp"

namespace netbake::generator {
namespace {

/// Whether `total` is sum(s) + n b, where `values` are the n values s + b, and b is one number.
bool is_sum_taken_in_parts(const graph& network, node_id total, node_id values) {
    if (!is_pairing(network, total, pairing::add) || !is_pairing(network, values, pairing::add)) return false;
    const node_id s = network.nodes[values].operands[0];
    const std::optional<node_id> b = repeated_value(network, network.nodes[values].operands[1]);
    if (summed_values(network, network.nodes[total].operands[0]) != s) return false;

    const node_id n_times_b = network.nodes[total].operands[1];
    const auto* const scaling = operation_at<affine_op>(network, n_times_b);
    if (scaling == nullptr || network.nodes[n_times_b].operands[0] != b) return false;
    const std::optional<line> map = as_uniform_line(*scaling);
    return map && map->slope == static_cast<double>(network.nodes[values].width) && map->intercept == 0;
}

/// SGDClassifier gives (s + b) / (sum(s) + n b), with b = 1 where every s is 0. That is s + b over its sum, and in that
/// form it can be proved to be probabilities.
void sum_in_one_step(graph& network) {
    if (!is_pairing(network, network.output(), pairing::divide)) return;
    const node_id values = network.nodes.back().operands[0];
    const std::optional<node_id> total = repeated_value(network, network.nodes.back().operands[1]);
    if (!total || !is_sum_taken_in_parts(network, *total, values)) return;

    const std::size_t width = network.output_count();
    network.add(dense_op{std::vector(width, 1.0), {}}, {values}, 1);
    network.append(pick_op{std::vector<std::size_t>(width, 0)}, width);
    network.add(pairwise_op{pairing::divide}, {values, network.output()}, width);
}

/// Probabilities over their sum are the same probabilities.
void drop_second_normalisation(graph& network) {
    const probability_analysis analysis(network);
    const std::optional<normalisation> last = analysis.normalisation_at(network.output());
    if (last && analysis.are_probabilities(last->values)) network.nodes.resize(last->values + 1);
}

/// The numbers times -1/2, and then times 1/2.
std::vector<double> as_opposite_halves(const std::vector<double>& numbers) {
    std::vector<double> both;
    for (const double half : {-0.5, 0.5}) {
        for (const double number : numbers) both.push_back(half * number);
    }
    return both;
}

/// (1 - logsig z, logsig z) = softmax(-z / 2, z / 2)
void two_classes_as_softmax(graph& network) {
    if (operation_at<join_op>(network, network.output()) == nullptr) return;
    const node_id rest = network.nodes.back().operands[0];
    const node_id share = network.nodes.back().operands[1];
    const auto* const neuron = operation_at<dense_op>(network, share);
    if (neuron == nullptr || neuron->function != activation::logsig || !are_complements(network, share, rest)) return;

    dense_op layer{as_opposite_halves(neuron->weights), as_opposite_halves(neuron->bias), activation::softmax};
    network.add(std::move(layer), network.nodes[share].operands, 2);
}

}  // namespace

graph recognise_probabilities(graph network) {
    sum_in_one_step(network);
    drop_second_normalisation(network);
    two_classes_as_softmax(network);
    drop_unread_nodes(network);
    return network;
}

}  // namespace netbake::generator
