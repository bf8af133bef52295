#pragma once

/// What several commands print.

#include <span>
#include <string>

#include "cli/commands.hpp"
#include "fit/fit.hpp"
#include "formats/formats.hpp"

namespace netbake::cli {

/// "speed, island (Biscoe, Dream)"
std::string list_columns(const std::vector<generator::column>& columns);

/// A table for each target, with a line for each split.
void print_errors(const generator::model& fitted, std::span<const generator::split_errors> splits);

/// Writes all the files or none, and says what it wrote.
void save_and_tell(const generator::model& source, const output_arguments& output,
                   const generator::save_options& options);

}  // namespace netbake::cli
