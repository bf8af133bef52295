#include "emit/buffers.hpp"

#include <algorithm>

namespace netbake::generator {

buffer_plan plan_buffers(const graph& network, std::size_t input_room, std::size_t output_room) {
    std::vector<std::size_t> readers = count_readers(network);
    std::vector<bool> is_taken;
    buffer_plan plan;
    for (node_id id = 0; id < network.nodes.size(); ++id) {
        const auto buffer = static_cast<std::size_t>(std::ranges::find(is_taken, false) - is_taken.begin());
        is_taken.resize(std::max(is_taken.size(), buffer + 1));
        is_taken[buffer] = true;
        plan.buffer_of.push_back(buffer);
        plan.widths.resize(is_taken.size());
        const std::size_t room = id == 0 ? input_room : id == network.output() ? output_room : network.nodes[id].width;
        plan.widths[buffer] = std::max(plan.widths[buffer], room);
        for (const node_id operand : network.nodes[id].operands) {
            if (--readers[operand] == 0) is_taken[plan.buffer_of[operand]] = false;
        }
    }
    return plan;
}

}  // namespace netbake::generator
