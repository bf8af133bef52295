#pragma once

/// What `--json` prints. docs/command-line.md lists the keys, which scripts rely on.

#include <filesystem>
#include <span>
#include <string>

#include <netbake/generator/inspect.hpp>
#include <netbake/generator/save.hpp>

namespace netbake::cli {

/// For `train` and `generate`.
std::string saved_as_json(const generator::api::save_result& saved, std::span<const std::filesystem::path> files);

std::string inspection_as_json(const generator::api::inspection& found);

}  // namespace netbake::cli
