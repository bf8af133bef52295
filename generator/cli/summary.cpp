#include "cli/summary.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/console.hpp"
#include "report/tables.hpp"
#include "support/error.hpp"

namespace netbake::cli {

using namespace generator;

namespace {

namespace fs = std::filesystem;

fs::path unused_name(const fs::path& folder, const std::string& stem) {
    fs::path name = folder / (stem + ".rescued.json");
    std::error_code unknown;
    for (int serial = 2; fs::exists(fs::symlink_status(name, unknown)); ++serial)
        name = folder / fmt::format("{}.rescued-{}.json", stem, serial);
    return name;
}

/// Tries the model files that were asked for, a new one beside the first output, and one in the temporary folder.
std::string rescue(const model& trained, std::vector<fs::path> places, std::optional<precision> number_type) {
    const fs::path first = places.front();
    std::erase_if(places, [](const fs::path& place) { return !is_model_file(place); });
    std::error_code unknown;
    for (const fs::path& folder : {first.parent_path(), fs::temp_directory_path(unknown)})
        places.push_back(unused_name(folder, first.stem().string()));
    for (const fs::path& place : places) {
        try {
            save(trained, place, {.number_type = number_type});
            return fmt::format("only the trained model was saved, in {}, for `netbake generate`", place.string());
        } catch (const error&) {  // NOLINT(bugprone-empty-catch): the next place may do
        }
    }
    return "the trained model could not be saved elsewhere either";
}

}  // namespace

void print_errors(const model& fitted, std::span<const split_errors> splits) {
    for (std::size_t target = 0; target < target_count(fitted); ++target) {
        print_line();
        print_table(error_table(fitted, splits, target), 1);
    }
}

void write_and_tell(std::span<const output_file> files) {
    write_files(files);
    std::string names;
    for (const output_file& file : files) names += (names.empty() ? "" : ", ") + file.path.string();
    print_note("wrote " + names);
}

void save_and_tell(const model& source, const output_arguments& output, const save_options& options) {
    const rendered_files rendered = render(source, output.paths(), options);
    write_and_tell(rendered.files);
    print_notes(rendered.notes);
}

void save_or_rescue(const model& trained, const output_arguments& output, const save_options& options) {
    try {
        save_and_tell(trained, output, options);
    } catch (const std::exception& failure) {
        const auto* const known = dynamic_cast<const error*>(&failure);
        const std::string advice = known != nullptr && !known->hint().empty() ? known->hint() + "; " : "";
        throw error(failure.what(), advice + rescue(trained, output.paths(), options.number_type));
    }
}

}  // namespace netbake::cli
