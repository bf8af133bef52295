#include <algorithm>
#include <exception>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json_results.hpp"
#include "cli/options.hpp"
#include "cli/summary.hpp"
#include "cli/training_watch.hpp"
#include "fit/record.hpp"
#include "model/layer_stack.hpp"
#include "model/names.hpp"
#include "report/tables.hpp"
#include "support/numbers.hpp"

namespace netbake::cli {

using namespace generator;

namespace {

struct starting_point {
    model start;
    dataset data;
};

/// An option that the model already meets is harmless; one that it contradicts must not be dropped in silence.
void check_agrees_with(const layer_stack& given, const train_arguments& arguments, scaling scale) {
    const auto require = [&](const maybe_text& value, std::string_view option, bool agrees) {
        if (!value || agrees) return;
        throw error(
            fmt::format("{} {} contradicts {}, whose layers and scaling --init keeps", option, *value, *arguments.init),
            fmt::format("leave out {} or --init", option));
    };
    const hidden_layers hidden = parse_hidden_layers(arguments);
    const auto layers = std::span(given.layers).first(given.layers.size() - 1);
    const auto has_function = [&](const layer_shape& layer) { return layer.function == hidden.function; };
    const bool is_scaled = given.input_scaling || given.output_scaling;
    const bool asks_to_classify = parse_columns(arguments.columns).kind == task::classify;
    require(arguments.hidden, "--hidden", std::ranges::equal(layers, hidden.sizes, {}, &layer_shape::neurons));
    require(arguments.activation, "--activation", std::ranges::all_of(layers, has_function));
    require(arguments.scale, "--scale", is_scaled == (scale != scaling::none));
    require(arguments.columns.task, "--task", asks_to_classify == ends_in_softmax(given.layers));
}

starting_point resume(const train_arguments& arguments, const column_choice& columns, scaling scale) {
    model given = load_model(*arguments.init);
    const layer_stack stack = to_layer_stack(given.network);
    check_agrees_with(stack, arguments, scale);
    dataset data = read_table_for(given, arguments.table, targets_are::required, columns);
    if (given.inputs.empty() || given.outputs.empty()) given.outputs = data.target_columns;
    if (given.inputs.empty()) given.inputs = data.input_columns;
    return {std::move(given), std::move(data)};
}

starting_point start_afresh(const train_arguments& arguments, const column_choice& columns, bool searches) {
    const hidden_layers hidden = searches ? hidden_layers{.sizes = {}} : parse_hidden_layers(arguments);
    dataset data = read_training_table(arguments.table, columns);
    model blank = untrained_model(data, hidden.sizes, hidden.function);
    return {std::move(blank), std::move(data)};
}

void print_task(const starting_point& from) {
    print_fact("inputs", list_columns(from.data.input_columns));
    print_fact("target", list_columns(from.data.target_columns));
    print_fact("task", ends_in_softmax(dense_shapes(from.start.network)) ? "classify" : "regress");
}

void print_network(const model& known) {
    const std::vector<layer_shape> layers = dense_shapes(known.network);
    print_fact("network",
               fmt::format("{} {}, {}", layer_sizes(layers), name_in(activation_names, layers.front().function),
                           counted(count_parameters(layers), "parameter")));
}

void print_warnings(const fit_result& result) {
    const auto& runs = result.restarts.runs;
    const auto stopped_by = [&](stop_reason reason) {
        return std::ranges::count_if(runs, [&](const auto& run) { return run && run->stopped_by == reason; });
    };
    if (stopped_by(stop_reason::interrupted) > 0 ||
        !std::ranges::all_of(runs, [](const auto& run) { return run.has_value(); })) {
        print_note(fmt::format("{}; keeping the best model so far",
                               training_watch::was_interrupted() ? "interrupted" : "time is up"));
    }
    if (const auto diverged = stopped_by(stop_reason::diverged); diverged > 0) {
        print_note(fmt::format("{} of the {} runs diverged", diverged, runs.size()));
    }
    if (result.chosen_run().chosen_epoch == 0 && result.chosen_run().epochs > 0) {
        print_note("no epoch improved on the starting weights, so the model has those");
    }
    constexpr std::size_t few_rows = 20;
    if (result.split.training.size() < few_rows && result.split.validation.size() + result.split.test.size() > 0) {
        print_note(fmt::format("the split leaves only {} to train on; --split 100,0,0 trains on every row",
                               counted(result.split.training.size(), "row")));
    }
}

fit_result fit_and_tell(const starting_point& from, fit_options options, training_watch& watch) {
    options.control = watch.control();
    options.on_start = [&](const training_plan& plan) {
        watch.start(plan);
        print_task(from);
        print_network(from.start);
        print_fact("algorithm", fmt::format("{}, {}", name_of(plan.settings.trainer), counted(plan.restarts, "run")));
    };
    fit_result result = fit_model(from.start, from.data, options);
    watch.erase_bar();

    print_warnings(result);
    return result;
}

search_result search_and_tell(const starting_point& from, const fit_options& fitting, search_options options,
                              training_watch& watch) {
    options.control = watch.start_search();
    print_task(from);
    search_result result = search_model(from.data, fitting, options);
    watch.erase_bar();

    if (training_watch::was_interrupted()) print_note("interrupted; keeping the best model so far");
    if (result.misses_goal()) print_note("no candidate met the goal; keeping the most accurate");
    return result;
}

void print_outcome(const fit_result& result) {
    print_fact("kept", fmt::format("run {}, {}", result.restarts.chosen + 1, describe_stop(result.chosen_run())));
}

void print_outcome(const search_result& result) {
    print_network(result.trained);
    for (const auto& [name, value] : search_facts(result)) print_fact(name, value);
}

/// Saves the model even if standard output has failed by now.
template <class Result>
void conclude(const Result& result, const train_arguments& arguments, const save_options& saving) {
    std::exception_ptr failure_to_print;
    try {
        print_outcome(result);
        print_errors(result.trained, result.errors);
    } catch (const error&) {
        failure_to_print = std::current_exception();
    }
    save_or_rescue(result.trained, arguments.output, saving);
    if (failure_to_print) std::rethrow_exception(failure_to_print);
    if (!arguments.json) return;
    json_results results(result.trained);
    results.add_errors(result.trained, result.errors);
    results.add_files(arguments.output.files);
    results.print();
}

}  // namespace

void run_train(const train_arguments& arguments) {
    save_options saving = parse_save_options(arguments.output);
    const column_choice columns = parse_columns(arguments.columns);
    fit_options options = parse_fit_options(arguments);
    std::optional<search_options> search = parse_search_options(arguments);
    training_watch watch(arguments.time ? std::optional(parse_real(*arguments.time, "--time", above_zero))
                                        : std::nullopt);
    check_outputs(arguments.output.paths(), input_files(arguments.init, {arguments.table, arguments.validation}),
                  saving);
    if (arguments.json) print_only_documents();

    const starting_point from = arguments.init ? resume(arguments, columns, options.scale)
                                               : start_afresh(arguments, columns, search.has_value());
    print_notes(from.data.notes);
    dataset validation;
    if (arguments.validation) {
        validation = read_table_for(from.start, *arguments.validation, targets_are::required, columns);
        print_notes(validation.notes);
        options.validation = &validation;
    }
    // Of a truth table, every row is needed, and one or two held back would measure nothing.
    if (constexpr std::size_t least_to_split = 20; !arguments.split && !search && from.data.rows < least_to_split) {
        options.shares = {0, 0};
        print_note(fmt::format("with only {}, none is held back, so the errors say nothing of unseen rows",
                               counted(from.data.rows, "row")));
    }

    // Integers are calibrated on the ranges, so that `predict --precision` gives their bits from the model alone.
    if (saving.tolerance && !saving.integers) saving.typical_inputs = from.data.inputs;
    saving.evidence = {file_name(arguments.table), &from.data, options.validation};
    if (search) {
        search->leaves_time_for_report = draws_history(arguments.output.paths());
        const search_result result = search_and_tell(from, options, *search, watch);
        saving.evidence.search = &result;
        return conclude(result, arguments, saving);
    }
    options.records_test_history = draws_history(arguments.output.paths());
    const fit_result result = fit_and_tell(from, options, watch);
    saving.evidence.fit = &result;
    conclude(result, arguments, saving);
}

}  // namespace netbake::cli
