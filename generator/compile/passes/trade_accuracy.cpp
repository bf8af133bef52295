#include "passes/trade_accuracy.hpp"

#include <algorithm>
#include <netbake/detail/plan.hpp>
#include <tuple>
#include <utility>

#include "passes/narrowing.hpp"

namespace netbake::generator {
namespace {

/// One way to make one layer cheaper.
struct offer {
    node_id layer = 0;
    dense_op in_integers{};  ///< empty in the offer of a rough activation
    double saving = 0;       ///< cycles for a row
    double error = 0;

    graph applied_to(graph network) const {
        auto& op = std::get<dense_op>(network.nodes[layer].op);
        const bool is_rough = op.cheap.is_rough || in_integers.weights.empty();
        if (in_integers.cheap.terms > op.cheap.terms) op = in_integers;
        op.cheap.is_rough = is_rough;
        return network;
    }
};

activation activation_before(const graph& network, const node& layer) {
    const auto* const before = std::get_if<dense_op>(&network.nodes[layer.operands.front()].op);
    return before == nullptr ? activation::purelin : before->function;
}

bool is_bounded(activation kind) {
    return kind == activation::tansig || kind == activation::bipolar || kind == activation::logsig;
}

struct cycles {
    double in_call = 0, in_batch = 0;
};

/// What a layer's product costs for each row.
class product_cost {
public:
    explicit product_cost(const graph& network) : network_(network) {
        const std::vector<layer_shape> shapes = dense_shapes(network);
        by_columns_ = detail::plan_by_columns(shapes, sizeof(float));
        overflows_cache_ = count_parameters(shapes) * sizeof(float) > 40'000;
    }

    cycles operator()(const node& layer, std::size_t terms) const {
        const layer_shape whole = shape_of(network_, layer);
        const layer_shape words{kernels::divide_up(whole.inputs, terms), whole.neurons};
        const std::size_t group = detail::plan_group(words, sizeof(float));
        const auto inputs = static_cast<double>(whole.inputs), neurons = static_cast<double>(whole.neurons);
        const double call = detail::row_cycles(words, group, sizeof(float), false) * (overflows_cache_ ? 2 : 1);
        const double batch = by_columns_ ? static_cast<double>(words.weight_count()) / 32
                                         : detail::row_cycles(words, group, sizeof(float), true);
        const activation before = activation_before(network_, layer);
        if (terms == 1) return {before == activation::relu && group == 1 ? 0.8 * call : call, batch};
        // Rounding the inputs and scaling the sums, and the wait for a row's peak.
        if (is_bounded(before)) return {call + (inputs + neurons) / 16 + 25, batch + (inputs + neurons) / 16};
        const double converting = inputs / 8 + neurons / 16;
        return {call + converting + 60, batch + converting + (by_columns_ ? 0 : 8)};
    }

private:
    const graph& network_;
    bool by_columns_ = false, overflows_cache_ = false;
};

/// Beyond this, the sums of 16-bit products leave the weights too few bits.
constexpr std::size_t most_narrowed_inputs = 16384;

std::vector<offer> offers_for(const graph& network, std::span<const double> inputs, shortcut_set allowed) {
    const product_cost cost(network);
    std::vector<offer> offers;
    for (node_id id = 0; id < network.nodes.size(); ++id) {
        const node& layer = network.nodes[id];
        const auto* const op = std::get_if<dense_op>(&layer.op);
        if (op == nullptr) continue;
        const layer_shape shape = shape_of(network, layer);
        if (has_rough_form(op->function) && !op->alpha) {
            offers.push_back(
                {id, {}, detail::activation_cycles(op->function) * static_cast<double>(layer.width + 16) / 16});
        }
        if (allowed != shortcut_set::all || shape.inputs > most_narrowed_inputs) continue;
        std::vector<double> seen;
        const cycles plain = cost(layer, 1);
        double best = plain.in_call + plain.in_batch;
        for (const std::size_t terms : {2U, 4U}) {
            const cycles narrow = cost(layer, terms);
            const double total = std::min(narrow.in_call, plain.in_call) + narrow.in_batch;
            if (total >= best) continue;
            if (seen.empty()) seen = evaluate_node(network, layer.operands.front(), inputs);
            offers.push_back({id, narrowed(*op, shape, terms, seen, is_bounded(activation_before(network, layer))),
                              std::exchange(best, total) - total});
            offers.back().in_integers.cheap.in_batches_only = narrow.in_call >= plain.in_call;
        }
    }
    return offers;
}

}  // namespace

graph trade_accuracy(graph network, std::span<const double> inputs, const std::function<double(const graph&)>& error_of,
                     double budget, shortcut_set allowed) {
    std::vector<offer> offers = offers_for(network, inputs, allowed);
    for (offer& each : offers) each.error = error_of(each.applied_to(network));
    std::erase_if(offers, [&](const offer& each) { return !(each.error <= budget); });
    // Independent errors add as squares.
    std::ranges::sort(offers, {}, [](const offer& each) {
        return std::tuple(each.error * each.error / each.saving, each.layer, each.in_integers.cheap.terms);
    });
    for (const offer& each : offers) {
        graph cheaper = each.applied_to(network);
        if (error_of(cheaper) <= budget) network = std::move(cheaper);
    }
    return network;
}

}  // namespace netbake::generator
