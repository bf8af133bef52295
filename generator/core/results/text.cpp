/// The words and tables that <netbake/generator/text.hpp> declares.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netbake/generator/text.hpp>

#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// Each featured target takes five pictures of a report and a column of the table of faults.
constexpr std::size_t most_featured = 6;

using cells = std::vector<std::string>;

std::string figure(double value) { return fmt::format("{:.5g}", value); }

std::string bytes_or_dash(std::optional<std::size_t> bytes) { return bytes ? std::to_string(*bytes) : "-"; }

std::string describe_column(const column_summary& each) {
    if (each.categories.empty()) return each.name;
    return fmt::format("{} ({})", each.name, fmt::join(each.categories, ", "));
}

/// R^2, made fit for sorting: a constant target counts as a perfect fit, and one that gives NaN as the worst.
double goodness_of_fit(const model_errors& errors, std::size_t target) {
    if (errors.outputs.empty()) return 1;
    const double r_squared = errors.outputs[target].r_squared.value_or(1);
    return std::isnan(r_squared) ? -std::numeric_limits<double>::infinity() : r_squared;
}

}  // namespace

std::string describe_columns(const std::vector<column_summary>& columns, std::size_t value_count) {
    if (columns.empty()) return fmt::format("{}, unnamed", value_count);
    cells descriptions(columns.size());
    std::ranges::transform(columns, descriptions.begin(), describe_column);
    return fmt::to_string(fmt::join(descriptions, ", "));
}

fact_list column_facts(const model_summary& summary) {
    return {{"inputs", describe_columns(summary.inputs, summary.input_count)},
            {"outputs", describe_columns(summary.outputs, summary.output_count)}};
}

text_table layer_table(const model_summary& summary) {
    text_table table{{"layer", "activation", "inputs", "neurons", "parameters"}};
    for (const layer_summary& layer : summary.layers) {
        const std::size_t number = table.size();
        table.push_back({std::to_string(number), layer.activation + (layer.has_bias ? "" : ", no bias"),
                         std::to_string(layer.inputs), std::to_string(layer.neurons),
                         std::to_string(layer.parameters)});
    }
    return table;
}

text_table size_table(std::span<const code_size> sizes) {
    text_table table{{"bytes as", "weights (flash)", "stack (RAM) of predict", "of batch", "of jacobian"}};
    for (const code_size& size : sizes) {
        table.push_back({size.form, std::to_string(size.weight_bytes), std::to_string(size.predict_stack),
                         bytes_or_dash(size.batch_stack), bytes_or_dash(size.jacobian_stack)});
    }
    return table;
}

std::vector<std::size_t> featured_targets(const model_summary& summary, const model_errors& errors) {
    std::vector<std::size_t> targets(summary.target_count());
    std::iota(targets.begin(), targets.end(), 0);
    if (targets.size() <= most_featured) return targets;

    std::ranges::sort(targets, {},
                      [&](std::size_t target) { return std::pair{goodness_of_fit(errors, target), target}; });
    targets.resize(most_featured);
    std::ranges::sort(targets);
    return targets;
}

std::string describe_featured(const model_summary& summary, const model_errors& errors) {
    const std::size_t count = summary.target_count();
    if (count <= most_featured) return {};
    if (errors.outputs.empty()) return fmt::format("Of {} outputs, the first {} are shown.", count, most_featured);
    return fmt::format("Of {} targets, the {} with the lowest R^2 are shown.", count, most_featured);
}

std::string fault_measure(const model_summary& summary) { return summary.is_classifier() ? "% misclassified" : "RMSE"; }

std::string describe_faults(const model_summary& summary, const fault_tolerance& faults) {
    std::string text = fault_measure(summary) + " on ";
    if (faults.rows_used < faults.rows_given) text += fmt::format("a sample of {} of ", faults.rows_used);
    text += counted(faults.rows_given, "row");
    if (faults.knockouts.size() < faults.hidden_neurons) {
        text +=
            fmt::format(", for a sample of {} of {} hidden neurons", faults.knockouts.size(), faults.hidden_neurons);
    }
    return text;
}

text_table fault_table(const model_summary& summary, const fault_tolerance& faults,
                       std::span<const std::size_t> targets) {
    cells heading{"fault"};
    for (const std::size_t target : targets) heading.push_back(summary.target_name(target));
    text_table table{heading};

    const auto add_row = [&](const std::string& fault, const fault_errors& errors) {
        cells row{fault};
        for (const std::size_t target : targets) row.push_back(figure(errors[target]));
        table.push_back(std::move(row));
    };
    add_row("none", faults.intact);
    for (const knockout& each : faults.knockouts) {
        add_row(fmt::format("layer {}, neuron {} knocked out", each.layer, each.neuron), each.errors);
    }
    for (const noise_level& each : faults.noise) {
        add_row(fmt::format("weight noise {}%, mean of {}", each.percent, faults.draws), each.mean);
        add_row(fmt::format("weight noise {}%, worst of {}", each.percent, faults.draws), each.worst);
    }
    return table;
}

}  // namespace netbake::generator
