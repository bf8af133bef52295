#pragma once

/// Reads a model's inputs from a table of any length, a block of rows at a time, for predictions.
///
/// Predictions are laid beside their table, so a row that lacks an input keeps its place. That goes for a row of
/// nothing but separators too, and for a blank line in a table of one column. In a wider table a blank line has no
/// cells, and is no row. Whatever is empty below the last value is padding, as spreadsheets and editors leave it.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/column_match.hpp"
#include "table/dataset.hpp"
#include "table/model_rows.hpp"
#include "table/row_tally.hpp"
#include "table/table_reader.hpp"

namespace netbake::generator::tables {

struct input_block {
    std::vector<bool> is_complete;  ///< for each row
    std::vector<double> values;     ///< of the complete rows only: row-major, as the network takes them
};

class input_stream {
public:
    /// Matches the table's columns to the model's inputs, and throws if they do not fit.
    input_stream(const model& known, const table_source& source, const column_choice& choice);

    /// Replaces the block by the next rows, and returns whether there were any.
    bool read(input_block& block);

    /// What the user should be told, once all rows have been read. `no_value` is what the output of an incomplete row
    /// is written as.
    std::vector<std::string> notes(std::string_view no_value) const;

private:
    /// A column of numbers, and the range that the model was trained on.
    struct trained_range {
        std::size_t input = 0;
        value_range range;
    };

    void advance();
    void add_current_row(input_block& block);
    void check_ranges(std::span<const double> row);

    table_reader table_;
    column_match match_;
    model_row_reader rows_;
    std::vector<trained_range> ranges_;
    std::vector<std::size_t> unused_inputs_;  ///< columns of numbers that the graph leaves out

    // The table is on a row that has not been given out yet, and the empty rows above that come first.
    bool has_current_row_ = false;
    std::size_t empty_rows_due_ = 0;

    row_tally incomplete_rows_;
    row_tally blank_lines_;
    row_tally padding_rows_;
    row_tally rows_out_of_range_;
    std::string first_out_of_range_;  ///< the cell, and the range that it passes
};

}  // namespace netbake::generator::tables
