#include "table/row_store.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "support/option_names.hpp"
#include "table/limits.hpp"
#include "table/one_hot.hpp"

namespace netbake::generator::tables {
namespace {

/// Replaces coded rows by one-hot rows.
void make_one_hot(std::span<const column> columns, std::size_t rows, std::vector<double>& values) {
    const auto holds_numbers = [](const column& each) { return each.categories.empty(); };
    if (std::ranges::all_of(columns, holds_numbers)) return;
    std::vector<double> one_hot;
    one_hot.reserve(rows * one_hot_width(columns));
    for (std::size_t row = 0; row < rows; ++row) {
        append_one_hot(columns, std::span(values).subspan(row * columns.size(), columns.size()), one_hot);
    }
    values = std::move(one_hot);
}

}  // namespace

row_store::row_store(const table_reader& table, const column_selection& selection)
    : table_(table), selection_(selection), has_value_(selection.sources.size()), summary_(selection.sources.size()) {
    // Growing would hold the rows twice for a moment. Room that stays unused is never touched and costs nothing, but
    // a system may refuse to promise gigabytes of it.
    constexpr std::size_t most_reserved = max_values / 4;
    const std::size_t width = selection.sources.size();
    const std::size_t rows = std::min(table.expected_rows(), most_reserved / width);
    data_.inputs.reserve(rows * selection.input_count);
    data_.targets.reserve(rows * (width - selection.input_count));
}

bool row_store::add(std::span<const double> row) {
    summary_.add(table_, row);
    if (const std::optional<std::size_t> missing = first_missing(row)) {
        left_out_.add(table_.line(), selection_.sources[*missing]);
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (!std::isnan(row[i])) has_value_[i] = true;
        }
        return false;
    }
    const auto inputs = row.first(selection_.input_count);
    data_.inputs.insert(data_.inputs.end(), inputs.begin(), inputs.end());
    for (const double target : row.subspan(selection_.input_count)) data_.targets.push_back(target);
    ++data_.rows;
    if (data_.rows * row.size() > max_values) throw too_many_values(row.size());
    return true;
}

double& row_store::at(std::size_t row, std::size_t index) {
    const std::size_t input_count = selection_.input_count;
    const std::size_t target_count = selection_.sources.size() - input_count;
    if (index < input_count) return data_.inputs[row * input_count + index];
    return data_.targets[row * target_count + index - input_count];
}

void row_store::check_rows() const {
    if (data_.rows == 0) throw no_rows();
    summary_.refuse(table_);
}

dataset row_store::finish(std::vector<column> columns) && {
    const std::size_t width = one_hot_width(columns);
    if (data_.rows * width > max_values) throw too_many_values(width);

    const auto first_target = columns.begin() + static_cast<std::ptrdiff_t>(selection_.input_count);
    data_.input_columns.assign(columns.begin(), first_target);
    data_.target_columns.assign(first_target, columns.end());
    make_one_hot(data_.input_columns, data_.rows, data_.inputs);
    make_one_hot(data_.target_columns, data_.rows, data_.targets);
    data_.checksum = table_.checksum();
    data_.notes = table_.shape().notes;
    note_left_out_rows();
    return std::move(data_);
}

void row_store::note_left_out_rows() {
    if (left_out_.count == 0) return;
    std::string note = "left out " + table_.describe_incomplete(left_out_);
    if (left_out_.count > data_.rows) {
        note += "; that is most of them, so leave out the columns with many gaps with " + option_text("ignore");
    }
    data_.notes.push_back(std::move(note));
}

error row_store::no_rows() const {
    if (left_out_.count == 0) {
        return error(table_.name() + ": the table has a header but no rows", "add a line for each sample");
    }
    for (std::size_t i = 0; i < has_value_.size(); ++i) {
        if (has_value_[i]) continue;
        return error(fmt::format("{}: {} has no values, so no row is complete", table_.name(),
                                 table_.describe(selection_.sources[i])),
                     "fill it in, or leave it out of training with " + option_text("ignore"));
    }
    return error(fmt::format("{}: no row is complete: it has {}", table_.name(), table_.describe_incomplete(left_out_)),
                 "fill in the cells, or leave the emptiest columns out of training with " + option_text("ignore"));
}

error row_store::too_many_values(std::size_t width) const {
    return error(fmt::format("{}: {} rows of {} values pass the limit of {} million values", table_.name(), data_.rows,
                             width, max_values / 1'000'000),
                 fmt::format("use fewer rows, or leave out columns with {}; each category counts as a value",
                             option_text("ignore")));
}

}  // namespace netbake::generator::tables
