#pragma once

/// The sizes past which an ONNX file is refused. docs/onnx.md states them.

#include <cstddef>
#include <cstdint>

namespace netbake::generator::importing {

inline constexpr std::size_t max_file_bytes = std::size_t{128} << 20;
inline constexpr std::size_t max_nodes = 20'000;         ///< once functions are inlined
inline constexpr std::size_t max_connections = 200'000;  ///< the inputs, outputs and attributes of those
inline constexpr std::size_t max_call_depth = 32;
inline constexpr std::size_t max_rank = 16;
inline constexpr std::size_t max_name_bytes = 1'000;  ///< of an output or a label
inline constexpr std::size_t max_tensor_values = std::size_t{1} << 24;
inline constexpr std::size_t max_stored_values = std::size_t{1} << 25;  ///< in side files too

/// Folding may make this many values, and some more for each that is stored, so a small file stays a small job.
inline constexpr std::size_t free_values = std::size_t{1} << 23, values_per_stored = 8;

inline constexpr std::size_t max_steps = 5'000;                      ///< nodes of the model's graph
inline constexpr std::size_t max_row_values = std::size_t{1} << 20;  ///< that they yield for a row, all together

inline constexpr std::int64_t first_opset = 7, last_opset = 26, last_ml_opset = 5;

}  // namespace netbake::generator::importing
