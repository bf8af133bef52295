#pragma once

/// The sizes past which a table is refused. docs/tables.md states them.

#include <cstddef>

namespace netbake::generator::tables {

inline constexpr std::size_t max_row_bytes = std::size_t{4} << 20;
inline constexpr std::size_t max_columns = 20'000;
inline constexpr std::size_t max_categories = 1'000;    ///< in one column
inline constexpr std::size_t max_values = 500'000'000;  ///< held in memory at once, so none for a prediction

}  // namespace netbake::generator::tables
