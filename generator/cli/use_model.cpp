#include <csignal>

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/summary.hpp"
#include "emit/emit.hpp"
#include "fit/rows.hpp"
#include "formats/names.hpp"

namespace netbake::cli {

using namespace generator;

namespace {

/// Returns the number of parameters.
std::size_t print_layers(const graph& network) {
    text_table table{{"layer", "activation", "inputs", "neurons", "parameters"}};
    std::size_t total = 0;
    for (const node& each : network.nodes) {
        const auto* const dense = std::get_if<dense_op>(&each.op);
        if (dense == nullptr) continue;
        const std::size_t parameters = dense->weights.size() + dense->bias.size();
        total += parameters;
        table.push_back(
            {std::to_string(table.size()),
             fmt::format("{}{}", name_in(activation_names, dense->function), dense->bias.empty() ? ", no bias" : ""),
             std::to_string(dense->weights.size() / each.width), std::to_string(each.width),
             std::to_string(parameters)});
    }
    print_table(table, 2);
    return total;
}

void print_model(const model& known, precision number_type) {
    const footprint cost = measure_footprint(known, number_type);
    const auto describe = [](const std::vector<column>& columns, std::size_t width) {
        return columns.empty() ? fmt::format("{}, unnamed", width) : list_columns(columns);
    };
    print_fact("inputs", describe(known.inputs, known.network.input_count()));
    print_fact("outputs", describe(known.outputs, known.network.output_count()));
    print_line();
    const std::size_t parameters = print_layers(known.network);
    print_line();
    print_fact("parameters", std::to_string(parameters));
    print_fact("multiply-adds", std::to_string(cost.multiply_adds));
    print_fact("flash", fmt::format("{} of {} weights", counted(cost.weight_bytes, "byte"),
                                    name_in(precision_names, number_type)));
    print_fact("RAM", fmt::format("{} of stack buffers in a call", counted(cost.working_bytes, "byte")));
    if (!known.training.empty()) print_line();
    for (const auto& [name, value] : known.training) print_fact(name, value);
}

}  // namespace

void run_predict(const predict_arguments& arguments) {
    std::signal(SIGPIPE, SIG_DFL);  // its output is its only work, so it ends quietly with its reader, like any filter
    print_notes(write_predictions(load_model(arguments.model), arguments.table, stdout));
}

void run_generate(const generate_arguments& arguments) {
    save_options options = parse_save_options(arguments.output);
    const std::array<std::filesystem::path, 1> tables{arguments.table.value_or("")};
    check_outputs(arguments.output.paths(), tables);
    const model known = load_model(arguments.model);
    if (arguments.table) {
        dataset typical = read_table_for(known, *arguments.table, targets_are::optional);
        print_notes(typical.notes);
        options.typical_inputs = std::move(typical.inputs);
    }
    save_and_tell(known, arguments.output, options);
}

void run_inspect(const inspect_arguments& arguments) {
    const model known = load_model(arguments.model);
    std::optional<dataset> data;
    if (arguments.table)
        data = read_table_for(known, *arguments.table, targets_are::required, parse_columns(arguments.columns));
    print_model(known, parse_precision(arguments.precision).value_or(known.default_precision));
    if (!data) return;
    print_notes(data->notes);
    model with_names = known;
    with_names.outputs = data->target_columns;
    print_errors(with_names, std::array{split_errors{*arguments.table, measure_errors(with_names, all_rows(*data))}});
}

}  // namespace netbake::cli
