#pragma once

/// The sizes past which a table is refused, so that a wrong file gets a message before it exhausts memory.
/// docs/tables.md states them.

#include <cstddef>

namespace netbake::generator::tables {

inline constexpr std::size_t max_columns = 20'000;

/// Room for the most columns, at 200 bytes each.
inline constexpr std::size_t max_row_bytes = std::size_t{4} << 20;

/// In one column. Each category becomes an input or an output of the network.
inline constexpr std::size_t max_categories = 1'000;

/// Held in memory at once, which is 4 GB of doubles. Predictions are streamed, and have no such limit.
inline constexpr std::size_t max_values = 500'000'000;

}  // namespace netbake::generator::tables
