#include "search/search.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "fit/record.hpp"
#include "fit/stages.hpp"
#include "model/functions.hpp"
#include "search/explore.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// More members would take little more off the variance.
constexpr std::size_t default_most_members = 16;

/// In random order, so that any stretch of them is a fair sample. The test rows are not among them.
split_sets rows_to_search(const dataset& data, const row_split& split, const fit_options& fitting) {
    std::vector<std::size_t> order = shuffled_indices(split.training.size(), fitting.training.seed);
    for (std::size_t& index : order) index = split.training[index];
    split_sets sets{.training = select_rows(data, order)};
    if (const dataset* const given = fitting.validation) {
        sets.validation = select_rows(*given, shuffled_indices(given->rows, fitting.training.seed));
    }
    return sets;
}

/// Roughly how long it takes to measure the model on the whole table, and to save it. The constants are fitted to
/// timings.
double closing_seconds(const candidate& best, std::size_t rows, bool has_report) {
    constexpr double work_per_neuron = 100;
    constexpr double overhead_per_row = 4000;
    constexpr double seconds_to_save_a_weight = 2e-6;

    double neurons = 0;
    for (const layer_shape& layer : merged_layers(best.layers, best.members)) {
        neurons += static_cast<double>(layer.neurons);
    }
    const auto weights = static_cast<double>(best.cost());
    const double saving = seconds_to_save_a_weight * weights;
    const double work_per_row = weights + work_per_neuron * neurons + overhead_per_row;
    const double one_pass = static_cast<double>(rows) * work_per_row / work_per_second;
    if (!has_report) return saving + one_pass;

    // A report passes over the table twice more. It also knocks out each neuron and adds noise to the weights, on as
    // many rows as take half a second.
    const double fault_trials = std::min(0.15 * one_pass * (neurons + 100), 0.5);
    return saving + 3 * one_pass + fault_trials;
}

/// Fills in the stack's scaling, layers and weights, and the result's account of the search.
void search_stack(layer_stack& stack, search_result& result, const dataset& data, const fit_options& fitting,
                  const search_options& options) {
    split_sets sets = rows_to_search(data, result.split, fitting);
    choose_scaling(stack, fitting.scale, sets.training);
    sets = to_network_units(std::move(sets), stack, data);

    const search_control& control = options.control;
    const training_choices& choices = fitting.training;
    search_budget budget(options.work, choices.thread_count(), control.seconds_left, control.is_interrupted);
    cross_validator validator(stack.layers.front(), sets.training.view(), sets.validation.view(), choices, budget);
    const auto keep_time_to_close = [&](const candidate& best) {
        budget.end_early_by(closing_seconds(best, data.rows + sets.validation.count, options.leaves_time_for_report));
    };
    const std::size_t most_members = choices.restarts.value_or(default_most_members);
    exploration found = explore(validator, budget, options, most_members, keep_time_to_close);
    if (control.on_progress) {
        control.on_progress({.done = budget.share_spent(), .tried = found.candidates.size(), .is_finishing = true});
    }

    result.chosen = found.candidates[found.best];
    const candidate& best = result.chosen;
    const auto members = validator.finish(best.design, std::move(found.best_folds), best.members);
    stack.layers = merged_layers(best.layers, best.members);
    stack.parameters = merged_parameters(best.layers, members);

    result.candidates = std::move(found.candidates);
    result.settings = validator.final_settings(best.design);
    result.sample_size = validator.sample_size();
    if (fitting.validation == nullptr) result.folds = validator.fold_count();
}

/// The chosen candidate's error on the rows that were held out.
std::string describe_estimate(const search_result& result) {
    const double estimate = result.chosen.error();
    if (result.trained.is_classifier()) return fmt::format("cross-entropy {:.4g}", estimate);
    const std::optional<affine_op> scaling = to_layer_stack(result.trained.network).output_scaling;
    std::string words = fmt::format("mean squared error {:.4g}{}", estimate, scaling ? " on scaled targets" : "");
    if (result.trained.network.output_count() == 1) {
        const double to_user_units = scaling ? scaling->gain.front() : 1;
        words += fmt::format(", or RMSE {:.4g}", std::sqrt(estimate) * to_user_units);
    }
    return words;
}

}  // namespace

search_result search_model(const dataset& data, const fit_options& fitting, const search_options& options) {
    const model blank = untrained_model(data, {}, activation::purelin);
    // Cross-validation holds out rows of its own, so the validation share goes to training.
    const split_shares shares{.validation = 0, .test = fitting.shares.test};
    search_result result{
        .trained = blank, .split = split_rows(data, shares, fitting.training.seed, fitting.test), .goal = options.goal};
    if (fitting.validation == nullptr && result.split.training.size() < fold_parts) {
        throw error(fmt::format("{} needs {} rows to cross-validate on, but has {}", option_text("hidden", "auto"),
                                fold_parts, result.split.training.size()),
                    fmt::format("give the layers' sizes, as in {} {}", option_text("hidden", "4"),
                                option_text("split", "100,0,0")));
    }
    layer_stack stack = to_layer_stack(blank.network);
    search_stack(stack, result, data, fitting, options);

    result.trained = trained_model(blank, stack, data);
    result.errors = errors_on(result.trained, gather(data, result.split, fitting.validation));
    named_texts record = search_facts(result);
    record_setup(record, result.settings, fitting.training.seed, result.trained);
    record_errors(record, result.errors);
    result.trained.training = std::move(record);
    return result;
}

std::string describe(const candidate& tried) {
    return fmt::format("{} of {} {}", counted(tried.members, "run"), layer_sizes(tried.layers),
                       facts_of(tried.layers.front().function).name);
}

std::string describe_effort(const search_result& result) {
    const std::string measured_by = result.folds ? counted(*result.folds, "fold") : "the validation table";
    return fmt::format("{} on {}, by {}", counted(result.candidates.size(), "candidate"),
                       counted(result.sample_size, "row"), measured_by);
}

named_texts search_facts(const search_result& result) {
    named_texts facts{
        {"algorithm", std::string(name_of(result.settings.trainer))},
        {"searched", describe_effort(result)},
        {"kept", fmt::format("{}, {}", describe(result.chosen), counted(result.chosen.cost(), "multiply-add"))},
        {"held out", describe_estimate(result)},
    };
    if (result.goal) {
        facts.emplace_back("goal", fmt::format("{} is {}", *result.goal, result.misses_goal() ? "not met" : "met"));
    }
    return facts;
}

}  // namespace netbake::generator
