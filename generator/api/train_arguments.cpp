#include "train_arguments.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "arguments.hpp"
#include "model/layer_stack.hpp"
#include "model/names.hpp"
#include "support/choices.hpp"
#include "support/option_names.hpp"
#include "support/output_files.hpp"

namespace netbake::generator::api {
namespace {

namespace fs = std::filesystem;

// Far above any real use, so that a slip of the keyboard gets a message and does not exhaust the machine.
constexpr std::size_t most_neurons = 1'000'000;
constexpr std::size_t most_restarts = 1'000'000;
constexpr std::size_t most_threads = 1024;

constexpr auto task_names = std::to_array<named<task>>({{"regress", task::regress}, {"classify", task::classify}});

bool asks_for_search(const train_options& options) { return options.hidden == std::vector{automatic}; }

std::vector<std::size_t> hidden_sizes_of(const train_options& options) {
    if (options.hidden.empty()) return {default_hidden_size};
    const bool asks_for_none = options.hidden == std::vector<std::size_t>{0};
    if (asks_for_none || asks_for_search(options)) return {};
    for (const std::size_t size : options.hidden) checked_count(size, "hidden", 1, most_neurons);
    return options.hidden;
}

activation hidden_function_named(std::string_view name) {
    const activation function = choose(activation_names, name, option_text("activation"));
    if (function != activation::softmax) return function;
    throw error(option_text("activation") + " is for the hidden layers, but only the last layer may have softmax",
                option_text("task", "classify") + " gives it one");
}

/// Takes percentages, or fractions as MATLAB's toolbox does.
split_shares shares_of(const std::vector<double>& split) {
    const bool has_three_shares = split.size() == 3 && split[0] > 0 && split[1] >= 0 && split[2] >= 0;
    if (has_three_shares) {
        const double total = split[0] + split[1] + split[2];
        for (const double to_percent : {1.0, 100.0}) {
            constexpr double rounding = 1e-9;  // 0.7 + 0.15 + 0.15 need not be exactly 1
            if (std::abs(total * to_percent - 100) < rounding) return {split[1] * to_percent, split[2] * to_percent};
        }
    }
    throw error(fmt::format("{} is \"{}\", but must be three shares that add up to 100, the first above 0",
                            option_text("split"), fmt::join(split, ",")),
                "they are for training, validation and test, as in " + option_text("split", "70,15,15"));
}

split_choice split_choice_of(const train_options& options, split_shares shares) {
    constexpr auto units = std::to_array<named<split_unit>>(
        {{"rows", split_unit::rows}, {"blocks", split_unit::blocks}, {"files", split_unit::files}});
    split_choice choice{.holds_out_test = !options.test && shares.test > 0};
    if (!options.split_by) return choice;
    for (const auto& [name, unit] : units) {
        if (name == *options.split_by) choice.unit = unit;
    }
    if (choice.unit != split_unit::automatic) return choice;
    if (options.init) {
        throw error(fmt::format("{} cannot go with {}, which reads only the model's columns",
                                option_text("split-by", *options.split_by), option_text("init")),
                    "give the rows of each run as a file of its own");
    }
    choice.unit = split_unit::column;
    choice.column = *options.split_by;
    return choice;
}

/// Whether a file will show the course of training, which costs extra work to record.
bool draws_history(const std::vector<fs::path>& files) {
    return std::ranges::any_of(files, [](const fs::path& file) {
        const output_format format = format_of_output(file);
        return format == output_format::report || format == output_format::picture;
    });
}

fit_options fit_options_of(const train_options& options) {
    fit_options fitting{.resume = options.init.has_value(), .training = choices_of_trainer(options.trainer)};
    if (options.scale) fitting.scale = choose(scaling_names, *options.scale, option_text("scale"));
    if (!options.split.empty()) fitting.shares = shares_of(options.split);
    if (options.restarts) fitting.training.restarts = checked_count(*options.restarts, "restarts", 1, most_restarts);
    if (options.threads) fitting.training.threads = checked_count(*options.threads, "threads", 1, most_threads);
    if (options.seed) fitting.training.seed = *options.seed;
    fitting.records_test_history = draws_history(options.output.files);
    return fitting;
}

/// The option among the outputs' that cannot take logarithms, or an empty text.
std::string bar_on_logarithms(const generator::save_options& saving) {
    if (saving.integers) return option_text("precision", name_in(integer_names, *saving.integers));
    return saving.trainable ? option_text("trainable") : "";
}

log_request log_request_of(const train_options& options, const checked_training& checked) {
    log_request request{.barred_by = bar_on_logarithms(checked.saving), .on_note = options.callbacks.on_note};
    // Whoever asks for a linear model, or for no scaling, means the columns as they are.
    const bool wants_plain_columns =
        options.hidden == std::vector<std::size_t>{0} || checked.fitting.scale == scaling::none;
    if (options.log == std::vector<std::string>{"none"} || (options.log.empty() && wants_plain_columns)) {
        request.columns.emplace();
    } else if (!options.log.empty()) {
        if (!request.barred_by.empty()) {
            throw error(
                fmt::format("{} cannot go with {}, which takes no logarithms", option_text("log"), request.barred_by),
                "leave out one of them, or put the logarithms in the table itself");
        }
        request.columns = options.log;
    }
    return request;
}

/// Refuses the options that would fix what the search chooses.
search_options search_options_of(const train_options& options, const checked_training& checked) {
    const auto refuse = [](const std::string& option, std::string_view reason) {
        throw error(fmt::format("{} cannot go with {}, which {}", option, option_text("hidden", "auto"), reason),
                    "leave it out, or give the layers' sizes, as in " + option_text("hidden", "12,8"));
    };
    if (options.init) refuse(option_text("init"), "chooses the layers");
    if (options.trainer.epochs) refuse(option_text("epochs"), "chooses how long each run is");
    if (!options.trainer.set.empty()) refuse(option_text("set"), "sets the algorithm's parameters");
    if (const std::optional<any_trainer>& trainer = checked.fitting.training.trainer) {
        const bool has_weight_decay =
            std::holds_alternative<trainlm>(*trainer) || std::holds_alternative<adam>(*trainer);
        if (!has_weight_decay)
            refuse(option_text("algorithm", name_of(*trainer)), "needs the weight decay of trainlm or adam");
    }

    search_options search{.goal = options.trainer.goal};
    if (options.activation) search.function = checked.hidden_function;
    search.leaves_time_for_report = draws_history(options.output.files);
    return search;
}

/// An option that the model already meets is harmless; one that it contradicts must not be dropped in silence.
void check_agrees_with_init(const train_options& options, const checked_training& checked) {
    const model::contents& init = options.init->inside();
    const auto refuse = [&](std::string_view option, std::string_view value) {
        throw error(fmt::format("{} contradicts {}, whose layers and scaling {} keeps", option_text(option, value),
                                init.file ? init.file->string() : "the model", option_text("init")),
                    fmt::format("leave out {} or {}", option_text(option), option_text("init")));
    };
    const layer_stack given = to_layer_stack(init.source.network);
    const auto hidden = std::span(given.layers).first(given.layers.size() - 1);

    const bool has_sizes = std::ranges::equal(hidden, checked.hidden_sizes, {}, &layer_shape::neurons);
    if (!options.hidden.empty() && !has_sizes) refuse("hidden", fmt::to_string(fmt::join(options.hidden, ",")));

    const bool has_function = std::ranges::all_of(
        hidden, [&](const layer_shape& layer) { return layer.function == checked.hidden_function; });
    if (options.activation && !has_function) refuse("activation", *options.activation);

    const bool is_scaled = given.input_scaling || given.output_scaling;
    const bool asks_for_scaling = checked.fitting.scale != scaling::none;
    if (options.scale && is_scaled != asks_for_scaling) refuse("scale", *options.scale);

    const log_request& logs = checked.fitting.logs;
    if (!logs.barred_by.empty()) refuse_logarithms(init.source, logs.barred_by);
    const std::vector<std::string> logged = names_of(given.logs, init.source.inputs, init.source.outputs);
    if (!options.log.empty() && !std::ranges::is_permutation(*logs.columns, logged))
        refuse("log", fmt::to_string(fmt::join(options.log, ",")));

    const bool asks_to_classify = checked.columns.kind == task::classify;
    if (options.task && asks_to_classify != ends_in_softmax(given.layers)) refuse("task", *options.task);
}

/// Training may go on in place: a model file may replace the model file that it started from, since that is written
/// atomically and keeps all that the old one held. Any other format, or a choice of its outputs, would lose something.
void check_init_survives(const model& init, std::vector<fs::path> files) {
    const model::contents& loaded = init.inside();
    const bool may_be_replaced = loaded.file && is_netbake_model_file(*loaded.file) && loaded.has_all_outputs;
    if (may_be_replaced) std::erase_if(files, is_netbake_model_file);
    check_output_paths(files, files_of(init));
}

}  // namespace

checked_training check_training(std::span<const table> tables, const train_options& options) {
    checked_training checked{.columns = choice_of(options.columns),
                             .hidden_sizes = hidden_sizes_of(options),
                             .hidden_size_is_open = options.hidden.empty(),
                             .fitting = fit_options_of(options),
                             .saving = options_for(options.output)};
    if (options.task) checked.columns.kind = choose(task_names, *options.task, option_text("task"));
    if (options.activation) checked.hidden_function = hidden_function_named(*options.activation);
    if (options.time) checked.seconds = checked_real(*options.time, "time", above_zero);
    checked.fitting.logs = log_request_of(options, checked);
    if (asks_for_search(options)) checked.search = search_options_of(options, checked);

    checked.split = split_choice_of(options, checked.fitting.shares);
    if (checked.split.unit == split_unit::column) checked.columns.split_by = checked.split.column;
    checked.columns.kept = options.keep;

    if (tables.empty()) throw error("there is no table to train on");
    std::vector<const table*> all_tables{if_given(options.validation), if_given(options.test)};
    for (const table& rows : tables) all_tables.push_back(&rows);
    check_output_paths(options.output.files, files_of(all_tables));
    if (options.init) {
        check_init_survives(*options.init, options.output.files);
        check_agrees_with_init(options, checked);
    }
    return checked;
}

}  // namespace netbake::generator::api
