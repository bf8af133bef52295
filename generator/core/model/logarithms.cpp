#include "model/logarithms.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netbake/kernels/functions/natural_exp.hpp>
#include <netbake/kernels/functions/natural_log.hpp>

#include "support/error.hpp"
#include "support/option_names.hpp"

namespace netbake::generator {
namespace {

using positions = std::vector<std::size_t>;

positions in_order(std::size_t width) {
    positions all(width);
    std::iota(all.begin(), all.end(), 0);
    return all;
}

/// The pick that undoes a reordering.
positions undoing(const positions& order) {
    positions back(order.size());
    for (std::size_t k = 0; k < order.size(); ++k) back[order[k]] = k;
    return back;
}

// Building

/// Changes the chosen values of the graph's output, and leaves the others as they are. `append_change` is called while
/// the output is the chosen values alone.
template <class AppendChange>
void change_values(graph& network, const positions& chosen, AppendChange append_change) {
    const std::size_t width = network.output_count();
    if (chosen.empty()) return;
    if (chosen.size() == width) return append_change();

    positions order = in_order(width);
    std::erase_if(order, [&](std::size_t position) { return std::ranges::binary_search(chosen, position); });
    const node_id whole = network.output();
    const node_id unchanged = network.add(pick_op{order}, {whole}, order.size());
    network.add(pick_op{chosen}, {whole}, chosen.size());
    append_change();
    network.add(join_op{}, {unchanged, network.output()}, width);
    order.insert(order.end(), chosen.begin(), chosen.end());
    if (!std::ranges::is_sorted(order)) network.append(pick_op{undoing(order)}, width);
}

/// Appends the nodes of `source` that come after `first` and up to `last`, with the current output in place of `first`.
void append_nodes(graph& network, graph source, node_id first, node_id last) {
    const node_id new_first = network.output();
    for (node_id id = first + 1; id <= last; ++id) {
        node& moved = network.nodes.emplace_back(std::move(source.nodes[id]));
        for (node_id& operand : moved.operands) operand = operand - first + new_first;
    }
}

// Finding

/// A value that is applied(max(x[source], floor)), where x is the row that the tracing began at.
struct traced_value {
    std::size_t source = 0;
    std::optional<double> floor{};
    std::optional<function> applied{};

    bool is_untouched() const { return !floor && !applied; }
};

/// Empty for a node whose values are not all of that form.
using traced_row = std::vector<traced_value>;

traced_row with_floors(traced_row row, std::span<const double> floors) {
    if (!std::ranges::all_of(row, &traced_value::is_untouched)) return {};
    for (std::size_t k = 0; k < row.size(); ++k) row[k].floor = floors[k];
    return row;
}

traced_row with_function(traced_row row, const function_op& op) {
    if (op.kind == function::clip && op.high == HUGE_VAL) return with_floors(row, std::vector(row.size(), op.low));
    if (op.kind != function::log && op.kind != function::exp) return {};
    for (traced_value& value : row) {
        if (value.applied) return {};
        value.applied = op.kind;
    }
    return row;
}

traced_row trace_node(const graph& network, const node& step, std::span<const traced_row> traced) {
    if (step.operands.empty() || traced[step.operands.front()].empty()) return {};
    const traced_row& first = traced[step.operands.front()];
    if (const auto* const op = std::get_if<function_op>(&step.op)) return with_function(first, *op);
    if (const auto* const op = std::get_if<pairwise_op>(&step.op)) {
        const auto* const floors = std::get_if<constant_op>(&network.nodes[step.operands.back()].op);
        return op->kind == pairing::maximum && floors != nullptr ? with_floors(first, floors->values) : traced_row{};
    }
    traced_row row;
    if (const auto* const op = std::get_if<pick_op>(&step.op)) {
        for (const std::size_t from : op->from) row.push_back(first[from]);
    } else if (const traced_row& second = traced[step.operands.back()];
               std::holds_alternative<join_op>(step.op) && !second.empty()) {
        row = first;
        row.insert(row.end(), second.begin(), second.end());
    }
    return row;
}

/// A row for each node of the graph.
std::vector<traced_row> trace_from(const graph& network, node_id start) {
    std::vector<traced_row> traced(network.nodes.size());
    for (const std::size_t source : in_order(network.nodes[start].width)) traced[start].push_back({source});
    for (node_id id = start + 1; id < traced.size(); ++id) traced[id] = trace_node(network, network.nodes[id], traced);
    return traced;
}

positions sources_of(const traced_row& row) {
    positions sources(row.size());
    std::ranges::transform(row, sources.begin(), &traced_value::source);
    return sources;
}

/// The nodes that take logarithms of inputs, up to `last`, whose values come from the inputs at `order`.
struct opening {
    node_id last = 0;
    positions order{};
    std::vector<logged_input> inputs{};
};

opening find_opening(const graph& network) {
    const std::vector<traced_row> traced = trace_from(network, 0);
    node_id last = network.output();
    while (last > 0 && traced[last].empty()) --last;
    const auto reaches_past_it = [last](const node& later) {
        return std::ranges::any_of(later.operands, [last](node_id operand) { return operand < last; });
    };
    if (std::ranges::any_of(std::span(network.nodes).subspan(last + 1), reaches_past_it)) return {};

    opening found{last, sources_of(traced[last])};
    positions sorted = found.order;
    std::ranges::sort(sorted);
    if (sorted != in_order(network.input_count())) return {};
    for (const std::size_t k : undoing(found.order)) {
        const traced_value& value = traced[last][k];
        if (value.is_untouched()) continue;
        const double floor = value.floor.value_or(0);
        if (value.applied != function::log || floor <= 0) return {};
        found.inputs.push_back({value.source, floor});
    }
    return found.inputs.empty() ? opening{} : found;
}

/// The nodes after `inner_output`, which take exponentials of outputs.
struct closing {
    node_id inner_output = 0;
    positions outputs{};
};

closing find_closing(const graph& network) {
    const auto ends_network = [&](node_id id) {
        const operation& op = network.nodes[id].op;
        return std::holds_alternative<dense_op>(op) || std::holds_alternative<affine_op>(op);
    };
    node_id inner_output = network.output();
    while (inner_output > 0 && !ends_network(inner_output)) --inner_output;

    const traced_row row = trace_from(network, inner_output).back();
    if (inner_output == 0 || sources_of(row) != in_order(network.nodes[inner_output].width)) return {network.output()};
    closing found{inner_output};
    for (const traced_value& value : row) {
        if (value.is_untouched()) continue;
        if (value.applied != function::exp || value.floor) return {network.output()};
        found.outputs.push_back(value.source);
    }
    return found;
}

affine_op reordered(const affine_op& map, const positions& order) {
    affine_op result;
    for (const std::size_t from : order) {
        result.offset.push_back(map.offset[from]);
        result.gain.push_back(map.gain[from]);
        result.shift.push_back(map.shift[from]);
    }
    return result;
}

}  // namespace

graph with_logarithms(graph inner, const log_columns& logs) {
    positions logged;
    constant_op floors;
    for (const auto [position, floor] : logs.inputs) {
        logged.push_back(position);
        floors.values.push_back(floor);
    }

    graph network(inner.input_count());
    change_values(network, logged, [&] {
        const node_id given = network.output();
        const node_id least = network.add(floors, {}, logged.size());
        network.add(pairwise_op{pairing::maximum}, {given, least}, logged.size());
        network.append(function_op{function::log}, logged.size());
    });
    const node_id inner_output = inner.output();
    append_nodes(network, std::move(inner), 0, inner_output);
    change_values(network, logs.outputs, [&] { network.append(function_op{function::exp}, logs.outputs.size()); });
    return network;
}

log_columns logarithms_of(const graph& network) {
    return {find_opening(network).inputs, find_closing(network).outputs};
}

graph without_logarithms(graph network) {
    const opening front = find_opening(network);
    const closing back = find_closing(network);
    const std::size_t width = network.input_count();
    graph inner(width);
    node_id first = front.last;
    if (!std::ranges::is_sorted(front.order)) {
        // The inputs' scaling goes before the reordering, so that it stays next to the input.
        const std::vector<std::size_t> readers = count_readers(network);
        const auto* const scaling = readers[first] == 1 && first < back.inner_output
                                        ? std::get_if<affine_op>(&network.nodes[first + 1].op)
                                        : nullptr;
        if (scaling != nullptr) {
            inner.append(reordered(*scaling, undoing(front.order)), width);
            ++first;
        }
        inner.append(pick_op{front.order}, width);
    }
    append_nodes(inner, std::move(network), first, back.inner_output);
    return inner;
}

void take_input_logarithms(const log_columns& logs, std::span<double> inputs, std::size_t width) {
    for (const auto [position, floor] : logs.inputs) {
        for (std::size_t k = position; k < inputs.size(); k += width)
            inputs[k] = portable_log(std::max(inputs[k], floor));
    }
}

void take_target_logarithms(const log_columns& logs, std::span<double> targets, std::size_t width) {
    for (const std::size_t position : logs.outputs) {
        for (std::size_t k = position; k < targets.size(); k += width) targets[k] = portable_log(targets[k]);
    }
}

double portable_log(double value) { return kernels::natural_log::value(value); }
double portable_exp(double value) { return kernels::natural_exp::value(value); }

std::vector<std::string> names_of(const log_columns& logs, const std::vector<column>& inputs,
                                  const std::vector<column>& outputs) {
    std::vector<std::string> names;
    const auto add_name = [&](const std::vector<std::string>& known, std::size_t position, std::string_view side) {
        names.push_back(position < known.size() ? known[position] : fmt::format("{} {}", side, position + 1));
    };
    const std::vector<std::string> input_names = value_names(inputs);
    const std::vector<std::string> output_names = value_names(outputs);
    for (const logged_input& input : logs.inputs) add_name(input_names, input.position, "input");
    for (const std::size_t position : logs.outputs) add_name(output_names, position, "output");
    return names;
}

std::string describe_logarithms(const model& known) {
    return fmt::to_string(fmt::join(names_of(logarithms_of(known.network), known.inputs, known.outputs), ", "));
}

void refuse_logarithms(const model& known, std::string_view form) {
    const std::string names = describe_logarithms(known);
    if (names.empty()) return;
    throw error(
        fmt::format("the model works on the logarithms of {}, which {} cannot take", names, form),
        fmt::format("train it again with {}, or use an ordinary f32 or f64 header", option_text("log", "none")));
}

}  // namespace netbake::generator
