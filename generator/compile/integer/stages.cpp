#include "integer/stages.hpp"

#include <utility>

#include "model/rows.hpp"
#include "support/error.hpp"

namespace netbake::generator {

void refuse_graph() {
    throw error("integers need a chain of dense layers, and this model branches or has a step of another kind",
                "use --precision f32, or keep one branch with --outputs");
}

std::vector<node> split_into_stages(const graph& network, std::vector<stage>& stages) {
    std::vector<node> pending;
    for (node_id id = 1; id < network.nodes.size(); ++id) {
        node step = network.nodes[id];
        if (step.operands != std::vector{id - 1}) refuse_graph();
        const auto* const function = std::get_if<function_op>(&step.op);
        if (std::holds_alternative<affine_op>(step.op) || std::holds_alternative<pick_op>(step.op)) {
            pending.push_back(std::move(step));
        } else if (auto* const layer = std::get_if<dense_op>(&step.op)) {
            if (!stages.empty() && stages.back().kind == activation::softmax) refuse_graph();
            const activation_op after{std::exchange(layer->function, activation::purelin),
                                      std::exchange(layer->alpha, {})};
            stage& added = stages.emplace_back(stage{std::exchange(pending, {}), std::move(step)});
            added.kind = after.function;
            if (added.kind != activation::purelin && added.kind != activation::softmax) added.function.append(after, 1);
        } else if (function != nullptr && function->kind != function::log_softmax && pending.empty() &&
                   !stages.empty() && stages.back().kind != activation::softmax) {
            stages.back().function.append(*function, 1);
            stages.back().kind = activation::purelin;
        } else {
            refuse_graph();
        }
    }
    if (stages.empty()) refuse_graph();
    return pending;
}

void calibrate(std::span<stage> stages, std::vector<double> rows, std::size_t width) {
    const auto run = [&](const node& step) {
        graph alone(width);
        alone.append(step.op, width = step.width);
        rows = evaluate(alone, rows);
    };
    for (stage& each : stages) {
        for (const node& step : each.before) run(step);
        each.input_means.resize(width);
        for (std::size_t k = 0; k < rows.size(); ++k)
            each.input_means[k % width] += rows[k] * static_cast<double>(width) / static_cast<double>(rows.size());
        run(each.layer);
        each.ranges = column_ranges(rows, width);
        for (const node& step : std::span(each.function.nodes).subspan(1)) run({step.op, {}, width});
    }
}

}  // namespace netbake::generator
