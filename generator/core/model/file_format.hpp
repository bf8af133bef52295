#pragma once

/// The version and the limits of the model file, which docs/model-file.md describes.

#include <cstddef>
#include <string_view>

namespace netbake::generator {

/// The latest version. Version 2 only adds steps, an activation and one key, so a file that uses none of them is still
/// version 1.
inline constexpr int model_file_version = 2;

inline constexpr std::size_t model_file_size_limit = std::size_t{512} << 20U;
inline constexpr std::size_t model_file_nesting_limit = 16;
inline constexpr std::size_t model_file_key_limit = 1000;  ///< in one object

inline constexpr std::size_t model_file_value_limit = 10'000'000;  ///< that all the steps of a graph yield for a row

/// An ONNX file keeps the columns and ranges under this key of its metadata.
inline constexpr std::string_view columns_metadata_key = "netbake.columns";

}  // namespace netbake::generator
