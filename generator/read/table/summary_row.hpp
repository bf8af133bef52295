#pragma once

/// Watches for a last row that sums up the others. As a sample it would stretch every range and spoil the model.

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/table_reader.hpp"

namespace netbake::generator::tables {

/// No row is known to be the last until the table ends, so every row is treated as if it were.
class summary_row {
public:
    explicit summary_row(std::size_t width) : columns_(width) {}

    /// Takes the values of the table's current row, with NaN for those that are missing.
    void add(const table_reader& table, std::span<const double> row);

    /// Throws if the last row that was added has a label such as "Total", or holds the sums of its columns.
    void refuse(const table_reader& table) const;

private:
    struct running_column {
        double last = 0;
        double sum_above = 0;
        double largest_above = 0;  ///< in magnitude
    };

    void watch_label(std::string_view first_cell);
    bool holds_sums() const;

    std::vector<running_column> columns_;
    std::set<std::string_view> labels_seen_;
    std::optional<std::string> new_label_;  ///< the last row's, unless a row above has it too, as "average" may
    std::size_t rows_ = 0;
    std::size_t last_line_ = 0;
};

}  // namespace netbake::generator::tables
