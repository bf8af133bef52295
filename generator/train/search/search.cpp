#include "search/search.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "fit/record.hpp"
#include "fit/stages.hpp"
#include "model/names.hpp"
#include "search/explore.hpp"

namespace netbake::generator {
namespace {

/// In random order, so that any stretch of them is a fair sample. The test rows are not among them.
split_sets rows_to_search(const dataset& data, const row_split& split, const fit_options& fitting) {
    std::vector<std::size_t> order = shuffled_indices(split.training.size(), fitting.training.seed);
    for (std::size_t& index : order) index = split.training[index];
    split_sets sets{select_rows(data, order), {}, {}};
    if (const dataset* const given = fitting.validation)
        sets.validation = select_rows(*given, shuffled_indices(given->rows, fitting.training.seed));
    return sets;
}

/// Roughly how long it takes to measure the model on the whole table, and to save it.
double closing_seconds(const candidate& best, std::size_t rows, bool has_report) {
    double neurons = 0;
    for (const layer_shape& layer : merged_layers(best.layers, best.members))
        neurons += static_cast<double>(layer.neurons);
    const auto cost = static_cast<double>(best.cost());
    const double pass = static_cast<double>(rows) * (cost + 100 * neurons + 4000) / work_per_second;
    const double faults = std::min(0.15 * pass * (neurons + 100), 0.5);
    return 2e-6 * cost + (has_report ? 3 * pass + faults : pass);
}

/// Fills in the stack's scaling, layers and weights, and the result's account of the search.
void search_stack(layer_stack& stack, search_result& result, const dataset& data, const fit_options& fitting,
                  const search_options& options) {
    split_sets sets = rows_to_search(data, result.split, fitting);
    choose_scaling(stack, fitting.scale, sets.training);
    sets = to_network_units(std::move(sets), stack, data);

    const search_control& control = options.control;
    search_budget budget(options.work, fitting.training.thread_count(), control.seconds_left, control.is_interrupted);
    workshop shop(stack.layers.front(), sets.training.view(), sets.validation.view(), fitting.training, budget);
    exploration found =
        explore(shop, budget, options, fitting.training.restarts.value_or(16), [&](const candidate& best) {
            const double seconds =
                closing_seconds(best, data.rows + sets.validation.count, options.leaves_time_for_report);
            budget.end_early_by(seconds);
        });
    if (control.on_progress) control.on_progress({budget.share_spent(), found.candidates.size(), nullptr, true});

    const candidate& best = result.chosen = found.candidates[found.best];
    stack.layers = merged_layers(best.layers, best.members);
    stack.parameters =
        merged_parameters(best.layers, shop.finish(best.design, std::move(found.best_folds), best.members));
    result.candidates = std::move(found.candidates);
    result.settings = shop.final_settings(best.design);
    result.sample_size = shop.sample_size();
    if (fitting.validation == nullptr) result.folds = shop.fold_count();
}

std::string describe_estimate(const search_result& result) {
    const double estimate = result.chosen.error();
    if (result.trained.is_classifier()) return fmt::format("cross-entropy {:.4g}", estimate);
    const std::optional<affine_op> scaling = to_layer_stack(result.trained.network).output_scaling;
    std::string words = fmt::format("mean squared error {:.4g}{}", estimate, scaling ? " on scaled targets" : "");
    if (result.trained.network.output_count() == 1)
        words += fmt::format(", or RMSE {:.4g}", std::sqrt(estimate) * (scaling ? scaling->gain.front() : 1));
    return words;
}

}  // namespace

search_result search_model(const dataset& data, const fit_options& fitting, const search_options& options) {
    const model blank = untrained_model(data, {}, activation::purelin);
    search_result result{blank, split_rows(data.rows, {0, fitting.shares.test}, fitting.training.seed)};
    result.goal = options.goal;
    if (fitting.validation == nullptr && result.split.training.size() < fold_parts) {
        throw error(fmt::format("--hidden auto needs {} rows to cross-validate on, but has {}", fold_parts,
                                result.split.training.size()),
                    "give the layers' sizes, as in --hidden 4 --split 100,0,0");
    }
    layer_stack stack = to_layer_stack(blank.network);
    search_stack(stack, result, data, fitting, options);

    result.trained = trained_model(blank, stack, data);
    result.errors = errors_on(result.trained, gather(data, result.split, fitting.validation));
    auto& record = result.trained.training = search_facts(result);
    record.emplace_back("settings", settings_that_apply(result.settings, result.trained));
    record.emplace_back("minimised", blank.is_classifier() ? "cross-entropy" : "squared error");
    record.emplace_back("seed", fmt::to_string(fitting.training.seed));
    for (const auto& [name, errors] : result.errors) record.emplace_back(name, describe_errors(errors));
    return result;
}

std::string describe(const candidate& tried) {
    return fmt::format("{} of {} {}", counted(tried.members, "run"), layer_sizes(tried.layers),
                       name_in(activation_names, tried.layers.front().function));
}

std::string describe_effort(const search_result& result) {
    return fmt::format("{} on {}, by {}", counted(result.candidates.size(), "candidate"),
                       counted(result.sample_size, "row"),
                       result.folds ? counted(*result.folds, "fold") : "the validation table");
}

std::vector<std::pair<std::string, std::string>> search_facts(const search_result& result) {
    std::vector<std::pair<std::string, std::string>> facts{
        {"algorithm", std::string(name_of(result.settings.trainer))},
        {"searched", describe_effort(result)},
        {"kept", fmt::format("{}, {}", describe(result.chosen), counted(result.chosen.cost(), "multiply-add"))},
        {"held out", describe_estimate(result)},
    };
    if (result.goal)
        facts.emplace_back("goal", fmt::format("{} is {}", *result.goal, result.misses_goal() ? "not met" : "met"));
    return facts;
}

}  // namespace netbake::generator
