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

/// `file_name` opens every error message.
model parse_json_model(std::string_view text, const std::string& file_name);

std::string format_json_model(const model& source);

}  // namespace netbake::generator
