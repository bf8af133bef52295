#include <csignal>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/summary.hpp"
#include "fit/rows.hpp"
#include "report/tables.hpp"

namespace netbake::cli {

using namespace generator;

namespace {

model load(const model_arguments& given) { return load_model(given.file, split_lists(given.outputs)); }

void print_facts(const fact_list& facts) {
    for (const auto& [name, value] : facts) print_fact(name, value);
}

void print_model(const model& known, precision number_type) {
    const fact_list cost = cost_facts(known, number_type);
    print_facts(column_facts(known));
    print_line();
    print_table(layer_table(known.network), 2);
    print_line();
    print_facts(cost);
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

}  // namespace

void run_predict(const predict_arguments& arguments) {
    std::signal(SIGPIPE, SIG_DFL);  // its output is its only work, so it ends quietly with its reader, like any filter
    print_notes(write_predictions(load(arguments.model), arguments.table, stdout));
}

void run_generate(const generate_arguments& arguments) {
    save_options options = parse_save_options(arguments.output);
    const std::array<std::filesystem::path, 1> tables{arguments.table.value_or("")};
    check_outputs(arguments.output.paths(), tables);
    const model known = load(arguments.model);
    dataset typical;
    if (arguments.table) {
        typical = read_table_for(known, *arguments.table, targets_are::optional);
        print_notes(typical.notes);
        options.typical_inputs = typical.inputs;
        options.evidence = {file_name(*arguments.table), &typical};
    }
    save_and_tell(known, arguments.output, options);
}

void run_inspect(const inspect_arguments& arguments) {
    const model known = load(arguments.model);
    std::optional<dataset> data;
    if (arguments.table)
        data = read_table_for(known, *arguments.table, targets_are::required, parse_columns(arguments.columns));
    print_model(known, parse_precision(arguments.precision).value_or(known.default_precision));
    if (!data) return;
    print_notes(data->notes);
    model with_names = known;
    with_names.outputs = data->target_columns;
    const model_errors errors = measure_errors(with_names, all_rows(*data));
    print_errors(with_names, std::array{split_errors{*arguments.table, errors}});
    print_fault_tolerance(with_names, *data, errors);
}

}  // namespace netbake::cli
