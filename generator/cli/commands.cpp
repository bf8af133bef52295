#include "commands.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "console.hpp"
#include "interrupts.hpp"
#include "json_results.hpp"

namespace netbake::cli {
namespace {

void note_files_written(std::span<const std::filesystem::path> files) {
    std::string names;
    for (const std::filesystem::path& file : files) {
        if (!names.empty()) names += ", ";
        names += file.string();
    }
    print_note("wrote " + names);
}

/// A table for each target, with a row for each split and baseline, and then a classifier's recalls.
void print_errors(const api::model_summary& summary, std::span<const api::split_errors> splits,
                  const std::string& computed_by) {
    if (splits.empty()) return;
    for (std::size_t target = 0; target < summary.target_count(); ++target) {
        print_line();
        if (target == 0 && !computed_by.empty()) print_line("errors of " + computed_by);
        print_table(error_table(summary, splits, target), 1);
        const std::string warning = baseline_warning(summary, splits, target);
        if (!warning.empty()) print_line(warning);
    }
    if (!summary.is_classifier()) return;
    constexpr std::size_t most_labels = 12;  // the report and the JSON have them all
    print_line();
    print_table(recall_table(summary, splits, most_labels), 1);
}

std::string describe(const api::deviation& deviation) {
    std::vector<std::string> parts;
    if (deviation.on_data) parts.push_back(fmt::format("{:.3g} on the data", *deviation.on_data));
    if (deviation.in_range) parts.push_back(fmt::format("{:.3g} found within the input ranges", *deviation.in_range));
    return fmt::to_string(fmt::join(parts, ", "));
}

/// What both `train` and `generate` say about the files that they wrote.
void print_saved(const api::save_result& saved, const api::output_options& output, bool as_json) {
    note_files_written(output.files);
    if (as_json) return print_document(saved_as_json(saved, output.files));

    if (saved.multiply_adds) print_fact("multiply-adds", std::to_string(*saved.multiply_adds));
    const std::string deviation = describe(saved.deviation);
    if (!deviation.empty()) print_fact("deviation", deviation);
    print_errors(saved.summary, saved.errors, saved.computed_by);
}

void print_model(const api::inspection& found) {
    print_facts(column_facts(found.summary));
    print_line();
    print_table(layer_table(found.summary), 2);
    print_line();
    print_fact("parameters", std::to_string(found.summary.parameters));
    if (!found.sizes.empty()) print_fact("multiply-adds", std::to_string(found.sizes.front().multiply_adds));
    print_line();
    print_table(size_table(found.sizes), 1);
    if (!found.summary.training.empty()) print_line();
    print_facts(found.summary.training);
}

void print_fault_tolerance(const api::inspection& found) {
    const std::string_view heading =
        found.computed_by.empty() ? "fault tolerance" : "fault tolerance of the exact model";
    print_line();
    print_line(fmt::format("{}: {}", heading, describe_faults(found.summary, *found.faults)));
    const std::string choice_of_targets = describe_featured(found.summary, *found.errors);
    if (!choice_of_targets.empty()) print_line(choice_of_targets);
    print_table(fault_table(found.summary, *found.faults, featured_targets(found.summary, *found.errors)), 1);
}

}  // namespace

void run(train_command command) {
    allow_closed_output();
    api::train_options& options = command.options;
    if (command.init) options.init = api::load(*command.init);
    options.callbacks.on_start = [&](const api::fact_list& facts) {
        catch_interrupts();
        if (!command.json) print_facts(facts);
    };
    if (can_show_progress()) {
        options.callbacks.on_progress = [](const api::progress& now) {
            show_progress(now.share_done, now.description);
        };
    }
    options.callbacks.should_stop = was_interrupted;
    options.callbacks.on_note = print_note;

    std::vector<api::table> tables;
    tables.reserve(command.tables.size());
    for (const std::string& file : command.tables) tables.push_back({file});
    const api::training_result result = api::train(tables, options);
    if (!command.json) print_facts(result.outcome);
    print_saved(result, options.output, command.json);
}

void run(predict_command command) {
    // Its output is its only work, so it ends quietly with its reader, like any filter.
    std::signal(SIGPIPE, SIG_DFL);
    command.options.on_note = print_note;
    const api::text_format format = command.json ? api::text_format::json : api::text_format::csv;
    api::write_predictions(command.model.load(), {command.table}, stdout, format, command.options);
}

void run(generate_command command) {
    allow_closed_output();
    command.options.on_note = print_note;
    print_saved(api::save(command.model.load(), command.output, command.options), command.output, command.json);
}

void run(inspect_command command) {
    command.options.on_note = print_note;
    const api::inspection found = api::inspect(command.model.load(), command.options);
    if (command.json) return print_document(inspection_as_json(found));

    print_model(found);
    if (!found.errors) return;
    const std::array on_table{api::split_errors{command.options.data->path.string(), *found.errors}};
    print_errors(found.summary, on_table, found.computed_by);
    print_fault_tolerance(found);
}

void run(errsurf_command command) {
    allow_closed_output();
    if (command.model) command.options.model = api::load(*command.model);
    command.options.on_note = print_note;
    const api::error_surface surface = api::measure_error_surface({command.table}, command.options);

    const auto place = [&](api::point at) {
        return fmt::format("{} {:.5g}, {} {:.5g}", surface.x.name, at.x, surface.y.name, at.y);
    };
    print_line(surface.title);
    print_line(surface.note);
    print_fact("lowest", fmt::format("{:.5g} at {}", std::ranges::min(surface.errors), place(surface.lowest)));
    if (!surface.path.empty()) {
        print_fact("path", fmt::format("from {} to {}", place(surface.path.front()), place(surface.path.back())));
    }
    note_files_written(command.options.files);
}

}  // namespace netbake::cli
