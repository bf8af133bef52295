#include "arguments.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "model/names.hpp"
#include "support/choices.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator::api {
namespace {

namespace fs = std::filesystem;

/// A header always has `predict`, so that name sets nothing.
constexpr auto call_names = std::to_array<named<bool call_set::*>>({
    {"predict", nullptr},
    {"batch", &call_set::batch},
    {"jacobian", &call_set::jacobian},
    {"in_range", &call_set::in_range},
    {"self_test", &call_set::self_test},
});

call_set calls_named(const std::vector<std::string>& names) {
    call_set calls;
    for (const std::string& name : names) {
        const std::string lowercase = ascii_lowercase(name);
        if (lowercase == "gradient" || lowercase == "hessian") {
            throw error(fmt::format("{} has {}, which this version of netbake lacks", option_text("calls"), lowercase),
                        "jacobian gives every first derivative");
        }
        const auto call = choose(call_names, name, "a name in " + option_text("calls"));
        if (call != nullptr) calls.*call = true;
    }
    return calls;
}

/// The options in use that shape a header's code, as a message mentions them.
std::vector<std::string> code_options_in(const generator::save_options& options) {
    std::vector<std::string> given;
    if (options.integers) given.push_back(option_text("precision", name_in(integer_names, *options.integers)));
    if (options.tolerance) given.push_back(option_text("tolerance"));
    if (options.calls) given.push_back(option_text("calls"));
    if (options.plain) given.push_back(option_text("plain"));
    return given;
}

void check_suits_files(const generator::save_options& options, const std::vector<fs::path>& files) {
    const bool has_cpp = std::ranges::count(files, output_format::cpp_header, format_of_output) > 0;
    const bool has_c = std::ranges::count(files, output_format::c_header, format_of_output) > 0;
    const std::string trainable = option_text("trainable");
    if (options.trainable && (has_c || !has_cpp)) throw error(trainable + " needs C++", "name the header .hpp");

    const std::vector<std::string> given = code_options_in(options);
    if (given.empty()) return;
    if (options.trainable) {
        throw error(fmt::format("{} writes the exact model as a typed network, so it cannot go with {}", trainable,
                                given.front()));
    }
    if (!has_c && !has_cpp) {
        throw error(given.front() + " is for headers, and no output is one", "add an output that ends in .h or .hpp");
    }
}

}  // namespace

std::vector<fs::path> files_of(const model& known) {
    const std::optional<fs::path>& file = known.inside().file;
    return file ? files_of_model(*file) : std::vector<fs::path>{};
}

std::vector<fs::path> files_of(const std::vector<const table*>& tables) {
    std::vector<fs::path> files;
    for (const table* const rows : tables) {
        if (rows != nullptr && !rows->text) files.push_back(rows->path);
    }
    if (std::ranges::count(files, fs::path("-")) > 1) {
        throw error("two tables are named -, but standard input can be read only once", "give one of them as a file");
    }
    return files;
}

table_source source_of(const table& rows) {
    if (rows.text) return {rows.path, *rows.text};
    return {rows.path};
}

std::string short_name_of(const table& rows) {
    const bool is_standard_input = !rows.text && rows.path == "-";
    return is_standard_input ? "standard input" : rows.path.filename().string();
}

column_choice choice_of(const column_options& columns) {
    return {.targets = columns.target, .ignored = columns.ignore, .missing = parse_missing_values(columns.missing)};
}

dataset read_for(const generator::model& known, const table& rows, targets_are targets, const column_choice& columns,
                 const note_handler& on_note) {
    dataset data = read_table_for(known, source_of(rows), targets, columns);
    tell_all(on_note, data.notes);
    return data;
}

void tell(const note_handler& on_note, const std::string& note) {
    if (on_note) on_note(note);
}

void tell_all(const note_handler& on_note, std::span<const std::string> notes) {
    for (const std::string& note : notes) tell(on_note, note);
}

// A number goes through the parser of typed numbers, so that a limit is worded in one way wherever it is met.
double checked_real(double value, std::string_view option, const allowed_values& allowed) {
    return parse_real(fmt::to_string(value), option_text(option), allowed);
}

std::size_t checked_count(std::size_t value, std::string_view option, std::size_t least, std::size_t most) {
    return parse_count(fmt::to_string(value), option_text(option), least, most);
}

generator::save_options options_for_precision(const std::optional<std::string>& name) {
    if (!name) return {};
    struct number_format {
        std::optional<precision> number_type;
        std::optional<integer_width> integers;
    };
    constexpr auto formats = std::to_array<named<number_format>>({
        {"f32", {precision::f32, std::nullopt}},
        {"f64", {precision::f64, std::nullopt}},
        {"int16", {std::nullopt, integer_width::int16}},
        {"int8", {std::nullopt, integer_width::int8}},
    });
    const number_format format = choose(formats, *name, option_text("precision"));
    return {.number_type = format.number_type, .integers = format.integers};
}

generator::save_options options_for(const output_options& output) {
    generator::save_options options = options_for_precision(output.precision);
    options.name = output.name.value_or("");
    if (output.tolerance) options.tolerance = checked_real(*output.tolerance, "tolerance", above_zero);
    if (!output.calls.empty()) options.calls = calls_named(output.calls);
    options.plain = output.plain;
    options.trainable = output.trainable;
    check_suits_files(options, output.files);
    return options;
}

training_choices choices_of_trainer(const trainer_options& trainer) {
    training_choices choices{.settings = trainer.set};
    if (trainer.algorithm) choices.trainer = trainer_named(*trainer.algorithm);
    if (trainer.epochs) choices.settings.push_back(fmt::format("epochs={}", *trainer.epochs));
    if (trainer.goal)
        choices.settings.push_back(fmt::format("goal={}", checked_real(*trainer.goal, "goal", zero_or_more)));
    return choices;
}

}  // namespace netbake::generator::api
