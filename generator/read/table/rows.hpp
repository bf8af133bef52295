#pragma once

/// Rows on their way to a dataset. Until it is spread, a category is one value: its place in its column's list.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "table/dataset.hpp"
#include "table/summary_row.hpp"
#include "table/table_reader.hpp"

namespace netbake::generator::tables {

std::size_t total_width(std::span<const column> columns);

/// Appends a row, each of its categories as zeros and a one.
void append_spread(std::span<const column> columns, std::span<const double> row, std::vector<double>& values);

/// Counts the rows in which a value is missing.
class incomplete_rows {
public:
    /// Returns whether the row that the table is on is complete. Its values came from the given columns.
    bool check(const table_reader& table, std::span<const std::size_t> columns, std::span<const double> row);

    std::size_t count() const { return count_; }

    /// `2 rows with a missing value, the first on line 5 in column 3 ("mass")`
    std::string describe(const table_reader& table) const;

private:
    std::size_t count_ = 0;
    std::size_t first_line_ = 0;
    std::size_t first_column_ = 0;
};

/// Gathers the complete rows of a table.
class row_store {
public:
    /// `columns` holds the positions of the inputs, then those of the targets.
    row_store(const table_reader& table, std::span<const std::size_t> columns, std::size_t input_count);

    /// Keeps the row and returns true, unless one of its values is NaN.
    bool add(std::span<const double> row);

    std::size_t rows() const { return data_.rows; }
    double& at(std::size_t row, std::size_t value);

    /// Refuses a table that has no complete row, or that ends in a summary of its rows.
    void check_rows() const;

    /// Spreads the categories and hands over the rows. `columns` is in the constructor's order.
    dataset finish(std::vector<column> columns) &&;

private:
    void require_rows() const;
    void check_size(std::size_t width) const;

    const table_reader& table_;
    std::span<const std::size_t> columns_;
    std::size_t input_count_;
    std::vector<bool> has_value_;
    incomplete_rows left_out_;
    summary_row summary_;
    dataset data_;
};

}  // namespace netbake::generator::tables
