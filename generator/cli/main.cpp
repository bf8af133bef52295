#include <csignal>
#include <new>
#include <sstream>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "fit/trainer_settings.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::cli {
namespace {

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& purpose, const std::string& example) {
    return *app.add_subcommand(name, purpose)->footer("Example:\n  netbake " + name + ' ' + example);
}

void add_file(CLI::App& command, const std::string& name, std::string& value, const std::string& help) {
    command.add_option(name, value, help)->type_name("")->required();
}

CLI::Option* add(CLI::App& command, const std::string& name, const std::string& form, maybe_text& value,
                 const std::string& help) {
    return command.add_option_function<std::string>(
                      name, [&value](const std::string& text) { value = text; }, help)
        ->type_name(form);
}

/// An option that may be repeated, with one value each time.
CLI::Option* add(CLI::App& command, const std::string& name, const std::string& form, std::vector<std::string>& values,
                 const std::string& help) {
    return command.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
}

void add_json(CLI::App& command, bool& json) {
    command.add_flag("--json", json, "Print the results as one JSON document");
}

void add_model(CLI::App& command, model_arguments& model) {
    add_file(command, "MODEL", model.file, "A model: .json, .onnx, .m or .mat");
    add(command, "--outputs", "A[,B]", model.outputs, "The model's outputs to keep [all]");
}

void add_output_options(CLI::App& command, output_arguments& output) {
    add(command, "-o,--output", "FILE", output.files,
        "C++ (.hpp), C (.h), a model (.json, .onnx), report (.html) or plot (.svg); may be repeated")
        ->required();
    add(command, "--name", "NAME", output.name, "The header's namespace, or prefix in C [the file's stem]");
    add(command, "--precision", "TYPE", output.precision, "f32, f64, int16 or int8 [the model's, at first f32]");
    add(command, "--tolerance", "E", output.tolerance, "The largest error in an output to trade for speed [none]");
    command.add_flag("--trainable", output.trainable, "Make the .hpp a typed network that can go on learning");
}

void add_train(CLI::App& app, train_arguments& a) {
    CLI::App& command = add_command(app, "train", "Fit a network to a table and print its errors",
                                    "pump.csv --target pressure_kpa --hidden 12 -o pump.json -o pump.hpp");
    add_file(command, "DATA", a.table, "A table, such as a CSV file, or - for standard input");
    add_output_options(command, a.output);
    add(command, "--target", "A[,B]", a.columns.targets, "The columns to predict [the last]");
    add(command, "--ignore", "A[,B]", a.columns.ignored, "Columns to leave out");
    add(command, "--task", "regress|classify", a.columns.task, "[classify when the target is text]");
    add(command, "--hidden", "N[,N...]|auto", a.hidden,
        "Neurons in each hidden layer, 0 for none, or auto to search [10]");
    add(command, "--activation", "NAME", a.activation, "Of the hidden layers, such as relu or logsig [tansig]");
    add(command, "--algorithm", "NAME", a.trainer.algorithm,
        generator::one_of(generator::trainer_names()) + " [chosen to suit]");
    add(command, "--set", "NAME=VALUE", a.trainer.settings,
        "A parameter of the algorithm, such as lr=0.05; may be repeated");
    add(command, "--epochs", "N", a.trainer.epochs, "The most epochs in one run [1000]");
    add(command, "--goal", "E", a.trainer.goal, "Stop at this error, measured on the scaled targets");
    add(command, "--init", "MODEL", a.init, "Go on from this model's layers, weights, scaling and columns");
    add(command, "--scale", "KIND", a.scale, "minmax, standard or none [minmax]");
    add(command, "--split", "A,B,C", a.split, "Percent of the rows for training, validation and test [70,15,15]");
    add(command, "--validation", "FILE", a.validation, "A table that replaces the validation share");
    add(command, "--restarts", "N", a.restarts, "Runs to choose the best from [16; fewer if large; 1 with --init]");
    add(command, "--seed", "S", a.seed, "For the split and the starting weights [1]");
    add(command, "--threads", "N", a.threads, "Threads to train on; the model does not depend on it [all cores]");
    add(command, "--time", "SECONDS", a.time, "Then keep the best model so far, as Ctrl-C does [no limit]");
    add_json(command, a.json);
    command.callback([&a] { run_train(a); });
}

void add_predict(CLI::App& app, predict_arguments& a) {
    CLI::App& command = add_command(app, "predict", "Write a model's outputs for each row of a table, as CSV",
                                    "pump.json readings.csv > predictions.csv");
    add_model(command, a.model);
    add_file(command, "DATA", a.table, "A table with the model's inputs, or - for standard input");
    add(command, "--target", "A[,B]", a.columns.targets, "Its target columns, if it is matched by position [the last]");
    add(command, "--ignore", "A[,B]", a.columns.ignored, "Its other columns that are no inputs, likewise");
    CLI::Option* const precision =
        add(command, "--precision", "TYPE", a.precision, "Compute as a header of f32, int16 or int8 does [f64]");
    add(command, "--data", "FILE", a.calibration, "The rows that the integer header was calibrated on")
        ->needs(precision);
    add_json(command, a.json);
    command.callback([&a] { run_predict(a); });
}

void add_generate(CLI::App& app, generate_arguments& a) {
    CLI::App& command = add_command(app, "generate", "Bake a model into source code, or convert it",
                                    "pump.json -o pump.hpp --precision f64");
    add_model(command, a.model);
    add_output_options(command, a.output);
    CLI::Option* const data =
        add(command, "--data", "FILE", a.table, "Rows to calibrate and check a header on, and to measure for a report");
    add(command, "--target", "A[,B]", a.columns.targets, "Its target columns, if the model has no names")->needs(data);
    add(command, "--ignore", "A[,B]", a.columns.ignored, "Its columns to leave out, likewise")->needs(data);
    add_json(command, a.json);
    command.callback([&a] { run_generate(a); });
}

void add_inspect(CLI::App& app, inspect_arguments& a) {
    CLI::App& command =
        add_command(app, "inspect", "Show a model's layers, size and cost", "pump.json --data pump.csv");
    add_model(command, a.model);
    CLI::Option* const data =
        add(command, "--data", "FILE", a.table, "Also show errors and fault tolerance on this table");
    add(command, "--target", "A[,B]", a.columns.targets, "Its target columns, if the model has no names")->needs(data);
    add(command, "--ignore", "A[,B]", a.columns.ignored, "Its columns to leave out, likewise")->needs(data);
    add(command, "--precision", "TYPE", a.precision, "The only number type to give the sizes for [all]");
    add_json(command, a.json);
    command.callback([&a] { run_inspect(a); });
}

void add_errsurf(CLI::App& app, errsurf_arguments& a) {
    CLI::App& command =
        add_command(app, "errsurf", "Draw the error over one neuron's weight and bias, or two weights of a model",
                    "pump.csv --model pump.json --weights w1.1.1,w2.1.1 --path -o surface.svg");
    add_file(command, "DATA", a.table, "A table; without --model, of one input and one target");
    add(command, "-o,--output", "FILE", a.outputs,
        "A picture (.svg), page (.html) or the numbers (.csv); may be repeated")
        ->required();
    add(command, "--target", "A[,B]", a.columns.targets, "The columns to predict [the last]");
    add(command, "--ignore", "A[,B]", a.columns.ignored, "Columns to leave out");
    CLI::Option* const model = add(command, "--model", "MODEL", a.model, "Vary two of this model's weights");
    add(command, "--weights", "X,Y", a.weights, "Each wLAYER.NEURON.INPUT or bLAYER.NEURON [w1.1.1,b1.1]")
        ->needs(model);
    add(command, "--activation", "NAME", a.activation,
        "Of the one neuron [logsig, tansig or purelin, to reach the targets]")
        ->excludes(model);
    add(command, "--x-range", "LOW,HIGH", a.x_range, "Of the weight, or the first of --weights [chosen to suit]");
    add(command, "--y-range", "LOW,HIGH", a.y_range, "Of the bias, or the second of --weights [chosen to suit]");
    add(command, "--points", "N[,M]", a.points, "Along each range, up to 101 [41]");
    command.add_flag("--path", a.draws_path, "Draw a path downhill; the options below imply it");
    add(command, "--start", "X,Y", a.start, "Where the path begins [towards the upper left]");
    CLI::Option* const algorithm = add(command, "--algorithm", "NAME", a.trainer.algorithm,
                                       "A trainer to follow, as for train [steepest descent]");
    add(command, "--epochs", "N", a.trainer.epochs, "The most steps in the path [200, or the trainer's]");
    add(command, "--set", "NAME=VALUE", a.trainer.settings, "A parameter of the trainer; may be repeated")
        ->needs(algorithm);
    add(command, "--goal", "E", a.trainer.goal, "The trainer's goal")->needs(algorithm);
    command.callback([&a] { run_errsurf(a); });
}

std::string as_a_flag(std::string_view name, std::string_view value) {
    std::string flag = "--" + std::string(name);
    std::ranges::replace(flag, '_', '-');
    return value.empty() ? flag : flag + ' ' + std::string(value);
}

constexpr int usage_failure = 2;

/// Prints the help or the version where they were asked for, and otherwise what is wrong with the command line.
int explain(const CLI::App& app, const CLI::ParseError& outcome) {
    if (outcome.get_exit_code() == 0) {
        std::stringstream text;
        app.exit(outcome, text);
        for (std::string line; std::getline(text, line);) print_line(line);
        return 0;
    }
    if (app.get_subcommands().empty()) {
        const std::vector<std::string> words = app.remaining();
        print_error(words.empty() ? "no command was given" : generator::in_quotes(words.front()) + " is not a command",
                    "use train, predict, generate, inspect or errsurf; `netbake --help` says what they do");
    } else {
        print_error(outcome.what(),
                    "`netbake " + app.get_subcommands().front()->get_name() + " --help` lists the options");
    }
    return usage_failure;
}

int run(int argc, char** argv) {
    generator::spell_options_with(as_a_flag);
    CLI::App app("Train a small neural network and bake it into source code that needs nothing.", "netbake");
    app.set_version_flag("--version", "netbake " NETBAKE_VERSION);
    app.footer("Example:\n  netbake train pump.csv -o pump.hpp");
    app.require_subcommand(1);

    train_arguments training;
    predict_arguments predicting;
    generate_arguments generating;
    inspect_arguments inspecting;
    errsurf_arguments surveying;
    add_train(app, training);
    add_predict(app, predicting);
    add_generate(app, generating);
    add_inspect(app, inspecting);
    add_errsurf(app, surveying);
    try {
        app.parse(argc, argv);
        return 0;
    } catch (const CLI::ParseError& outcome) {
        return explain(app, outcome);
    }
}

}  // namespace
}  // namespace netbake::cli

int main(int argc, char** argv) {
    // A closed pipe and a limit on file size then fail a write, which can be reported and cleaned up after.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        return netbake::cli::run(argc, argv);
    } catch (const netbake::generator::error& failure) {
        netbake::cli::print_error(failure.what(), failure.hint());
    } catch (const std::bad_alloc&) {
        netbake::cli::print_error("out of memory", "use fewer rows, smaller layers or fewer --threads");
    } catch (const std::exception& failure) {
        netbake::cli::print_error(failure.what());
    }
    return 1;
}
