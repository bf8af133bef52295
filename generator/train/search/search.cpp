#include "search/search.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "fit/record.hpp"
#include "fit/stages.hpp"
#include "model/functions.hpp"
#include "search/folds.hpp"
#include "search/stages.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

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

/// The chosen candidate's error on the rows that were held out.
std::string describe_estimate(const search_result& result) {
    const double estimate = result.chosen.error();
    if (result.trained.is_classifier()) return fmt::format("cross-entropy {:.4g}", estimate);
    const std::optional<affine_op> scaling = to_layer_stack(result.trained.network).output_scaling;
    std::string words = fmt::format("mean squared error {:.4g}{}", estimate, scaling ? " on scaled targets" : "");
    if (result.trained.network.output_count() == 1) {
        const double to_user_units = scaling ? scaling->gain.front() : 1;
        words += fmt::format(", or RMSE {:.4g}", std::sqrt(estimate) * to_user_units);
        if (!logarithmic_outputs(result.trained.network).empty()) words += " in the natural logarithm";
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
    split_sets sets = rows_to_search(data, result.split, fitting);
    stack.logs = choose_logarithms(fitting.logs, sets.training, data, fitting.validation);
    choose_scaling(stack, fitting.scale, sets.training);
    sets = to_network_units(std::move(sets), stack, data);
    // A plain network that takes the winner's place is to have the same logarithms.
    fit_options settled = fitting;
    settled.logs.columns = names_of(stack.logs, data.input_columns, data.target_columns);
    search_stack(stack, result, sets, data, settled, options);

    if (result.outcome != search_outcome::plain) {
        result.trained = trained_model(blank, stack, data);
        result.errors = errors_on(result.trained, gather(data, result.split, fitting.validation));
    }
    named_texts record = search_facts(result);
    record_setup(record, result.settings, fitting.training.seed, result.trained);
    record_split(record, result.split);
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
        {"kept", fmt::format("{}, at most {}", describe(result.chosen), counted(result.chosen.cost(), "multiply-add"))},
        {"held out", describe_estimate(result)},
    };
    if (result.outcome == search_outcome::converged) {
        facts.emplace_back("noticed", fmt::format("next to no noise, so one small network was trained for {}",
                                                  counted(result.chosen.design.epochs, "epoch")));
    } else if (result.outcome == search_outcome::widened) {
        facts.emplace_back("noticed", "a long table, on which one wider network beat those that suited the sample");
    } else if (result.outcome == search_outcome::plain) {
        facts.emplace_back("noticed", "the default network did clearly better than any that the search found");
    }
    if (result.goal) {
        facts.emplace_back("goal", fmt::format("{} is {}", *result.goal, result.misses_goal() ? "not met" : "met"));
    }
    return facts;
}

}  // namespace netbake::generator
