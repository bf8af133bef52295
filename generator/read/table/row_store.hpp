#pragma once

/// The last stage of reading a table: gathers its complete rows into a dataset, and counts those that are left out.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/dataset.hpp"
#include "table/column_match.hpp"
#include "table/row_tally.hpp"
#include "table/sentinels.hpp"
#include "table/summary_row.hpp"
#include "table/table_reader.hpp"

namespace netbake::generator::tables {

/// A selected column of quantities, in which to look for sentinels.
struct numeric_column {
    std::size_t index = 0;                       ///< in the selection
    std::optional<value_range> trained_range{};  ///< see `column_survey::suspects`
};

/// Holds coded rows (see one_hot.hpp), with a value for each of the selected columns.
class row_store {
public:
    /// Both have to outlive the store.
    row_store(const table_reader& table, const column_selection& selection);

    /// Takes the values of the table's current row. Keeps them and returns true, unless one is missing.
    bool add(std::span<const double> row);

    std::size_t rows() const { return data_.rows; }

    /// A value of a kept row, so that categories can be renumbered once all of them are known.
    double& at(std::size_t row, std::size_t index);

    /// Refuses a table that has no complete row, or that ends in a summary of its rows. Call it after the last row.
    void check_rows() const;

    /// Leaves out the rows that hold a sentinel, unless the user keeps those. Call it after `check_rows`.
    void leave_out_sentinels(std::span<const numeric_column> columns);

    /// Hands over the rows in one-hot form, with the notes on how they were read. `columns` describes the selection.
    dataset finish(std::vector<column> columns) &&;

private:
    error no_rows() const;
    error too_many_values(std::size_t width) const;
    void note_left_out_rows();
    void note_suspect(std::size_t index, const suspect_value& suspect);
    void remove_rows(const std::vector<bool>& is_removed);

    const table_reader& table_;
    const column_selection& selection_;
    row_tally left_out_;
    std::vector<bool> has_value_;  ///< for each column, among the rows that were left out
    std::vector<std::string> sentinel_notes_;
    summary_row summary_;
    dataset data_;
};

}  // namespace netbake::generator::tables
