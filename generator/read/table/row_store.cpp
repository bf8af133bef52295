#include "table/row_store.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "support/option_names.hpp"
#include "support/text.hpp"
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

/// Removes the marked rows from row-major values, of which there may be none.
template <class Value>
void erase_rows(std::vector<Value>& values, const std::vector<bool>& is_removed) {
    const std::size_t width = values.size() / is_removed.size();
    std::size_t kept = 0;
    for (std::size_t row = 0; row < is_removed.size(); ++row) {
        if (is_removed[row]) continue;
        for (std::size_t i = 0; i < width; ++i) values[kept++] = values[row * width + i];
    }
    values.resize(kept);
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

void row_store::leave_out_sentinels(std::span<const numeric_column> columns) {
    if (table_.missing().keeps_sentinels) return;
    std::vector<column_survey> surveys(columns.size());
    for (std::size_t row = 0; row < data_.rows; ++row) {
        for (std::size_t c = 0; c < columns.size(); ++c) surveys[c].add(at(row, columns[c].index));
    }

    std::vector<bool> has_sentinel(data_.rows);
    for (std::size_t c = 0; c < columns.size(); ++c) {
        for (const suspect_value& suspect : surveys[c].suspects(columns[c].trained_range)) {
            note_suspect(columns[c].index, suspect);
            if (!suspect.is_sentinel) continue;
            for (std::size_t row = 0; row < data_.rows; ++row) {
                if (at(row, columns[c].index) == suspect.value) has_sentinel[row] = true;
            }
        }
    }
    remove_rows(has_sentinel);
    if (data_.rows > 0) return;
    throw error(fmt::format("{}: no row is left: {}", table_.name(), sentinel_notes_.front()));
}

void row_store::note_suspect(std::size_t index, const suspect_value& suspect) {
    const std::string finding =
        fmt::format("{} where {} is {}, far from its other values ({:g} to {:g})", counted(suspect.count, "row"),
                    table_.describe(selection_.sources[index]), suspect.value, suspect.rest.low, suspect.rest.high);
    if (!suspect.is_sentinel) {
        sentinel_notes_.push_back(fmt::format("kept {}; if that stands for no reading, add {}", finding,
                                              option_text("missing", fmt::to_string(suspect.value))));
        return;
    }
    std::string note =
        fmt::format("left out {}; if that is a reading, add {}", finding, option_text("missing", "none"));
    if (2 * suspect.count > data_.rows) note += "; that is most rows, so consider " + option_text("ignore");
    sentinel_notes_.push_back(std::move(note));
}

void row_store::remove_rows(const std::vector<bool>& is_removed) {
    const auto count = static_cast<std::size_t>(std::count(is_removed.begin(), is_removed.end(), true));
    if (count == 0) return;
    erase_rows(data_.inputs, is_removed);
    erase_rows(data_.targets, is_removed);
    erase_rows(data_.file_of_row, is_removed);
    erase_rows(data_.label_of_row, is_removed);
    data_.rows -= count;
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
    data_.notes.insert(data_.notes.end(), sentinel_notes_.begin(), sentinel_notes_.end());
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
