#include "table/summary_row.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "support/name_matching.hpp"

namespace netbake::generator::tables {
namespace {

/// This runs for every row, and the labels are ASCII, so it does without `folded`.
bool spells(std::string_view cell, std::string_view label) {
    if (cell.ends_with(':')) cell.remove_suffix(1);
    return std::ranges::equal(cell, label, {}, [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
}

}  // namespace

void summary_row::add(const table_reader& table, std::span<const double> row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
        running_column& each = columns_[i];
        if (!std::isnan(each.last)) {
            each.sum_above += each.last;
            each.largest_above = std::max(each.largest_above, std::abs(each.last));
        }
        each.last = row[i];
    }
    new_label_.reset();
    const std::string_view first = table.first_text();
    for (std::size_t i = 0; i < labels.size(); ++i) {
        if (spells(first, labels[i]) && label_counts_[i]++ == 0) new_label_ = first;
    }
    line_ = table.line();
    ++rows_;
}

/// Short tables, such as 1, 2, 3, and sparse columns end in their sum by chance. A row with a gap is left out anyway.
bool summary_row::holds_sums() const {
    constexpr std::size_t fewest_rows_above = 5;
    constexpr double display_rounding = 1e-3;
    const auto is_gap = [](const running_column& each) { return std::isnan(each.last); };
    const auto is_sum = [](const running_column& each) {
        const double size = std::abs(each.last);
        return size > each.largest_above && std::abs(each.last - each.sum_above) <= display_rounding * size;
    };
    return rows_ > fewest_rows_above && std::ranges::none_of(columns_, is_gap) &&
           2 * std::ranges::count_if(columns_, is_sum) > std::ssize(columns_);
}

void summary_row::refuse(const table_reader& table) const {
    const bool is_labelled = new_label_ && rows_ > 2;
    if (!is_labelled && !holds_sums()) return;
    throw error(fmt::format("{}:{}: the last row {}, so it looks like a summary of the others", table.name(), line_,
                            is_labelled ? "starts with " + in_quotes(*new_label_) : "holds the sums of its columns"),
                "delete the row; if it is a sample, move it up");
}

}  // namespace netbake::generator::tables
