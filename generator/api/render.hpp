#pragma once

/// Makes the text of all of a command's output files in memory, so that they can be written all or not at all, and so
/// that the figures in the headers, in the report and on the terminal come from the same measurements.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evidence.hpp"
#include "formats.hpp"
#include "support/output_files.hpp"

namespace netbake::generator {

struct rendered_outputs {
    std::vector<output_file> files{};
    std::vector<std::string> notes{};        ///< for the user, once the files are written
    precision number_type = precision::f32;  ///< the one that was asked for, or else chosen

    /// As `api::save_result` describes them.
    model_summary summary{};
    std::vector<split_errors> errors{};
    std::string computed_by{};
    deviation largest_deviation{};
    std::optional<std::size_t> multiply_adds{};
};

rendered_outputs render(const model& source, std::span<const std::filesystem::path> outputs,
                        const save_options& options, const evidence& known = {});

}  // namespace netbake::generator
