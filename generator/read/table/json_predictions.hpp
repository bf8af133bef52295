#pragma once

#include "table/dataset.hpp"

namespace netbake::generator {

/// As `write_predictions`, but one JSON object with the names of the "columns" and a list of "rows".
std::vector<std::string> write_json_predictions(const model& known, const std::filesystem::path& table, std::FILE* out,
                                                const row_function& in_place_of_model = {});

}  // namespace netbake::generator
