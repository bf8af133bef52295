#pragma once

/// Signs in a table's first rows that its columns are not where their positions suggest. Each check throws an error
/// that says how to settle the doubt, or does nothing. None of them runs the model.

#include <cstddef>
#include <span>
#include <string_view>

#include "table/column_match.hpp"

namespace netbake::generator::tables {

/// In a short table of nothing but text, the first sample passes for a header, and would be lost.
void refuse_sample_as_header(const wanted_columns& wanted, const table_reader& table);

/// For a model of one input, a bare "1,5" is either that input, or the input and the target.
void refuse_lone_decimal_commas(const table_reader& table);

/// `columns` holds one for each input and each output. Refuses to take the last for the targets if the others would
/// suit the model's ranges and categories far better with the targets somewhere else.
void refuse_targets_elsewhere(const wanted_columns& wanted, const table_reader& table,
                              std::span<const std::size_t> columns);

/// The error for a column that may be a target although it is not last.
error targets_in_doubt(const table_reader& table, std::size_t candidate, std::string_view reason);

}  // namespace netbake::generator::tables
