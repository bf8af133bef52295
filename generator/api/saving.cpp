#include "saving.hpp"

#include <algorithm>
#include <exception>
#include <iterator>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "arguments.hpp"
#include "code.hpp"
#include "render.hpp"
#include "support/output_files.hpp"

namespace netbake::generator::api {
namespace {

namespace fs = std::filesystem;

/// What a call would cost, where no header was written to say so. Every model fits in doubles.
std::optional<std::size_t> multiply_adds_of(const generator::model& source) {
    try {
        return footprint_of(source, {.plain = true, .number_type = precision::f64}).multiply_adds;
    } catch (const error&) {
        return std::nullopt;
    }
}

fs::path unused_rescue_name(const fs::path& folder, const std::string& stem) {
    fs::path name = folder / (stem + ".rescued.json");
    std::error_code unknown;
    for (int serial = 2; fs::exists(fs::symlink_status(name, unknown)); ++serial) {
        name = folder / fmt::format("{}.rescued-{}.json", stem, serial);
    }
    return name;
}

/// The model files that were asked for, a new one beside the first output, and one in the temporary folder.
std::vector<fs::path> rescue_places(std::span<const fs::path> files) {
    std::vector<fs::path> places;
    std::ranges::copy_if(files, std::back_inserter(places), is_netbake_model_file);
    const std::string stem = files.front().stem().string();
    std::error_code unknown;
    places.push_back(unused_rescue_name(files.front().parent_path(), stem));
    places.push_back(unused_rescue_name(fs::temp_directory_path(unknown), stem));
    return places;
}

/// Returns a sentence that says how it went.
std::string rescue(const generator::model& trained, std::span<const fs::path> files,
                   const generator::save_options& asked) {
    for (const fs::path& place : rescue_places(files)) {
        try {
            generator::save(trained, place, {.number_type = asked.number_type, .typical_inputs = asked.typical_inputs});
            return fmt::format("only the trained model was saved, in {}, and the rest can be generated from it",
                               place.string());
        } catch (const error&) {  // NOLINT(bugprone-empty-catch): the next place may do
        }
    }
    return "the trained model could not be saved elsewhere either";
}

}  // namespace

save_result write_outputs(generator::model& source, std::span<const fs::path> files,
                          const generator::save_options& options, const evidence& known, const note_handler& on_note) {
    rendered_outputs rendered = render(source, files, options, known);
    if (!rendered.multiply_adds) rendered.multiply_adds = multiply_adds_of(source);
    write_files(rendered.files);
    tell_all(on_note, rendered.notes);
    source.default_precision = rendered.number_type;
    return {.summary = std::move(rendered.summary),
            .errors = std::move(rendered.errors),
            .computed_by = std::move(rendered.computed_by),
            .deviation = {rendered.largest_deviation.on_data, rendered.largest_deviation.in_range},
            .multiply_adds = rendered.multiply_adds};
}

save_result write_outputs_or_rescue(generator::model& trained, std::span<const fs::path> files,
                                    const generator::save_options& options, const evidence& known,
                                    const note_handler& on_note) {
    // The notes wait, so that a handler that throws is not taken for a file that failed.
    std::vector<std::string> notes;
    save_result saved;
    try {
        saved = write_outputs(trained, files, options, known, [&](const std::string& note) { notes.push_back(note); });
    } catch (const std::exception& failure) {
        if (files.empty()) throw;
        const auto* const explained = dynamic_cast<const error*>(&failure);
        const bool has_hint = explained != nullptr && !explained->hint().empty();
        const std::string advice = has_hint ? explained->hint() + "; " : "";
        throw error(failure.what(), advice + rescue(trained, files, options));
    }
    tell_all(on_note, notes);
    return saved;
}

save_result save(const model& source, const output_options& output, const save_options& options) {
    generator::save_options saving = options_for(output);
    saving.origin = source.inside().origin;
    std::vector<fs::path> inputs = files_of(source);
    std::ranges::copy(files_of({if_given(options.data)}), std::back_inserter(inputs));
    check_output_paths(output.files, inputs);

    generator::model saved = source.inside().source;
    dataset data;
    evidence known;
    if (options.data) {
        data = read_for(saved, *options.data, targets_are::optional, choice_of(options.columns), options.on_note);
        saving.typical_inputs = data.inputs;
        known = {.table_name = short_name_of(*options.data), .data = &data};
    }
    return write_outputs(saved, output.files, saving, known, options.on_note);
}

}  // namespace netbake::generator::api
