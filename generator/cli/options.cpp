#include "cli/options.hpp"

#include <cmath>

#include <fmt/format.h>

#include "model/names.hpp"
#include "support/numbers.hpp"

namespace netbake::cli {

using namespace generator;

namespace {

constexpr auto task_names = std::to_array<named<task>>({{"regress", task::regress}, {"classify", task::classify}});

/// Takes percentages, or fractions as the toolbox does.
split_shares parse_split(std::string_view text) {
    std::vector<double> shares;
    for (const std::string& item : split_list(text))
        shares.push_back(parse_real(item, "a share of --split", zero_or_more));
    for (const double to_percent : {1.0, 100.0}) {
        if (shares.size() != 3 || shares[0] == 0) break;
        const double total = (shares[0] + shares[1] + shares[2]) * to_percent;
        if (std::abs(total - 100) < 1e-9) return {shares[1] * to_percent, shares[2] * to_percent};
    }
    throw error(
        fmt::format("--split is {}, but must be three shares that add up to 100, the first above 0", in_quotes(text)),
        "they are for training, validation and test, as in --split 70,15,15");
}

activation parse_hidden_activation(std::string_view name) {
    const activation function = choose(activation_names, name, "--activation");
    if (function != activation::softmax) return function;
    throw error("--activation is for the hidden layers, but only the last layer may have softmax",
                "--task classify gives it one");
}

training_choices parse_choices(const train_arguments& arguments) {
    training_choices choices = parse_trainer(arguments.trainer);
    if (arguments.restarts) choices.restarts = parse_count(*arguments.restarts, "--restarts", 1, 1'000'000);
    if (arguments.threads) choices.threads = parse_count(*arguments.threads, "--threads", 1, 1024);
    if (arguments.seed) choices.seed = parse_count(*arguments.seed, "--seed", 0);
    return choices;
}

}  // namespace

std::vector<std::string> split_list(std::string_view list) {
    std::vector<std::string> items(1);
    bool in_quotes = false;
    std::size_t open_brackets = 0;
    for (const char c : list) {
        if (c == '(' || c == '[') ++open_brackets;
        if ((c == ')' || c == ']') && open_brackets > 0) --open_brackets;
        if (c == '"' && (in_quotes || trimmed(items.back()).empty())) {
            in_quotes = !in_quotes;
        } else if (c == ',' && !in_quotes && open_brackets == 0) {
            items.emplace_back();
        } else {
            items.back() += c;
        }
    }
    for (std::string& item : items) item = std::string(trimmed(item));
    return items;
}

std::vector<std::string> split_lists(const std::vector<std::string>& lists) {
    std::vector<std::string> items;
    for (const std::string& list : lists) std::ranges::move(split_list(list), std::back_inserter(items));
    return items;
}

std::vector<std::filesystem::path> input_files(const maybe_text& model_file, std::initializer_list<maybe_text> tables) {
    if (std::ranges::count(tables, maybe_text("-")) > 1)
        throw error("two tables are named -, but standard input can be read only once", "give one of them as a file");
    std::vector<std::filesystem::path> files;
    if (model_file) files = files_of_model(*model_file);
    for (const maybe_text& table : tables) {
        if (table) files.emplace_back(*table);
    }
    return files;
}

training_choices parse_trainer(const trainer_arguments& arguments) {
    training_choices choices{.settings = arguments.settings};
    if (arguments.algorithm) choices.trainer = trainer_named(*arguments.algorithm);
    if (arguments.epochs)
        choices.settings.push_back(fmt::format("epochs={}", parse_count(*arguments.epochs, "--epochs", 0)));
    if (arguments.goal)
        choices.settings.push_back(fmt::format("goal={}", parse_real(*arguments.goal, "--goal", zero_or_more)));
    return choices;
}

save_options parse_precision(const maybe_text& text) {
    if (!text) return {};
    constexpr auto is_integer =
        std::to_array<named<bool>>({{"f32", false}, {"f64", false}, {"int16", true}, {"int8", true}});
    if (choose(is_integer, *text, "--precision")) return {.integers = choose(integer_names, *text, "--precision")};
    return {.number_type = choose(precision_names, *text, "--precision")};
}

save_options parse_save_options(const output_arguments& arguments) {
    save_options options = parse_precision(arguments.precision);
    options.name = arguments.name.value_or(""), options.trainable = arguments.trainable;
    if (arguments.tolerance) options.tolerance = parse_real(*arguments.tolerance, "--tolerance", above_zero);
    return options;
}

column_choice parse_columns(const column_arguments& arguments) {
    column_choice columns{split_lists(arguments.targets), split_lists(arguments.ignored), {}};
    if (arguments.task) columns.kind = choose(task_names, *arguments.task, "--task");
    return columns;
}

fit_options parse_fit_options(const train_arguments& arguments) {
    fit_options options{.resume = arguments.init.has_value(), .training = parse_choices(arguments)};
    if (arguments.scale) options.scale = choose(scaling_names, *arguments.scale, "--scale");
    if (arguments.split) options.shares = parse_split(*arguments.split);
    return options;
}

hidden_layers parse_hidden_layers(const train_arguments& arguments) {
    hidden_layers hidden;
    if (arguments.hidden) hidden.sizes.clear();
    if (arguments.hidden && *arguments.hidden != "0") {
        for (const std::string& item : split_list(*arguments.hidden)) {
            hidden.sizes.push_back(parse_count(item, "a size in --hidden", 1, 1'000'000));
        }
    }
    if (arguments.activation) hidden.function = parse_hidden_activation(*arguments.activation);
    return hidden;
}

std::optional<search_options> parse_search_options(const train_arguments& arguments) {
    if (ascii_lowercase(arguments.hidden.value_or("")) != "auto") return std::nullopt;
    const auto refuse = [](bool is_given, std::string_view option, std::string_view reason) {
        if (!is_given) return;
        throw error(fmt::format("{} cannot go with --hidden auto, which {}", option, reason),
                    "leave it out, or give the layers' sizes, as in --hidden 12,8");
    };
    const trainer_arguments& trainer = arguments.trainer;
    refuse(arguments.init.has_value(), "--init", "chooses the layers");
    refuse(trainer.epochs.has_value(), "--epochs", "chooses how long each run is");
    refuse(!trainer.settings.empty(), "--set", "sets the algorithm's parameters");
    if (trainer.algorithm) {
        const any_trainer named = trainer_named(*trainer.algorithm);
        refuse(!std::holds_alternative<trainlm>(named) && !std::holds_alternative<adam>(named),
               fmt::format("--algorithm {}", name_of(named)), "needs the weight decay of trainlm or adam");
    }

    search_options options;
    if (arguments.activation) options.function = parse_hidden_activation(*arguments.activation);
    if (trainer.goal) options.goal = parse_real(*trainer.goal, "--goal", zero_or_more);
    return options;
}

}  // namespace netbake::cli
