/// `api::train`: read the tables, fit or search, and write the outputs.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <netbake/generator/text.hpp>
#include <netbake/generator/train.hpp>

#include "arguments.hpp"
#include "fit/classifier.hpp"
#include "fit/few_points.hpp"
#include "fit/record.hpp"
#include "model/layer_stack.hpp"
#include "model/names.hpp"
#include "model/rows.hpp"
#include "results/summarise.hpp"
#include "saving.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"
#include "table/joined_tables.hpp"
#include "train_arguments.hpp"
#include "training_monitor.hpp"

namespace netbake::generator::api {
namespace {

/// Fewer rows than this may be a truth table, of which every row is needed. The two or three that the default split
/// would hold back measure nothing anyway.
constexpr std::size_t least_rows_to_split = 20;

/// The tables, and a model with their columns: the one to go on from, or else one with no weights yet.
struct training_input {
    generator::model start;
    dataset data;
    std::optional<dataset> validation{};
    std::optional<dataset> test{};
};

training_input read_for_new_model(std::span<const table> tables, const checked_training& checked,
                                  const note_handler& on_note) {
    std::vector<table_source> sources;
    for (const table& rows : tables) sources.push_back(source_of(rows));
    dataset data = read_training_tables(sources, checked.columns);
    std::vector<std::size_t> hidden = checked.hidden_sizes;
    if (checked.hidden_size_is_open) hidden.front() = std::max(hidden.front(), neurons_for_classes(data));
    generator::model blank = untrained_model(data, hidden, checked.hidden_function);
    tell_all(on_note, data.notes);
    return {std::move(blank), std::move(data)};
}

/// A model that has no names of its own takes the table's.
training_input read_for_given_model(generator::model given, std::span<const table> tables,
                                    const checked_training& checked, const note_handler& on_note) {
    std::vector<dataset> parts;
    std::vector<std::string> names;
    for (const table& rows : tables) {
        parts.push_back(read_table_for(given, source_of(rows), targets_are::required, checked.columns));
        names.push_back(rows.path.string());
    }
    dataset data = join_tables(std::move(parts), names);
    tell_all(on_note, data.notes);
    const bool lacks_input_names = given.inputs.empty() || given.input_names_are_optional;
    if (lacks_input_names || given.outputs.empty()) given.outputs = data.target_columns;
    if (lacks_input_names) given.inputs = data.input_columns;
    given.input_names_are_optional = false;
    // An imported model may spell its layers otherwise than they will be trained.
    given.network = to_graph(to_layer_stack(given.network));
    return {std::move(given), std::move(data)};
}

training_input read_input(std::span<const table> tables, const train_options& options,
                          const checked_training& checked) {
    const note_handler& on_note = options.callbacks.on_note;
    training_input input = options.init ? read_for_given_model(options.init->inside().source, tables, checked, on_note)
                                        : read_for_new_model(tables, checked, on_note);
    column_choice held_out = checked.columns;
    held_out.training = &input.data;
    if (options.validation) {
        input.validation = read_for(input.start, *options.validation, targets_are::required, held_out, on_note);
    }
    if (options.test) {
        input.test = read_for(input.start, *options.test, targets_are::required, held_out, on_note);
    }
    return input;
}

/// "run1.csv", or "run1.csv and 3 other tables"
std::string name_of_tables(std::span<const table> tables) {
    const std::string first = short_name_of(tables.front());
    return tables.size() == 1 ? first : fmt::format("{} and {}", first, counted(tables.size() - 1, "other table"));
}

fact_list task_facts(const generator::model& start) {
    const model_summary summary = summarise(start);
    return {{"inputs", describe_columns(summary.inputs, summary.input_count)},
            {"target", describe_columns(summary.outputs, summary.output_count)},
            {"task", ends_in_softmax(dense_shapes(start.network)) ? "classify" : "regress"}};
}

/// "3-10-1 tansig, 51 parameters"
std::string describe_network(const generator::model& known) {
    const std::vector<layer_shape> layers = dense_shapes(known.network);
    return fmt::format("{} {}, {}", layer_sizes(layers), name_in(activation_names, layers.front().function),
                       counted(count_parameters(layers), "parameter"));
}

std::vector<std::string> warnings_about(const fit_result& fit, bool was_interrupted) {
    std::size_t cut_short = 0;
    std::size_t diverged = 0;
    for (const std::optional<training_summary>& run : fit.restarts.runs) {
        if (!run || run->stopped_by == stop_reason::interrupted) ++cut_short;
        if (run && run->stopped_by == stop_reason::diverged) ++diverged;
    }

    std::vector<std::string> warnings;
    if (cut_short > 0) {
        warnings.push_back(
            fmt::format("{}; keeping the best model so far", was_interrupted ? "interrupted" : "time is up"));
    }
    if (diverged > 0) warnings.push_back(fmt::format("{} of the {} runs diverged", diverged, fit.restarts.runs.size()));
    if (fit.chosen_run().chosen_epoch == 0 && fit.chosen_run().epochs > 0) {
        warnings.emplace_back("no epoch improved on the starting weights, so the model has those");
    }
    const bool holds_rows_back = !fit.split.validation.empty() || !fit.split.test.empty();
    if (holds_rows_back && fit.split.training.size() < least_rows_to_split) {
        warnings.push_back(fmt::format("the split leaves only {} to train on; {} trains on every row",
                                       counted(fit.split.training.size(), "row"), option_text("split", "100,0,0")));
    }
    return warnings;
}

/// A file or a block that is held out may be the only one to cover some conditions, which the model then never sees.
std::vector<std::string> notes_on_coverage(const dataset& data, const row_split& split) {
    constexpr double margin = 0.1;  // of the training rows' range
    if (data.groups.of_row.empty() && data.groups.for_test.empty()) return {};
    const std::size_t width = data.inputs.size() / data.rows;
    const std::vector<value_range> seen = column_ranges(select_rows(data.inputs.data(), width, split.training), width);
    const std::vector<value_range> whole = column_ranges(data.inputs, width);
    for (std::size_t i = 0; i < width; ++i) {
        const double beyond = std::max(seen[i].low - whole[i].low, whole[i].high - seen[i].high);
        if (beyond <= margin * (seen[i].high - seen[i].low)) continue;
        return {fmt::format(
            "{} was trained only from {:.4g} to {:.4g}, but the table runs from {:.4g} to {:.4g}; to ship a model for "
            "all of it, train again with {}, whose test error then flatters it",
            in_quotes(value_names(data.input_columns)[i]), seen[i].low, seen[i].high, whole[i].low, whole[i].high,
            option_text("split-by", "rows"))};
    }
    return {};
}

/// One call of `train`, from its checked options to its result.
class training_call {
public:
    training_call(std::span<const table> tables, const train_options& options)
        : options_(options),
          callbacks_(options.callbacks),
          checked_(check_training(tables, options)),
          monitor_(callbacks_, checked_.seconds),
          input_(read_input(tables, options, checked_)) {
        const dataset* const validation = input_.validation ? &*input_.validation : nullptr;
        known_ = {.table_name = name_of_tables(tables), .data = &input_.data, .validation = validation};
        checked_.fitting.validation = validation;
        checked_.fitting.test = input_.test ? &*input_.test : nullptr;
        group_rows();
        checked_.saving.typical_inputs = input_.data.inputs;
        checked_.saving.origin = {known_.table_name, input_.data.checksum};
    }

    training_result run() { return checked_.search ? search() : fit(); }

private:
    /// Settles what is held out, and says so in the dataset's groups.
    void group_rows() {
        dataset& data = input_.data;
        split_shares& shares = checked_.fitting.shares;
        const bool is_left_open = options_.split.empty() && !options_.split_by && !checked_.search;
        if (is_left_open && data.rows < least_rows_to_split) {
            shares = {0, 0};
            tell(callbacks_.on_note, fmt::format("with only {}, none is held back{}", counted(data.rows, "row"),
                                                 input_.test ? "" : ", so the errors say nothing of unseen rows"));
        }
        const bool holds_out_validation = !input_.validation && (shares.validation > 0 || checked_.search);
        const bool holds_out_test = !input_.test && shares.test > 0;
        if (holds_out_validation || holds_out_test) data.groups = choose_groups(data, checked_.split);
        const auto same_split = std::pair<std::string, std::string>{"split", data.groups.description};
        const bool was_split_otherwise = options_.init && std::ranges::count(input_.start.training, same_split) == 0;
        if (was_split_otherwise && !data.groups.of_row.empty()) {
            tell(callbacks_.on_note,
                 "the model was not trained under this split; if it has seen this table, its test error flatters it");
        }
    }

    /// What is known before training starts.
    fact_list opening_facts() const {
        fact_list facts = task_facts(input_.start);
        if (!input_.data.groups.description.empty()) facts.emplace_back("split", input_.data.groups.description);
        return facts;
    }

    training_result fit() {
        fit_options& fitting = checked_.fitting;
        fitting.control = monitor_.control_of_fit();
        if (!checked_.hidden_sizes.empty() && !options_.init) choose_decay_for_points();
        fitting.on_start = [this](const training_plan& plan) { start_fit(plan); };

        const fit_result result = fit_model(input_.start, input_.data, fitting);
        monitor_.rethrow_failure();
        tell_all(callbacks_.on_note, result.notes);
        tell_all(callbacks_.on_note, warnings_about(result, monitor_.was_interrupted()));

        tell_all(callbacks_.on_note, notes_on_coverage(input_.data, result.split));
        known_.fit = &result;
        const std::string kept =
            fmt::format("run {}, {}", result.restarts.chosen + 1, describe_stop(result.chosen_run()));
        fact_list outcome{{"kept", kept}};
        if (const auto decay = describe_decay(result)) outcome.emplace_back("decay", *decay);
        return finish(result.trained, std::move(outcome));
    }

    void choose_decay_for_points() {
        const std::optional<double> decay = decay_for_points(input_.start, input_.data, checked_.fitting);
        if (!decay || *decay == 0) return;
        checked_.fitting.training.weight_decay = decay;
        tell(callbacks_.on_note,
             fmt::format(
                 "the rows repeat only a few points, so a weight decay of {} keeps the model smooth between them",
                 *decay));
    }

    void start_fit(const training_plan& plan) {
        monitor_.start_fit(plan);
        if (!callbacks_.on_start) return;
        fact_list facts = opening_facts();
        facts.emplace_back("network", describe_network(input_.start));
        facts.emplace_back("algorithm",
                           fmt::format("{}, {}", name_of(plan.settings.trainer), counted(plan.restarts, "run")));
        callbacks_.on_start(facts);
    }

    training_result search() {
        checked_.search->control = monitor_.control_of_search();
        if (callbacks_.on_start) callbacks_.on_start(opening_facts());

        const search_result result = search_model(input_.data, checked_.fitting, *checked_.search);
        monitor_.rethrow_failure();
        if (monitor_.was_interrupted()) tell(callbacks_.on_note, "interrupted; keeping the best model so far");
        if (result.misses_goal()) tell(callbacks_.on_note, "no candidate met the goal; keeping the most accurate");

        tell_all(callbacks_.on_note, notes_on_coverage(input_.data, result.split));
        known_.search = &result;
        fact_list outcome = search_facts(result);
        outcome.emplace(outcome.begin(), "network", describe_network(result.trained));
        return finish(result.trained, std::move(outcome));
    }

    training_result finish(generator::model trained, fact_list outcome) const {
        record_missing_values(trained, missing_values_for(input_.start, checked_.columns.missing));
        if (const std::string names = describe_logarithms(trained); !names.empty())
            outcome.emplace(outcome.begin(), "logarithms", names);
        save_result saved =
            write_outputs_or_rescue(trained, options_.output.files, checked_.saving, known_, callbacks_.on_note);
        outcome = record_beside(checked_.saving, std::move(outcome), {});
        return {std::move(saved), wrap(std::move(trained), checked_.saving.origin), std::move(outcome)};
    }

    const train_options& options_;
    const training_callbacks& callbacks_;
    checked_training checked_;
    training_monitor monitor_;  ///< made before the tables are read, since a search's time limit covers that too
    training_input input_;
    evidence known_;
};

}  // namespace

std::vector<std::string_view> algorithms() { return trainer_names(); }

training_result train(const table& rows, const train_options& options) { return train(std::span(&rows, 1), options); }

training_result train(std::span<const table> tables, const train_options& options) {
    return training_call(tables, options).run();
}

}  // namespace netbake::generator::api
