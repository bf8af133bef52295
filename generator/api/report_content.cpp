#include "report_content.hpp"

#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <fmt/format.h>
#include <netbake/generator/text.hpp>

#include "fit/record.hpp"
#include "measure/faults.hpp"
#include "measure/influence.hpp"
#include "model/layer_stack.hpp"
#include "model/logarithms.hpp"
#include "report/axes.hpp"
#include "report/network_diagram.hpp"
#include "report/training_plots.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// What the trainer's error is.
std::string describe_measure(const model& trained, performance measure) {
    const layer_stack stack = to_layer_stack(trained.network);
    if (ends_in_softmax(stack.layers)) return "cross-entropy";
    std::string words = measure == performance::sse ? "summed squared error" : "mean squared error";
    if (measure == performance::huber) words = "mean Huber loss";
    return stack.output_scaling ? words + " (scaled targets)" : words;
}

std::vector<learning_curve> learning_curves(const std::vector<epoch_errors>& history) {
    learning_curve training{"training"};
    learning_curve validation{"validation"};
    learning_curve test{"test"};
    for (std::size_t epoch = 0; epoch < history.size(); ++epoch) {
        const epoch_errors& errors = history[epoch];
        training.errors.push_back({as_double(epoch), errors.training});
        if (errors.validation) validation.errors.push_back({as_double(epoch), *errors.validation});
        if (errors.test) test.errors.push_back({as_double(epoch), *errors.test});
    }
    return {training, validation, test};
}

fit_history history_of(const fit_result& fit) {
    const any_trainer& trainer = fit.plan.settings.trainer;
    const std::size_t chosen = fit.restarts.chosen;
    fit_history history{
        .measure = describe_measure(fit.trained, performance_of(trainer)),
        .chosen_run = chosen,
        .chosen_epoch = fit.chosen_run().chosen_epoch,
        .curves = learning_curves(fit.restarts.history),
        .outcome = fmt::format("{}, run {}: kept {}.", name_of(trainer), chosen + 1, describe_stop(fit.chosen_run()))};
    for (const std::optional<training_summary>& run : fit.restarts.runs) {
        std::optional<run_errors>& errors = history.runs.emplace_back();
        if (run && run->stopped_by != stop_reason::diverged) errors = run_errors{run->error, run->validation_error};
    }
    return history;
}

point cost_and_error(const candidate& tried, std::size_t merged_runs) {
    return {as_double(tried.cost(merged_runs)), tried.error(merged_runs)};
}

search_history history_of(const search_result& search) {
    const candidate& chosen = search.chosen;
    search_history history{.measure = describe_measure(search.trained, performance::mse),
                           .chosen = cost_and_error(chosen, chosen.members),
                           .goal = search.goal,
                           .outcome = fmt::format("{}; kept {}.", describe_effort(search), describe(chosen))};
    for (const candidate& tried : search.candidates) {
        history.candidates.push_back({cost_and_error(tried, tried.members), !tried.is_complete});
    }
    for (std::size_t runs = 1; runs <= chosen.most_members; ++runs)
        history.merges.push_back(cost_and_error(chosen, runs));
    return history;
}

/// Across all that the model was trained on and that the table holds.
response_curve response_of(const report_content& content, const row_function& compute, bool is_logarithmic) {
    extent known;
    for (const value_range& range : content.summary.input_ranges) {
        known.add(range.low);
        known.add(range.high);
    }
    for (const evaluated_rows& split : content.splits) {
        for (const double input : split.inputs) known.add(input);
    }
    const value_range range = known.is_empty() ? value_range{-1, 1} : value_range{known.low, known.high};

    constexpr std::size_t segments = 400;  // of about three pixels each
    response_curve curve{.range_is_known = !known.is_empty(), .is_logarithmic = is_logarithmic};
    for (std::size_t i = 0; i <= segments; ++i) {
        curve.inputs.push_back(value_between(range, as_double(i) / segments, is_logarithmic));
    }
    curve.outputs = compute(curve.inputs);
    return curve;
}

/// On the rows that the model is judged by, or else on a table without targets, or else within the inputs' ranges.
std::optional<input_influence> influence_of(const report_content& content, const model& named, const evidence& known) {
    const model_errors judged = content.errors.empty() ? model_errors{} : content.errors.back().errors;
    const std::vector<std::size_t> targets = featured_targets(content.summary, judged);
    if (!content.splits.empty()) return measure_influence(named, rows_of(content.splits.back()), targets);
    if (known.data != nullptr && known.data->rows > 0) {
        return measure_influence(named, {known.data->inputs.data(), nullptr, known.data->rows}, targets);
    }
    if (named.input_ranges.empty()) return std::nullopt;

    const row_set drawn = rows_within_ranges(named);
    input_influence influence = measure_influence(named, {drawn.inputs.data(), nullptr, drawn.count}, targets);
    influence.rows_are_drawn = true;
    return influence;
}

fact_list table_and_column_facts(const model_summary& summary, const evidence& known) {
    fact_list facts = column_facts(summary);
    if (known.data == nullptr) return facts;
    facts.emplace(facts.begin(), "table", fmt::format("{}, {}", known.table_name, counted(known.data->rows, "row")));
    for (const std::string& note : known.data->notes) facts.emplace_back("note", note);
    return facts;
}

}  // namespace

void complete_report(report_content& content, const model& named, const row_function& compute, const evidence& known) {
    const fact_list opening = table_and_column_facts(content.summary, known);
    content.facts.insert(content.facts.begin(), opening.begin(), opening.end());

    if (known.fit != nullptr) content.fit = history_of(*known.fit);
    if (known.search != nullptr) content.search = history_of(*known.search);
    content.logarithmic_outputs = logarithmic_outputs(named.network);
    if (content.summary.input_count == 1) {
        content.response = response_of(content, compute, !logarithms_of(named.network).inputs.empty());
    } else {
        content.influence = influence_of(content, named, known);
    }
    if (content.splits.empty()) return;

    evaluated_rows& judged = content.splits.back();
    content.faults = measure_fault_tolerance(named, rows_of(judged));
    if (!known.comes_from_training()) {
        judged.name = known.table_name;
        content.errors.back().name = known.table_name;
    }
}

std::string main_picture(const model& source, const evidence& known) {
    if (known.search != nullptr) return plot_candidates(history_of(*known.search)).svg();
    if (known.fit != nullptr) return plot_learning_curves(history_of(*known.fit)).svg();
    return draw_network(source).svg();
}

}  // namespace netbake::generator
