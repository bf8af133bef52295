#include <csignal>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json_results.hpp"
#include "cli/options.hpp"
#include "cli/summary.hpp"
#include "emit/emit.hpp"
#include "fit/rows.hpp"
#include "integer/network.hpp"
#include "passes/checked.hpp"
#include "predictions.hpp"
#include "report/tables.hpp"
#include "support/text.hpp"

namespace netbake::cli {

using namespace generator;

namespace {

model load(const model_arguments& given) { return load_model(given.file, split_lists(given.outputs)); }

void print_facts(const fact_list& facts) {
    for (const auto& [name, value] : facts) print_fact(name, value);
}

auto footprints_at(const model& known, const maybe_text& precision_name) {
    auto forms = measure_footprints(known);
    const std::string only = ascii_lowercase(precision_name.value_or(""));
    std::erase_if(forms, [&](const auto& form) { return !form.first.ends_with(only); });
    return forms;
}

/// Predictions that are appended to their own table would be read back without end.
void check_stdout_is_none_of(std::span<const std::filesystem::path> inputs) {
    std::error_code unknown;
    if (!std::filesystem::is_regular_file("/dev/stdout", unknown)) return;
    for (const std::filesystem::path& input : inputs) {
        if (std::filesystem::equivalent("/dev/stdout", input == "-" ? "/dev/stdin" : input, unknown))
            throw error("standard output goes to the input " + input.string(), "send it to another file");
    }
}

void print_footprints(const model& known, const maybe_text& only) {
    text_table table{{"bytes as", "weights (flash)", "buffers (RAM)"}};
    for (const auto& [form, cost] : footprints_at(known, only)) {
        table.push_back({form, std::to_string(cost.weight_bytes), std::to_string(cost.working_bytes)});
    }
    print_line();
    print_table(table, 1);
}

row_function computing_as(const model& known, const save_options& how, const predict_arguments& arguments) {
    if (how.integers) {
        maybe_text calibration = arguments.calibration;
        if (!calibration && known.input_ranges.empty() && std::filesystem::is_regular_file(arguments.table)) {
            print_note("the model has no training ranges, so the integers are calibrated on " +
                       *(calibration = arguments.table));
        }
        dataset typical;
        if (calibration)
            typical = read_table_for(known, *calibration, targets_are::optional, parse_columns(arguments.columns));
        return
            [network = quantize(known, *how.integers, typical.inputs)](auto rows) { return evaluate(network, rows); };
    }
    if (arguments.calibration) throw error("--data calibrates integers, so it needs --precision int16 or int8");
    if (how.number_type != precision::f32) return {};
    return [network = checked_and_simplified(known.network, precision::f32)](auto rows) {
        return evaluate(network, rows, precision::f32);
    };
}

void print_model(const model& known, const maybe_text& only) {
    const fact_list cost = cost_facts(known, parse_precision(only).number_type.value_or(known.default_precision));
    print_facts(column_facts(known));
    print_line();
    print_table(layer_table(known.network), 2);
    print_line();
    print_facts({cost.begin(), cost.begin() + 2});
    print_footprints(known, only);
    if (!known.training.empty()) print_line();
    print_facts(known.training);
}

void print_fault_tolerance(const model& known, const dataset& data, const model_errors& errors) {
    const fault_tolerance faults = measure_fault_tolerance(known, all_rows(data));
    print_line();
    print_line("fault tolerance: " + describe_faults(known, faults));
    if (const std::string note = describe_featured(known, errors); !note.empty()) print_line(note);
    print_table(fault_table(known, faults, featured_targets(known, errors)), 1);
}

void print_inspection_as_json(const model& known, const std::optional<dataset>& data, const maybe_text& only) {
    json_results results(known);
    results.add_sizes(footprints_at(known, only));
    if (data) {
        results.add_errors(known, std::array{split_errors{"data", measure_errors(known, all_rows(*data))}});
        results.add_faults(measure_fault_tolerance(known, all_rows(*data)));
    }
    results.print();
}

}  // namespace

void run_predict(const predict_arguments& arguments) {
    std::signal(SIGPIPE, SIG_DFL);  // its output is its only work, so it ends quietly with its reader, like any filter
    const save_options how = parse_precision(arguments.precision);
    check_stdout_is_none_of(input_files(arguments.model.file, {arguments.table, arguments.calibration}));
    const model known = load(arguments.model);
    const prediction_options options{.columns = parse_columns(arguments.columns),
                                     .format = arguments.json ? prediction_format::json : prediction_format::csv,
                                     .compute = computing_as(known, how, arguments)};
    print_notes(write_predictions(known, arguments.table, stdout, options));
}

void run_generate(const generate_arguments& arguments) {
    save_options options = parse_save_options(arguments.output);
    check_outputs(arguments.output.paths(), input_files(arguments.model.file, {arguments.table}), options);
    const model known = load(arguments.model);
    dataset typical;
    if (arguments.table) {
        typical = read_table_for(known, *arguments.table, targets_are::optional, parse_columns(arguments.columns));
        print_notes(typical.notes);
        options.typical_inputs = typical.inputs;
        options.evidence = {file_name(*arguments.table), &typical};
    }
    save_and_tell(known, arguments.output, options);
    if (!arguments.json) return;
    json_results results(known);
    results.add_files(arguments.output.files);
    results.print();
}

void run_inspect(const inspect_arguments& arguments) {
    parse_precision(arguments.precision);
    const model known = load(arguments.model);
    std::optional<dataset> data;
    if (arguments.table)
        data = read_table_for(known, *arguments.table, targets_are::required, parse_columns(arguments.columns));
    model with_names = known;
    if (data) {
        print_notes(data->notes);
        with_names.outputs = data->target_columns;
    }
    if (arguments.json) return print_inspection_as_json(with_names, data, arguments.precision);
    print_model(known, arguments.precision);
    if (!data) return;
    const model_errors errors = measure_errors(with_names, all_rows(*data));
    print_errors(with_names, std::array{split_errors{*arguments.table, errors}});
    print_fault_tolerance(with_names, *data, errors);
}

}  // namespace netbake::cli
