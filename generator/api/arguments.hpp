#pragma once

/// The API's arguments, checked and turned into the generator's own types.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <netbake/generator/model.hpp>
#include <netbake/generator/save.hpp>
#include <netbake/generator/table.hpp>
#include <netbake/generator/train.hpp>

#include "fit/plan.hpp"
#include "formats.hpp"
#include "support/numbers.hpp"
#include "table/dataset.hpp"

namespace netbake::generator::api {

struct model::contents {
    generator::model source;
    model_summary summary;
    model_origin origin;
    std::optional<std::filesystem::path> file;  ///< that it was loaded from
    bool has_all_outputs;                       ///< of that file
};

/// A model that has no file.
model wrap(generator::model source, model_origin origin);

/// Every file that holds part of the model, if it was loaded.
std::vector<std::filesystem::path> files_of(const model& known);

/// The files of those tables that are given and are not in memory. Refuses two on standard input.
std::vector<std::filesystem::path> files_of(const std::vector<const table*>& tables);

inline const table* if_given(const std::optional<table>& rows) { return rows ? &*rows : nullptr; }

table_source source_of(const table& rows);

/// Without its folder, which means nothing to the reader of a report or a header.
std::string short_name_of(const table& rows);

column_choice choice_of(const column_options& columns);

/// Reads the columns that the model takes and gives, and passes on the reader's notes.
dataset read_for(const generator::model& known, const table& rows, targets_are targets, const column_choice& columns,
                 const note_handler& on_note);

void tell(const note_handler& on_note, const std::string& note);
void tell_all(const note_handler& on_note, std::span<const std::string> notes);

/// These give the value back, or throw an error that names the option.
double checked_real(double value, std::string_view option, const allowed_values& allowed);
std::size_t checked_count(std::size_t value, std::string_view option, std::size_t least, std::size_t most);

/// Sets one of the two members that say the number type, or neither.
generator::save_options options_for_precision(const std::optional<std::string>& name);

/// Also refuses files of no known format, and options that do not suit each other or the files.
generator::save_options options_for(const output_options& output);

training_choices choices_of_trainer(const trainer_options& trainer);

}  // namespace netbake::generator::api
