/// The API's three ways to predict: choosing the program to run, and running it.

#include <filesystem>
#include <limits>
#include <string_view>

#include <sys/stat.h>
#include <unistd.h>

#include <fmt/format.h>
#include <netbake/generator/predict.hpp>

#include "arguments.hpp"
#include "code.hpp"
#include "predictions.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"
#include "table/input_stream.hpp"

namespace netbake::generator::api {
namespace {

namespace fs = std::filesystem;

generator::save_options precision_asked_for(const predict_options& options) {
    generator::save_options asked = options_for_precision(options.precision);
    if (options.data && !asked.integers) {
        throw error(fmt::format("{} calibrates integers, so it needs {} or int8", option_text("data"),
                                option_text("precision", "int16")));
    }
    return asked;
}

/// Integers take their scales from the model's ranges, so a model without any needs rows instead.
bool lacks_calibration(const model& known, const predict_options& options) {
    return precision_asked_for(options).integers && !options.data && known.summary().input_ranges.empty();
}

std::vector<double> inputs_in(const table& rows, const model& known, const predict_options& options) {
    return read_table_for(known.inside().source, source_of(rows), targets_are::unread, choice_of(options.columns))
        .inputs;
}

/// `stand_in` calibrates integers where the options give no data.
row_function function_asked_for(const model& known, const predict_options& options, std::span<const double> stand_in) {
    generator::save_options asked = precision_asked_for(options);
    if (!options.precision) return as_function(known.inside().source);
    const std::vector<double> given = options.data ? inputs_in(*options.data, known, options) : std::vector<double>{};
    asked.typical_inputs = options.data ? given : stand_in;
    return as_its_header(known.inside().source, asked);
}

/// The table to predict for stands in for the rows that calibrate integers, if they are needed.
row_function function_for_table(const model& known, const table& rows, const predict_options& options) {
    std::vector<double> stand_in;
    const bool can_be_read_twice = rows.text || (rows.path != "-" && fs::is_regular_file(rows.path));
    if (lacks_calibration(known, options) && can_be_read_twice) {
        tell(options.on_note,
             "the model has no training ranges, so the integers are calibrated on " + rows.path.string());
        stand_in = inputs_in(rows, known, options);
    }
    return function_asked_for(known, options, stand_in);
}

/// Predictions that are appended to their own table would be read back without end.
void check_is_no_input(std::FILE* out, std::span<const fs::path> inputs) {
    struct stat output{};
    if (::fstat(::fileno(out), &output) != 0 || !S_ISREG(output.st_mode)) return;
    for (const fs::path& path : inputs) {
        struct stat input{};
        const int failure = path == "-" ? ::fstat(STDIN_FILENO, &input) : ::stat(path.c_str(), &input);
        if (failure != 0 || input.st_dev != output.st_dev || input.st_ino != output.st_ino) continue;
        const std::string_view stream = out == stdout ? "standard output" : "the output";
        throw error(fmt::format("{} goes to the input {}", stream, path.string()), "send it to another file");
    }
}

}  // namespace

std::vector<double> predict(const model& known, std::span<const double> inputs, const predict_options& options) {
    const std::size_t width = known.summary().input_count;
    if (inputs.size() % width != 0) {
        throw error(
            fmt::format("the model takes rows of {}, but was given {}", counted(width, "value"), inputs.size()));
    }
    if (inputs.empty()) return {};
    std::span<const double> stand_in;
    if (lacks_calibration(known, options)) {
        tell(options.on_note, "the model has no training ranges, so the integers are calibrated on these inputs");
        stand_in = inputs;
    }
    return function_asked_for(known, options, stand_in)(inputs);
}

std::vector<double> predict_table(const model& known, const table& rows, const predict_options& options) {
    const row_function compute = function_for_table(known, rows, options);
    const std::size_t width = known.summary().output_count;
    tables::input_stream stream(known.inside().source, source_of(rows), choice_of(options.columns));
    std::vector<double> outputs;
    tables::input_block block;
    while (stream.read(block)) {
        const std::vector<double> computed = block.values.empty() ? std::vector<double>{} : compute(block.values);
        const double* next_row = computed.data();
        for (const bool is_complete : block.is_complete) {
            if (is_complete) {
                outputs.insert(outputs.end(), next_row, next_row + width);
                next_row += width;
            } else {
                outputs.insert(outputs.end(), width, std::numeric_limits<double>::quiet_NaN());
            }
        }
    }
    tell_all(options.on_note, stream.notes("NaN"));
    return outputs;
}

void write_predictions(const model& known, const table& rows, std::FILE* out, text_format format,
                       const predict_options& options) {
    check_is_no_input(out, files_of(known));
    check_is_no_input(out, files_of({&rows, if_given(options.data)}));

    const prediction_options how{
        .columns = choice_of(options.columns),
        .format = format == text_format::json ? prediction_format::json : prediction_format::csv,
        .compute = function_for_table(known, rows, options)};
    tell_all(options.on_note, generator::write_predictions(known.inside().source, source_of(rows), out, how));
}

}  // namespace netbake::generator::api
