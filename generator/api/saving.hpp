#pragma once

/// The last step of both `save` and `train`.

#include <filesystem>
#include <span>

#include <netbake/generator/save.hpp>

#include "evidence.hpp"
#include "formats.hpp"

namespace netbake::generator::api {

/// Writes all the files or none, and then passes on the notes about them. Leaves the model with the default precision
/// that it was saved with.
save_result write_outputs(generator::model& source, std::span<const std::filesystem::path> files,
                          const generator::save_options& options, const evidence& known, const note_handler& on_note);

/// As `write_outputs`, for a model that took long to make. After a failure it still saves the model alone, and the
/// error's hint says where.
save_result write_outputs_or_rescue(generator::model& trained, std::span<const std::filesystem::path> files,
                                    const generator::save_options& options, const evidence& known,
                                    const note_handler& on_note);

}  // namespace netbake::generator::api
