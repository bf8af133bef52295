#include "fit/fit.hpp"

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "fit/outliers.hpp"
#include "fit/phases.hpp"
#include "fit/record.hpp"
#include "fit/resume.hpp"
#include "fit/stages.hpp"
#include "model/layer_stack.hpp"
#include "model/rows.hpp"
#include "support/error.hpp"
#include "support/memory.hpp"
#include "support/option_names.hpp"

namespace netbake::generator {
namespace {

phased_results train_stack(const layer_stack& stack, const split_sets& scaled, std::span<const training_phase> phases,
                           const fit_options& options) {
    if (options.on_start) options.on_start(phases.front().plan);
    const std::vector<value_range> ranges = column_ranges(scaled.training.inputs, stack.layers.front().inputs);
    training_problem problem{.layers = stack.layers,
                             .input_ranges = ranges,
                             .training = scaled.training.view(),
                             .validation = scaled.validation.view()};
    if (options.resume) problem.given_start = stack.parameters;
    // The test rows' curve is of squared errors, which would not compare with the others' Huber loss.
    const bool is_robust = uses_huber_loss(phases.front().plan.settings.trainer, stack.layers);
    if (options.records_test_history && !is_robust) problem.test = scaled.test.view();
    return run_phases(problem, phases, options.control);
}

/// Given weights may have learnt from every row, which a sample would undo.
std::vector<training_phase> phases_for(const layer_stack& stack, std::size_t rows, const fit_options& options) {
    if (!options.resume) return plan_phases(stack.layers, rows, options.training, usable_memory());
    training_choices choices = options.training;
    choices.restarts = choices.restarts.value_or(1);
    return {{rows, plan_training(stack.layers, rows, choices, usable_memory())}};
}

}  // namespace

std::vector<layer_shape> with_hidden_layers(layer_shape ends, std::span<const std::size_t> hidden,
                                            activation function) {
    std::vector<layer_shape> layers;
    layers.reserve(hidden.size() + 1);
    for (const std::size_t neurons : hidden) {
        layers.push_back({ends.inputs, neurons, function});
        ends.inputs = neurons;
    }
    layers.push_back(ends);
    return layers;
}

model untrained_model(const dataset& data, std::span<const std::size_t> hidden, activation function) {
    model blank{graph{}, data.input_columns, data.target_columns};
    const layer_shape ends{.inputs = data.inputs.size() / data.rows,
                           .neurons = data.targets.size() / data.rows,
                           .function = blank.is_classifier() ? activation::softmax : activation::purelin};
    layer_stack stack{.layers = with_hidden_layers(ends, hidden, function)};

    const std::size_t count = count_parameters(stack.layers);
    if (count > parameter_limit) {
        throw error(fmt::format("a {} network has {} parameters, more than the limit of {}", layer_sizes(stack.layers),
                                count, parameter_limit),
                    fmt::format("use smaller {} layers", option_text("hidden")));
    }
    stack.parameters.resize(count);
    blank.network = to_graph(stack);
    return blank;
}

fit_result fit_model(const model& start, const dataset& data, const fit_options& options) {
    layer_stack stack = to_layer_stack(start.network);
    split_shares shares = options.shares;
    if (options.validation != nullptr) shares.validation = 0;
    row_split split = split_rows(data, shares, options.training.seed, options.test);

    std::vector<training_phase> phases = phases_for(stack, split.training.size(), options);

    // The rows are gathered again for the errors, so that a large table is never in memory more than twice.
    split_sets sets = gather(data, split, options.validation);
    if (options.resume) {
        check_logged_targets(stack.logs, data, options.validation);
    } else {
        stack.logs = choose_logarithms(options.logs, sets.training, data, options.validation);
    }
    // Training only watches the test rows, and cannot where a target of theirs has no logarithm.
    const auto is_positive = [](double target) { return target > 0; };
    if (!stack.logs.outputs.empty() && !std::ranges::all_of(sets.test.targets, is_positive)) sets.test = {};
    std::optional<row_set> reined_in;
    if (uses_huber_loss(phases.front().plan.settings.trainer, stack.layers))
        reined_in = with_targets_reined_in(sets.training);
    if (!options.resume) choose_scaling(stack, options.scale, reined_in ? *reined_in : sets.training);
    auto [restarts, phases_run] = train_stack(stack, to_network_units(std::move(sets), stack, data), phases, options);
    stack.parameters = restarts.parameters;
    phases.resize(phases_run);

    fit_result result{trained_model(start, stack, data), phases.front().plan, std::move(split), std::move(restarts)};
    result.phases = std::move(phases);
    result.errors = errors_on(result.trained, gather(data, result.split, options.validation));
    result.trained.training = training_record(result);
    if (options.resume) {
        const bool kept_weights = result.restarts.chosen == 0;  // later runs begin at random
        result.notes = notes_on_resuming(start, data, kept_weights);
    }
    return result;
}

}  // namespace netbake::generator
