#pragma once

/// The model file, which docs/model-file.md describes.

#include <cstddef>
#include <string>
#include <string_view>

#include "model/model.hpp"

namespace netbake::generator {

inline constexpr int model_file_version = 1;
inline constexpr std::size_t model_file_size_limit = std::size_t{512} << 20U;
inline constexpr std::size_t model_file_nesting_limit = 16;
inline constexpr std::size_t model_file_key_limit = 1000;  ///< in one object

inline constexpr std::size_t model_file_value_limit = 10'000'000;  ///< that all the steps of a graph yield for a row

/// `file_name` opens every error message.
model parse_json_model(std::string_view text, const std::string& file_name);

std::string format_json_model(const model& source);

/// The columns and ranges alone, as an ONNX file keeps them under this key of its metadata.
inline constexpr std::string_view columns_metadata_key = "netbake.columns";
std::string format_json_columns(const model& source);
void parse_json_columns(std::string_view text, const std::string& place, model& result);

}  // namespace netbake::generator
