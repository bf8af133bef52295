#include "table/used_inputs.hpp"

#include <cstddef>
#include <variant>

namespace netbake::generator::tables {

/// Walks from the output back to the input. Picks and scalings are followed value by value, and any other operation is
/// taken to use all of its operands' values.
std::vector<bool> used_inputs(const graph& network) {
    std::vector<std::vector<bool>> is_used(network.nodes.size());
    for (node_id id = 0; id < is_used.size(); ++id) is_used[id].resize(network.nodes[id].width);
    is_used.back().assign(network.output_count(), true);

    for (node_id id = network.output(); id > 0; --id) {
        const node& step = network.nodes[id];
        const auto* const pick = std::get_if<pick_op>(&step.op);
        if (pick != nullptr || std::holds_alternative<affine_op>(step.op)) {
            std::vector<bool>& operand = is_used[step.operands.front()];
            for (std::size_t k = 0; k < step.width; ++k) {
                if (is_used[id][k]) operand[pick != nullptr ? pick->from[k] : k] = true;
            }
        } else {
            for (const node_id operand : step.operands) is_used[operand].assign(is_used[operand].size(), true);
        }
    }
    return is_used.front();
}

}  // namespace netbake::generator::tables
