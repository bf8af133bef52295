#include "model/graph.hpp"

#include <algorithm>

#include <netbake/affine_map.hpp>

namespace netbake::generator {

affine_op affine_op::uniform(std::size_t width, double gain, double shift) {
    return {std::vector(width, 0.0), std::vector(width, gain), std::vector(width, shift)};
}

node_id graph::add(operation op, std::vector<node_id> operands, std::size_t width) {
    nodes.push_back({std::move(op), std::move(operands), width});
    return output();
}

bool affine_op::only_subtracts() const {
    return std::ranges::all_of(gain, [](double g) { return g == 1; }) &&
           std::ranges::all_of(shift, [](double s) { return s == 0; });
}

affine_op inverse(const affine_op& map) {
    affine_op undo = map;
    for (std::size_t i = 0; i < map.gain.size(); ++i) {
        const affine_map column = affine_map{map.offset[i], map.gain[i], map.shift[i]}.inverse();
        undo.offset[i] = column.offset;
        undo.gain[i] = column.gain;
        undo.shift[i] = column.shift;
    }
    return undo;
}

std::vector<layer_shape> dense_shapes(const graph& network) {
    std::vector<layer_shape> shapes;
    for (const node& each : network.nodes) {
        if (std::holds_alternative<dense_op>(each.op)) shapes.push_back(shape_of(network, each));
    }
    return shapes;
}

std::vector<std::size_t> count_readers(const graph& network) {
    std::vector<std::size_t> readers(network.nodes.size());
    readers.back() = 1;
    for (node_id id = network.output(); id > 0; --id) {
        if (readers[id] == 0) continue;
        for (const node_id operand : network.nodes[id].operands) ++readers[operand];
    }
    return readers;
}

void drop_unread_nodes(graph& network) {
    const std::vector<std::size_t> readers = count_readers(network);
    std::vector<node> kept;
    std::vector<node_id> new_id(network.nodes.size());
    for (node_id id = 0; id < network.nodes.size(); ++id) {
        if (id != 0 && readers[id] == 0) continue;
        new_id[id] = kept.size();
        for (node_id& operand : network.nodes[id].operands) operand = new_id[operand];
        kept.push_back(std::move(network.nodes[id]));
    }
    network.nodes = std::move(kept);
}

}  // namespace netbake::generator
