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

/// Refuses, before any work is done, outputs that could not be saved or would replace one of the tables.
void check_outputs(std::span<const std::filesystem::path> outputs, std::span<const std::filesystem::path> tables = {});

/// Whether any of the outputs shows the error in each epoch.
bool draws_history(std::span<const std::filesystem::path> outputs);

rendered_files render(const model& source, std::span<const std::filesystem::path> outputs, const save_options& options);

void save(const model& source, const std::filesystem::path& output, const save_options& options = {});

}  // namespace netbake::generator
