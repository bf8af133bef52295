#include "table/summary_row.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "support/text.hpp"

namespace netbake::generator::tables {
namespace {

constexpr auto labels = std::to_array<std::string_view>({"total", "totals", "grand total", "sum", "mean", "average"});

/// One row needs no summary.
constexpr std::size_t fewest_rows_above_label = 2;

/// Short tables, such as 1, 2, 3, end in their sum by chance.
constexpr std::size_t fewest_rows_above_sums = 5;

/// A spreadsheet saves a sum as it shows it, often with four digits.
constexpr double display_rounding = 1e-3;

/// Whether a cell is the label, in any letter case and with or without a colon.
bool spells(std::string_view cell, std::string_view label) {
    if (cell.ends_with(':')) cell.remove_suffix(1);
    return cell.size() == label.size() && ascii_lowercase(cell) == label;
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
    watch_label(table.first_text());
    last_line_ = table.line();
    ++rows_;
}

void summary_row::watch_label(std::string_view first_cell) {
    new_label_.reset();
    // This runs for every row, and nearly all of them stop here.
    if (first_cell.empty() || !is_letter(first_cell.front())) return;
    for (const std::string_view label : labels) {
        if (!spells(first_cell, label)) continue;
        const bool is_new = labels_seen_.insert(label).second;
        if (is_new) new_label_ = first_cell;
    }
}

bool summary_row::holds_sums() const {
    // A row with a gap is left out anyway.
    const auto is_gap = [](const running_column& each) { return std::isnan(each.last); };
    if (rows_ <= fewest_rows_above_sums || std::ranges::any_of(columns_, is_gap)) return false;

    // A sparse column ends in its sum by chance, but then the sum is no larger than the one value above it.
    const auto is_sum = [](const running_column& each) {
        const double size = std::abs(each.last);
        return size > each.largest_above && std::abs(each.last - each.sum_above) <= display_rounding * size;
    };
    return 2 * std::ranges::count_if(columns_, is_sum) > std::ssize(columns_);
}

void summary_row::refuse(const table_reader& table) const {
    const bool is_labelled = new_label_ && rows_ > fewest_rows_above_label;
    if (!is_labelled && !holds_sums()) return;
    const std::string sign = is_labelled ? "starts with " + in_quotes(*new_label_) : "holds the sums of its columns";
    throw error(
        fmt::format("{}: the last row {}, so it looks like a summary of the others", table.place(last_line_), sign),
        "delete the row; if it is a sample, move it up");
}

}  // namespace netbake::generator::tables
