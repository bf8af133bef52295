#pragma once

/// Models to and from files, in the format that each file's extension names.
///
/// This folder has two layers. Namespace `api` holds the public calls, which check the user's options and turn them
/// into the generator's own types. The rest, from here on, joins the folders below and works in those types.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compile.hpp"
#include "model/model.hpp"

namespace netbake::generator {

/// Keeps only the named outputs, if any are named.
model load_model(const std::filesystem::path& file, std::span<const std::string> outputs = {});

/// The file itself, and any side files of weights.
std::vector<std::filesystem::path> files_of_model(const std::filesystem::path& file);

/// Whether the name is that of netbake's own format, which alone keeps everything about a model.
bool is_netbake_model_file(const std::filesystem::path& file);

enum class output_format { model_file, cpp_header, c_header, onnx, report, picture };

/// Throws if the extension names none.
output_format format_of_output(const std::filesystem::path& file);

/// The file that a model came from, or the table that it was trained on, for a header's stamp.
struct model_origin {
    std::string name{};      ///< without its folder; empty if there was none
    std::uint32_t hash = 0;  ///< the CRC-32 of its bytes
};

struct save_options {
    std::string name{};                        ///< for emitted code; each file's stem where empty
    std::optional<precision> number_type{};    ///< `default_precision_for` where unset
    std::span<const double> typical_inputs{};  ///< row-major, to calibrate and measure emitted code on
    std::optional<double> tolerance{};         ///< the error in an output that emitted code may trade for speed
    std::optional<integer_width> integers{};
    std::optional<call_set> calls{};
    bool plain = false;
    bool trainable = false;
    model_origin origin{};
};

/// Writes one file, whole or not at all.
void save(const model& source, const std::filesystem::path& output, const save_options& options = {});

}  // namespace netbake::generator
