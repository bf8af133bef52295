#include "onnx/classifier.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "model/node_queries.hpp"
#include "model/probabilities.hpp"
#include "onnx/columns.hpp"
#include "onnx/operators.hpp"
#include "support/text.hpp"

namespace netbake::generator::importing {
namespace {

/// What a step does to the place of the largest value.
enum class winner {
    stays,    ///< but for values that are equal to the last digit
    may_tie,  ///< in exact arithmetic it stays, but values that are far apart can round to the same
    may_move
};

struct derivation {
    node_id from;
    winner effect;
};

/// How a node comes from earlier scores, if it is one of the steps that exporters take between scores and outputs.
std::optional<derivation> derivation_of(const graph& network, const probability_analysis& analysis, node_id id) {
    if (network.nodes[id].operands.empty()) return std::nullopt;
    const node_id from = network.nodes[id].operands[0];
    if (ends_in(network, id, activation::softmax) || is_function(network, id, function::log_softmax))
        return derivation{from, winner::stays};
    if (ends_in(network, id, activation::logsig)) return derivation{from, winner::may_tie};
    if (operation_at<pick_op>(network, id) != nullptr) return derivation{from, winner::may_move};
    if (!is_pairing(network, id, pairing::divide)) return std::nullopt;
    const std::optional<node_id> divisor = repeated_value(network, network.nodes[id].operands[1]);
    if (!divisor) return std::nullopt;
    return derivation{from, analysis.is_never_negative(*divisor) ? winner::stays : winner::may_move};
}

/// How `values` relate to the scores that choose the label: the worst effect of the steps that lead to them from those
/// scores, or from earlier ones with the same winner. Unset if they do not come from there.
std::optional<winner> relation_to_label(const graph& network, node_id values, node_id label_scores) {
    const probability_analysis analysis(network);
    std::set<node_id> same_winner{label_scores};
    auto step = derivation_of(network, analysis, label_scores);
    while (step && step->effect != winner::may_move) {
        same_winner.insert(step->from);
        step = derivation_of(network, analysis, step->from);
    }

    winner worst = winner::stays;
    while (!same_winner.contains(values)) {
        step = derivation_of(network, analysis, values);
        if (!step) return std::nullopt;
        worst = std::max(worst, step->effect);
        values = step->from;
    }
    return worst;
}

/// Whether the second half of the numbers is the first half negated.
bool has_opposite_halves(std::span<const double> numbers) {
    const std::size_t half = numbers.size() / 2;
    return std::ranges::equal(numbers.first(half), numbers.last(half), [](double a, double b) { return a == -b; });
}

/// Whether the node gives -z and z, as the scores of scikit-learn's linear models of two classes do.
bool are_two_opposite_scores(const graph& network, node_id id) {
    if (network.nodes[id].width != 2) return false;
    while (const auto* const scaling = operation_at<affine_op>(network, id)) {
        const bool keeps_opposites = scaling->gain[0] == scaling->gain[1] && has_opposite_halves(scaling->offset) &&
                                     has_opposite_halves(scaling->shift);
        if (!keeps_opposites) return false;
        id = network.nodes[id].operands[0];
    }
    const auto* const layer = operation_at<dense_op>(network, id);
    return layer != nullptr && has_opposite_halves(layer->weights) && has_opposite_halves(layer->bias);
}

/// log(logsig(z)), which is -softplus(-z)
tensor log_sigmoid(graph_builder& builder, const tensor& z) {
    return scaled(builder, builder.apply(scaled(builder, z, -1), activation_op{activation::softplus}), -1);
}

/// logsig(z) over its sum, computed as the softmax of its logarithm. In float, logsig is 1 for every score above 17, so
/// each class that scores less than the best is held a few roundings below it, to keep the label.
tensor normalised_sigmoids(graph_builder& builder, const tensor& scores) {
    constexpr double least_gap = 0x1p-21;  // four to eight steps of a float
    const tensor best = largest_along(builder, scores, {0});
    const tensor log_ratios = subtract(builder, log_sigmoid(builder, scores), log_sigmoid(builder, best));
    const tensor is_behind = paired(builder, best, scores, pairing::greater);
    const tensor held_apart = multiply(builder, clipped(builder, log_ratios, -HUGE_VAL, -least_gap), is_behind);
    return builder.apply(held_apart, activation_op{activation::softmax});
}

/// The same probabilities in a form that keeps the label, where `values` are probabilities made of sigmoids and the
/// file's form does not.
std::optional<node_id> sigmoid_probabilities(graph_builder& builder, node_id values, node_id label_scores) {
    const graph& network = builder.network;
    const std::optional<normalisation> normalised = probability_analysis(network).normalisation_at(values);
    const node_id sigmoids = normalised ? normalised->values : values;
    if (!ends_in(network, sigmoids, activation::logsig)) return std::nullopt;

    const node_id source = network.nodes[sigmoids].operands[0];
    const tensor scores{.shape = {{network.nodes[source].width}}, .node = source};
    // logsig(-z, z) adds up to 1 as it is, and equals softmax(-z / 2, z / 2).
    if (are_two_opposite_scores(network, source))
        return builder.apply(scaled(builder, scores, 0.5), activation_op{activation::softmax}).node;
    // The file's own form will do if the file too takes its label after the sigmoids, and they cannot all stay at 0.
    const bool must_change = normalised && (label_scores == source || normalised->keeps_zeros);
    return must_change ? normalised_sigmoids(builder, scores).node : std::nullopt;
}

}  // namespace

classifier_output as_classifier(graph_builder& builder, std::span<const tensor> outputs,
                                std::span<const std::string> names) {
    const auto first_class = std::ranges::find_if(outputs, [](const tensor& x) { return x.kind != role::plain; });
    const auto name_of = [&](auto output) { return names[static_cast<std::size_t>(output - outputs.begin())]; };
    const auto refusal = [&] {
        return error(fmt::format("the output {} is a class, which can be given only alone or with its scores",
                                 in_quotes(name_of(first_class))));
    };

    // Values under labels, with no label beside them, choose the label themselves.
    const auto label = std::ranges::find(outputs, role::label, &tensor::kind);
    const bool has_label = label != outputs.end();
    const node_id label_scores = *(has_label ? label : first_class)->node;
    const column target{has_label ? name_of(label) : "label", labels_of(*first_class)};

    std::optional<node_id> values;
    bool values_keep_label = true;
    for (const tensor& output : outputs) {
        if (output.is_constant()) throw refusal();
        if (output.kind != role::plain && labels_of(output) != target.categories) throw refusal();
        const std::optional<winner> relation = relation_to_label(builder.network, *output.node, label_scores);
        if (!relation) throw refusal();
        if (output.kind == role::label) {
            if (relation == winner::may_move) throw refusal();
            continue;
        }
        if (values && values != output.node) throw refusal();
        values = output.node;
        values_keep_label = relation == winner::stays;
    }

    if (!values) return {target, label_scores};
    if (const std::optional<node_id> probabilities = sigmoid_probabilities(builder, *values, label_scores))
        return {target, *probabilities};
    return {target, values_keep_label ? *values : label_scores};
}

}  // namespace netbake::generator::importing
