#pragma once

/// Models to and from files, in the format that each file's extension names.

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "report/report.hpp"
#include "support/output_files.hpp"

namespace netbake::generator {

struct save_options {
    std::string name{};                      ///< for emitted code; each file's stem where empty
    std::optional<precision> number_type{};  ///< the model's default where unset
    std::vector<double> typical_inputs{};    ///< row-major, to check emitted code on
    std::optional<double> tolerance{};       ///< the error in an output that emitted code may trade for speed
    std::optional<integer_width> integers{};
    bool trainable = false;
    report_evidence evidence{};
};

/// Files that are complete in memory, and what the user should be told about them.
struct rendered_files {
    std::vector<output_file> files;
    std::vector<std::string> notes;
};

/// Keeps only the named outputs, if any are named.
model load_model(const std::filesystem::path& file, std::span<const std::string> outputs = {});

/// The file itself, and any side files of weights.
std::vector<std::filesystem::path> files_of_model(const std::filesystem::path& file);

/// Refuses, before any work is done, outputs that could not be saved, do not suit the options or would replace an
/// input.
void check_outputs(std::span<const std::filesystem::path> outputs, std::span<const std::filesystem::path> inputs,
                   const save_options& options);

/// Whether the output is a model file, which keeps everything.
bool is_model_file(const std::filesystem::path& output);

/// Whether any of the outputs shows the error in each epoch.
bool draws_history(std::span<const std::filesystem::path> outputs);

rendered_files render(const model& source, std::span<const std::filesystem::path> outputs, const save_options& options);

void save(const model& source, const std::filesystem::path& output, const save_options& options = {});

}  // namespace netbake::generator
