#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/table_reader.hpp"

namespace netbake::generator::tables {

/// Watches for a last row that sums up the others. As a sample it would stretch every range and spoil the model.
class summary_row {
public:
    explicit summary_row(std::size_t width) : columns_(width) {}

    /// Takes the values of the row that the table is on, with NaN for those that are missing.
    void add(const table_reader& table, std::span<const double> row);

    /// Throws if the last row that was added is a summary.
    void refuse(const table_reader& table) const;

private:
    static constexpr auto labels =
        std::to_array<std::string_view>({"total", "totals", "grand total", "sum", "mean", "average"});

    struct running_column {
        double last = 0;
        double sum_above = 0;
        double largest_above = 0;  ///< in magnitude
    };

    bool holds_sums() const;

    std::vector<running_column> columns_;
    std::array<std::size_t, labels.size()> label_counts_{};
    std::optional<std::string> new_label_;  ///< the last row's, if no row above it has the same
    std::size_t rows_ = 0;
    std::size_t line_ = 0;
};

}  // namespace netbake::generator::tables
