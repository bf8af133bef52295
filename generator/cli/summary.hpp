#pragma once

/// What several commands print.

#include <span>
#include <string>

#include "cli/commands.hpp"
#include "fit/fit.hpp"
#include "formats.hpp"

namespace netbake::cli {

/// Without its folder, which means nothing to the reader of a report.
inline std::string file_name(const std::string& path) { return std::filesystem::path(path).filename().string(); }

/// A table for each target, with a line for each split.
void print_errors(const generator::model& fitted, std::span<const generator::split_errors> splits);

/// Writes all the files or none, and says what it wrote.
void write_and_tell(std::span<const generator::output_file> files);
void save_and_tell(const generator::model& source, const output_arguments& output,
                   const generator::save_options& options);

/// As `save_and_tell`, but a failure still saves the model alone, and its hint says where.
void save_or_rescue(const generator::model& trained, const output_arguments& output,
                    const generator::save_options& options);

}  // namespace netbake::cli
