#include "report/tables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emit/emit.hpp"
#include "model/names.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t most_featured = 6;

std::string figure(double value) { return fmt::format("{:.5g}", value); }

std::size_t parameters_in(const node& each) {
    const auto* const dense = std::get_if<dense_op>(&each.op);
    return dense == nullptr ? 0 : dense->weights.size() + dense->bias.size();
}

}  // namespace

std::string target_name(const model& known, std::size_t target) {
    return target < known.outputs.size() ? known.outputs[target].name : fmt::format("output {}", target + 1);
}

std::string list_columns(const std::vector<column>& columns) {
    std::vector<std::string> items;
    items.reserve(columns.size());
    for (const auto& [name, categories] : columns) {
        items.push_back(categories.empty() ? name : fmt::format("{} ({})", name, fmt::join(categories, ", ")));
    }
    return fmt::to_string(fmt::join(items, ", "));
}

std::size_t parameter_total(const graph& network) {
    std::size_t parameters = 0;
    for (const node& each : network.nodes) parameters += parameters_in(each);
    return parameters;
}

fact_list column_facts(const model& known) {
    const auto describe = [](const std::vector<column>& columns, std::size_t width) {
        return columns.empty() ? fmt::format("{}, unnamed", width) : list_columns(columns);
    };
    return {{"inputs", describe(known.inputs, known.network.input_count())},
            {"outputs", describe(known.outputs, known.network.output_count())}};
}

fact_list cost_facts(const model& known, precision number_type) {
    const footprint cost = measure_footprint(known, number_type);
    return {{"parameters", std::to_string(parameter_total(known.network))},
            {"multiply-adds", std::to_string(cost.multiply_adds)},
            {"flash", fmt::format("{} of {} weights", counted(cost.weight_bytes, "byte"),
                                  name_in(precision_names, number_type))},
            {"RAM", fmt::format("{} of stack buffers in a call", counted(cost.working_bytes, "byte"))}};
}

text_table layer_table(const graph& network) {
    text_table table{{"layer", "activation", "inputs", "neurons", "parameters"}};
    for (const node& each : network.nodes) {
        if (!std::holds_alternative<dense_op>(each.op)) continue;
        const layer_shape shape = shape_of(network, each);
        table.push_back(
            {std::to_string(table.size()),
             fmt::format("{}{}", name_in(activation_names, shape.function), shape.has_bias ? "" : ", no bias"),
             std::to_string(shape.inputs), std::to_string(shape.neurons), std::to_string(parameters_in(each))});
    }
    return table;
}

text_table error_table(const model& fitted, std::span<const split_errors> splits, std::size_t target) {
    text_table table{{target_name(fitted, target), "rows"}};
    const auto add = [&](std::initializer_list<std::string> cells) { table.back().insert(table.back().end(), cells); };
    fitted.is_classifier() ? add({"accuracy", "cross-entropy"}) : add({"RMSE", "mean error", "largest error", "R^2"});
    for (const auto& [name, errors] : splits) {
        table.push_back({std::string(name), std::to_string(errors.rows)});
        if (errors.classes) {
            add({fmt::format("{:.4f}", errors.classes->accuracy), figure(errors.classes->cross_entropy)});
        } else {
            const output_errors& each = errors.outputs[target];
            add({figure(each.rmse), figure(each.mean_absolute), figure(each.largest),
                 each.r_squared ? figure(*each.r_squared) : "-"});
        }
    }
    return table;
}

std::string describe_faults(const model& fitted, const fault_tolerance& faults) {
    std::string text = fault_measure(fitted) + " on ";
    if (faults.rows_used < faults.rows_given) text += fmt::format("a sample of {} of ", faults.rows_used);
    text += counted(faults.rows_given, "row");
    if (faults.knockouts.size() < faults.hidden_neurons)
        text +=
            fmt::format(", for a sample of {} of {} hidden neurons", faults.knockouts.size(), faults.hidden_neurons);
    return text;
}

text_table fault_table(const model& fitted, const fault_tolerance& faults, std::span<const std::size_t> targets) {
    text_table table{{"fault"}};
    for (const std::size_t target : targets) table.front().push_back(target_name(fitted, target));
    const auto add = [&](std::string fault, const fault_errors& errors) {
        table.push_back({std::move(fault)});
        for (const std::size_t target : targets) table.back().push_back(figure(errors[target]));
    };
    add("none", faults.intact);
    for (const knockout& each : faults.knockouts)
        add(fmt::format("layer {}, neuron {} knocked out", each.layer, each.neuron), each.errors);
    for (const noise_level& each : faults.noise) {
        add(fmt::format("weight noise {}%, mean of {}", each.percent, faults.draws), each.mean);
        add(fmt::format("weight noise {}%, worst of {}", each.percent, faults.draws), each.worst);
    }
    return table;
}

std::vector<std::size_t> featured_targets(const model& fitted, const model_errors& errors) {
    std::vector<std::size_t> targets(target_count(fitted));
    std::iota(targets.begin(), targets.end(), 0);
    if (targets.size() <= most_featured) return targets;
    const auto rank = [&](std::size_t target) {
        const double fit = errors.outputs.empty() ? 1 : errors.outputs[target].r_squared.value_or(1);
        return std::pair{std::isnan(fit) ? -std::numeric_limits<double>::infinity() : fit, target};
    };
    std::ranges::sort(targets, {}, rank);
    targets.resize(most_featured);
    std::ranges::sort(targets);
    return targets;
}

std::string describe_featured(const model& fitted, const model_errors& errors) {
    if (target_count(fitted) <= most_featured) return {};
    return fmt::format(fmt::runtime(errors.outputs.empty() ? "Of {} outputs, the first {} are shown."
                                                           : "Of {} targets, the {} with the lowest R^2 are shown."),
                       target_count(fitted), most_featured);
}

}  // namespace netbake::generator
