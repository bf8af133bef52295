#include "table/rows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "table/limits.hpp"

namespace netbake::generator::tables {
namespace {

void spread(std::span<const column> columns, std::size_t rows, std::vector<double>& values) {
    if (std::ranges::all_of(columns, [](const column& each) { return each.categories.empty(); })) return;
    std::vector<double> wide;
    wide.reserve(rows * total_width(columns));
    for (std::size_t row = 0; row < rows; ++row) {
        append_spread(columns, std::span(values).subspan(row * columns.size(), columns.size()), wide);
    }
    values = std::move(wide);
}

}  // namespace

std::size_t total_width(std::span<const column> columns) {
    std::size_t width = 0;
    for (const column& each : columns) width += each.width();
    return width;
}

void append_spread(std::span<const column> columns, std::span<const double> row, std::vector<double>& values) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].categories.empty()) {
            values.push_back(row[i]);
        } else {
            const std::size_t first = values.size();
            values.resize(first + columns[i].width());
            values[first + static_cast<std::size_t>(row[i])] = 1;
        }
    }
}

bool incomplete_rows::check(const table_reader& table, std::span<const std::size_t> columns,
                            std::span<const double> row) {
    const auto missing = std::ranges::find_if(row, [](double value) { return std::isnan(value); });
    if (missing == row.end()) return true;
    if (count_++ == 0) {
        first_line_ = table.line();
        first_column_ = columns[static_cast<std::size_t>(missing - row.begin())];
    }
    return false;
}

std::string incomplete_rows::describe(const table_reader& table) const {
    return fmt::format("{} with a missing value, {}on line {} in {}", counted(count_, "row"),
                       count_ > 1 ? "the first " : "", first_line_, table.describe(first_column_));
}

row_store::row_store(const table_reader& table, std::span<const std::size_t> columns, std::size_t input_count)
    : table_(table),
      columns_(columns),
      input_count_(input_count),
      has_value_(columns.size()),
      summary_(columns.size()) {
    // Growing would hold the rows twice for a moment. Room that stays unused is never touched, and costs nothing.
    constexpr std::size_t most_reserved = max_values / 4;
    const std::size_t rows = std::min(table.expected_rows(), most_reserved / columns.size());
    data_.inputs.reserve(rows * input_count);
    data_.targets.reserve(rows * (columns.size() - input_count));
}

bool row_store::add(std::span<const double> row) {
    summary_.add(table_, row);
    if (!left_out_.check(table_, columns_, row)) {
        for (std::size_t i = 0; i < row.size(); ++i) has_value_[i] = has_value_[i] || !std::isnan(row[i]);
        return false;
    }
    const auto first_target = row.begin() + static_cast<std::ptrdiff_t>(input_count_);
    data_.inputs.insert(data_.inputs.end(), row.begin(), first_target);
    data_.targets.insert(data_.targets.end(), first_target, row.end());
    ++data_.rows;
    check_size(row.size());
    return true;
}

double& row_store::at(std::size_t row, std::size_t value) {
    if (value < input_count_) return data_.inputs[row * input_count_ + value];
    return data_.targets[row * (columns_.size() - input_count_) + value - input_count_];
}

void row_store::check_size(std::size_t width) const {
    if (data_.rows * width <= max_values) return;
    throw error(fmt::format("{}: {} rows of {} values pass the limit of {} million values", table_.name(), data_.rows,
                            width, max_values / 1'000'000),
                "use fewer rows, or leave out columns with --ignore; each category counts as a value");
}

void row_store::check_rows() const {
    require_rows();
    summary_.refuse(table_);
}

void row_store::require_rows() const {
    if (data_.rows > 0) return;
    if (left_out_.count() == 0) {
        throw error(table_.name() + ": the table has a header but no rows", "add a line for each sample");
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (has_value_[i]) continue;
        throw error(
            fmt::format("{}: {} has no values, so no row is complete", table_.name(), table_.describe(columns_[i])),
            "fill it in, or leave it out of training with --ignore");
    }
    throw error(fmt::format("{}: no row is complete: it has {}", table_.name(), left_out_.describe(table_)),
                "fill in the cells, or leave the emptiest columns out of training with --ignore");
}

dataset row_store::finish(std::vector<column> columns) && {
    check_rows();
    check_size(total_width(columns));
    const auto first_target = columns.begin() + static_cast<std::ptrdiff_t>(input_count_);
    data_.input_columns.assign(columns.begin(), first_target);
    data_.target_columns.assign(first_target, columns.end());
    spread(data_.input_columns, data_.rows, data_.inputs);
    spread(data_.target_columns, data_.rows, data_.targets);
    data_.notes = table_.shape().notes;
    if (left_out_.count() > 0) data_.notes.push_back("left out " + left_out_.describe(table_));
    if (left_out_.count() > data_.rows)
        data_.notes.back() += "; that is most of them, so --ignore the columns with many gaps";
    return std::move(data_);
}

}  // namespace netbake::generator::tables
