#include "flags.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "support/text.hpp"
#include "values.hpp"

namespace netbake::cli {
namespace {

/// Declares one command's flags. Each stores its value straight in a member of the API's options.
class command_flags {
public:
    /// The command must outlive the parser.
    template <class Command>
    command_flags(CLI::App& app, Command& command, const std::string& name, const std::string& purpose,
                  const std::string& example)
        : parser_(*app.add_subcommand(name, purpose)) {
        parser_.footer("Example:\n  netbake " + name + ' ' + example);
        parser_.callback([&command] { run(command); });
    }

    /// The member is a string, or a vector of them.
    template <class Member>
    void positional(const std::string& name, Member& member, const std::string& help) {
        parser_.add_option(name, member, help)->type_name("")->required();
    }

    void toggle(const std::string& flag, bool& member, const std::string& help) {
        parser_.add_flag(flag, member, help);
    }

    /// `convert` is one of the functions in values.hpp.
    template <class Member, class Convert>
    CLI::Option* value(const std::string& flag, const std::string& form, Member& member, Convert convert,
                       const std::string& help) {
        const auto store = [&member, convert, flag](const std::string& text) { member = convert(text, flag); };
        return parser_.add_option_function<std::string>(flag, store, help)->type_name(form);
    }

    /// May be repeated, with one value each time.
    template <class Item>
    CLI::Option* repeated(const std::string& flag, const std::string& form, std::vector<Item>& member,
                          const std::string& help) {
        return each_time(flag, form, help, [&member](const std::string& text) { member.emplace_back(text); });
    }

    /// May be repeated, with a list each time.
    CLI::Option* names(const std::string& flag, const std::string& form, std::vector<std::string>& member,
                       const std::string& help) {
        return each_time(flag, form, help, [&member](const std::string& text) {
            for (const std::string& name : split_list(text)) member.push_back(name);
        });
    }

private:
    template <class Store>
    CLI::Option* each_time(const std::string& flag, const std::string& form, const std::string& help, Store store) {
        const auto store_all = [store](const std::vector<std::string>& texts) { std::ranges::for_each(texts, store); };
        return parser_.add_option_function<std::vector<std::string>>(flag, store_all, help)
            ->type_name(form)
            ->allow_extra_args(false);
    }

    CLI::App& parser_;
};

// Flags that several commands share.

void add_json(command_flags& flags, bool& json) {
    flags.toggle("--json", json, "Print the results as one JSON document");
}

void add_model(command_flags& flags, model_argument& model) {
    flags.positional("MODEL", model.file, "A model: .json, .onnx, .m or .mat");
    flags.names("--outputs", "A[,B]", model.options.outputs, "The model's outputs to keep [all]");
}

/// `data` is the flag that gives the table, where the command can do without one.
void add_columns(command_flags& flags, api::column_options& columns, const std::string& default_target,
                 CLI::Option* data = nullptr) {
    CLI::Option* const target =
        flags.names("--target", "A[,B]", columns.target, "The table's target columns [" + default_target + "]");
    CLI::Option* const ignore = flags.names("--ignore", "A[,B]", columns.ignore, "Columns of the table to leave out");
    CLI::Option* const missing =
        flags.repeated("--missing", "VALUE", columns.missing,
                       "A number that stands for no reading, or none to keep sentinels such as -999; may be repeated");
    if (data == nullptr) return;
    target->needs(data);
    ignore->needs(data);
    missing->needs(data);
}

void add_output(command_flags& flags, api::output_options& output) {
    flags
        .repeated("-o,--output", "FILE", output.files,
                  "C++ (.hpp), C (.h), a model (.json, .onnx), report (.html) or plot (.svg); may be repeated")
        ->required();
    flags.value("--name", "NAME", output.name, as_text, "The header's namespace, or prefix in C [the file's stem]");
    flags.value("--precision", "TYPE", output.precision, as_text, "f32, f64, int16 or int8 [the model's, usually f32]");
    flags.value("--tolerance", "E", output.tolerance, as_real,
                "The largest error in an output to trade for speed [none]");
    flags.names("--calls", "A[,B]", output.calls,
                "The header's calls: predict, batch, jacobian, in_range, self_test [all]");
    flags.toggle("--plain", output.plain, "Write the simplest code, for review; only predict unless --calls says more");
    flags.toggle("--trainable", output.trainable, "Make the .hpp a typed network that can go on learning");
}

// The commands.

void add_train(CLI::App& app, train_command& command) {
    command_flags flags(app, command, "train", "Fit a network to a table and print its errors",
                        "pump.csv --target pressure_kpa --hidden 12 -o pump.json -o pump.hpp");
    api::train_options& options = command.options;
    flags.positional("DATA", command.tables,
                     "A table, such as a CSV file, or - for standard input; or one for each run");
    add_output(flags, options.output);
    add_columns(flags, options.columns, "the last");
    flags.value("--task", "regress|classify", options.task, as_text, "[classify when the target is text]");
    flags.value("--hidden", "N[,N...]|auto", options.hidden, as_hidden_layers,
                "Neurons in each hidden layer, 0 for none, or auto to search [10]");
    flags.value("--activation", "NAME", options.activation, as_text,
                "Of the hidden layers, such as relu or logsig [tansig]");
    flags.value("--algorithm", "NAME", options.trainer.algorithm, as_text,
                generator::one_of(api::algorithms()) + " [chosen to suit]");
    flags.repeated("--set", "NAME=VALUE", options.trainer.set,
                   "A parameter of the algorithm, such as lr=0.05; may be repeated");
    flags.value("--epochs", "N", options.trainer.epochs, as_count, "The most epochs in one run [1000]");
    flags.value("--goal", "E", options.trainer.goal, as_real, "Stop at this error, measured on the scaled targets");
    flags.value("--init", "MODEL", command.init, as_text,
                "Go on from this model's layers, weights, scaling and columns");
    flags.value("--scale", "KIND", options.scale, as_text, "minmax, standard or none [minmax]");
    flags.names("--log", "A[,B]|none", options.log,
                "Inputs and targets to fit as logarithms [those that span decades]");
    flags.value("--split", "A,B,C", options.split, as_reals,
                "Percent of the rows for training, validation and test [70,15,15]");
    flags.value("--validation", "FILE", options.validation, as_table, "A table that replaces the validation share");
    flags.value("--test", "FILE", options.test, as_table, "A table that replaces the test share");
    flags.value("--split-by", "UNIT", options.split_by, as_text,
                "Hold out rows, blocks, files, or by a column [chosen to suit]");
    flags.names("--keep", "A[,B]", options.keep, "Inputs to use even if they only count rows or time");
    flags.value("--restarts", "N", options.restarts, as_count,
                "Runs to choose the best from [16; fewer if large; 1 with --init]");
    flags.value("--seed", "S", options.seed, as_count, "For the split and the starting weights [1]");
    flags.value("--threads", "N", options.threads, as_count,
                "Threads to train on; the model does not depend on it [all cores]");
    flags.value("--time", "SECONDS", options.time, as_real,
                "Then keep the best model so far, as Ctrl-C does [no limit]");
    add_json(flags, command.json);
}

void add_predict(CLI::App& app, predict_command& command) {
    command_flags flags(app, command, "predict", "Write a model's outputs for each row of a table, as CSV",
                        "pump.json readings.csv > predictions.csv");
    api::predict_options& options = command.options;
    add_model(flags, command.model);
    flags.positional("DATA", command.table, "A table with the model's inputs, or - for standard input");
    add_columns(flags, options.columns, "none, or the model's");
    CLI::Option* const precision = flags.value("--precision", "TYPE", options.precision, as_text,
                                               "Compute as a header of f32, int16 or int8 does [f64]");
    flags.value("--data", "FILE", options.data, as_table, "The rows that the integer header was calibrated on")
        ->needs(precision);
    add_json(flags, command.json);
}

void add_generate(CLI::App& app, generate_command& command) {
    command_flags flags(app, command, "generate", "Bake a model into source code, or convert it",
                        "pump.json -o pump.hpp --precision f64");
    add_model(flags, command.model);
    add_output(flags, command.output);
    CLI::Option* const data = flags.value("--data", "FILE", command.options.data, as_table,
                                          "Rows to calibrate and measure a header on, and for a report");
    add_columns(flags, command.options.columns, "the model's", data);
    add_json(flags, command.json);
}

void add_inspect(CLI::App& app, inspect_command& command) {
    command_flags flags(app, command, "inspect", "Show a model's layers, size and cost", "pump.json --data pump.csv");
    api::inspect_options& options = command.options;
    add_model(flags, command.model);
    CLI::Option* const data =
        flags.value("--data", "FILE", options.data, as_table, "Also show errors and fault tolerance on this table");
    add_columns(flags, options.columns, "the model's", data);
    flags.value("--precision", "TYPE", options.precision, as_text,
                "Give the sizes and the errors of this number type only");
    add_json(flags, command.json);
}

void add_errsurf(CLI::App& app, errsurf_command& command) {
    command_flags flags(app, command, "errsurf",
                        "Draw the error over one neuron's weight and bias, or two weights of a model",
                        "pump.csv --model pump.json --weights w1.1.1,w2.1.1 --path -o surface.svg");
    api::surface_options& options = command.options;
    flags.positional("DATA", command.table, "A table; without --model, of one input and one target");
    flags
        .repeated("-o,--output", "FILE", options.files,
                  "A picture (.svg), page (.html) or the numbers (.csv); may be repeated")
        ->required();
    add_columns(flags, options.columns, "the last");
    flags.value("--model", "MODEL", command.model, as_text, "Vary two of this model's weights");
    flags.names("--weights", "X,Y", options.weights, "Each wLAYER.NEURON.INPUT or bLAYER.NEURON [w1.1.1,b1.1]");
    flags.value("--activation", "NAME", options.activation, as_text,
                "Of the one neuron [logsig, tansig or purelin, to reach the targets]");
    flags.value("--x-range", "LOW,HIGH", options.x_range, as_range,
                "Of the weight, or the first of --weights [chosen to suit]");
    flags.value("--y-range", "LOW,HIGH", options.y_range, as_range,
                "Of the bias, or the second of --weights [chosen to suit]");
    flags.value("--points", "N[,M]", options.points, as_counts, "Along each range, up to 101 [41]");
    flags.toggle("--path", options.path, "Draw a path downhill; the options below imply it");
    flags.value("--start", "X,Y", options.start, as_point, "Where the path begins [towards the upper left]");
    flags.value("--algorithm", "NAME", options.trainer.algorithm, as_text,
                "A trainer to follow, as for train [steepest descent]");
    flags.value("--epochs", "N", options.trainer.epochs, as_count,
                "The most steps in the path [200, or the trainer's]");
    flags.repeated("--set", "NAME=VALUE", options.trainer.set, "A parameter of the trainer; may be repeated");
    flags.value("--goal", "E", options.trainer.goal, as_real, "The trainer's goal");
}

/// The API's option x_range is the flag --x-range.
std::string as_a_flag(std::string_view name, std::string_view value) {
    std::string flag = "--" + std::string(name);
    std::ranges::replace(flag, '_', '-');
    return value.empty() ? flag : flag + ' ' + std::string(value);
}

void print_help_or_version(const CLI::App& app, const CLI::ParseError& request) {
    std::stringstream text;
    app.exit(request, text);
    for (std::string line; std::getline(text, line);) print_line(line);
}

void print_usage_error(const CLI::App& app, const CLI::ParseError& failure) {
    if (!app.get_subcommands().empty()) {
        const std::string& command = app.get_subcommands().front()->get_name();
        print_error(failure.what(), "`netbake " + command + " --help` lists the options");
        return;
    }
    const std::vector<std::string> words = app.remaining();
    print_error(words.empty() ? "no command was given" : generator::in_quotes(words.front()) + " is not a command",
                "use train, predict, generate, inspect or errsurf; `netbake --help` says what they do");
}

}  // namespace

int parse_and_run(int argc, char** argv) {
    api::set_option_spelling(as_a_flag);
    train_command train;
    predict_command predict;
    generate_command generate;
    inspect_command inspect;
    errsurf_command errsurf;

    CLI::App app("Train a small neural network and bake it into source code that needs nothing.", "netbake");
    app.set_version_flag("--version", "netbake " NETBAKE_VERSION);
    app.footer("Example:\n  netbake train pump.csv -o pump.hpp");
    app.require_subcommand(1);
    add_train(app, train);
    add_predict(app, predict);
    add_generate(app, generate);
    add_inspect(app, inspect);
    add_errsurf(app, errsurf);

    constexpr int usage_failure = 2;
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        print_help_or_version(app, request);
    } catch (const CLI::ParseError& failure) {
        print_usage_error(app, failure);
        return usage_failure;
    }
    return 0;
}

}  // namespace netbake::cli
