#pragma once

/// The sizes past which an ONNX file is refused. They keep a small or damaged file from making a large job, and lie far
/// above any network that is worth baking. docs/onnx.md states them.

#include <cstddef>
#include <cstdint>

namespace netbake::generator::importing {

// The file
inline constexpr std::size_t max_file_bytes = std::size_t{128} << 20;
inline constexpr std::size_t max_nodes = 20'000;         ///< once functions are inlined
inline constexpr std::size_t max_connections = 200'000;  ///< the inputs, outputs and attributes of those
inline constexpr std::size_t max_call_depth = 32;
inline constexpr std::size_t max_name_bytes = 1'000;  ///< of a column or a label

// Its tensors
inline constexpr std::size_t max_rank = 16;
inline constexpr std::size_t max_tensor_values = std::size_t{1} << 24;
inline constexpr std::size_t max_stored_values = std::size_t{1} << 25;  ///< in side files too

/// Folding constants may make `free_values` values, and `values_per_stored` more for each that the file stores.
inline constexpr std::size_t free_values = std::size_t{1} << 23;
inline constexpr std::size_t values_per_stored = 8;

// The model's graph
inline constexpr std::size_t max_steps = 5'000;
inline constexpr std::size_t max_row_values = std::size_t{1} << 20;  ///< that the steps yield for a row, all together

// The versions of the operators that the reader was written against
inline constexpr std::int64_t first_opset = 7;
inline constexpr std::int64_t last_opset = 26;
inline constexpr std::int64_t last_ml_opset = 5;  ///< of the domain ai.onnx.ml

}  // namespace netbake::generator::importing
