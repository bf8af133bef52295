#include "table/input_stream.hpp"

#include <optional>

#include <fmt/format.h>

#include "support/text.hpp"
#include "table/one_hot.hpp"
#include "table/used_inputs.hpp"

namespace netbake::generator::tables {
namespace {

/// Enough rows for a network to be evaluated efficiently, but no more than a mebibyte of a wide table.
constexpr std::size_t most_block_rows = 1024;
constexpr std::size_t most_block_values = std::size_t{1} << 17;

bool is_full(const input_block& block) {
    return block.is_complete.size() == most_block_rows || block.values.size() >= most_block_values;
}

}  // namespace

input_stream::input_stream(const model& known, const table_source& source, const column_choice& choice)
    : table_(source, missing_values_for(known, choice.missing)),
      match_(match_columns(columns_wanted_by(known), table_, targets_are::unread, choice)),
      rows_(table_, match_) {
    const std::vector<bool> is_used = used_inputs(known.network);
    std::size_t first_value = 0;
    for (std::size_t input = 0; input < match_.columns.size(); ++input) {
        const column& described = match_.columns[input];
        if (described.categories.empty()) {
            if (!is_used[first_value]) {
                unused_inputs_.push_back(input);
            } else if (!known.input_ranges.empty()) {
                ranges_.push_back({input, known.input_ranges[first_value]});
            }
        }
        first_value += described.width();
    }
    table_.skip_checksum();
    advance();
}

bool input_stream::read(input_block& block) {
    block.is_complete.clear();
    block.values.clear();
    while (has_current_row_ && !is_full(block)) {
        if (empty_rows_due_ > 0) {
            block.is_complete.push_back(false);
            --empty_rows_due_;
        } else {
            add_current_row(block);
            advance();
        }
    }
    return !block.is_complete.empty();
}

/// Moves to the next row that holds anything, and decides which of the empty lines on the way are rows.
void input_stream::advance() {
    has_current_row_ = table_.next();
    const empty_lines& skipped = table_.skipped();
    if (!skipped.any()) return;
    if (!has_current_row_) {
        padding_rows_ = skipped.with_separators;
        return;
    }
    row_tally empty_rows = skipped.with_separators;
    if (table_.shape().cells_in_row() == 1) {
        empty_rows.add(skipped.blank);
    } else {
        blank_lines_.add(skipped.blank);
    }
    empty_rows.first_column = match_.selection.sources.front();
    incomplete_rows_.add(empty_rows);
    empty_rows_due_ = empty_rows.count;
}

void input_stream::add_current_row(input_block& block) {
    const std::span<double> row = rows_.read();
    for (const std::size_t input : unused_inputs_) row[input] = 0;  // a gap there takes nothing away
    const std::optional<std::size_t> missing = first_missing(row);
    block.is_complete.push_back(!missing);
    if (missing) {
        incomplete_rows_.add(table_.line(), match_.selection.sources[*missing]);
    } else {
        check_ranges(row);
        append_one_hot(match_.columns, row, block.values);
    }
}

void input_stream::check_ranges(std::span<const double> row) {
    for (const auto& [input, range] : ranges_) {
        if (row[input] >= range.low && row[input] <= range.high) continue;
        if (rows_out_of_range_.count == 0) {
            first_out_of_range_ =
                fmt::format("{} is {}, and the model was trained on {} to {}",
                            table_.describe(match_.selection.sources[input]), row[input], range.low, range.high);
        }
        rows_out_of_range_.add(table_.line());
        return;
    }
}

std::vector<std::string> input_stream::notes(std::string_view no_value) const {
    std::vector<std::string> notes = table_.shape().notes;
    notes.insert(notes.end(), match_.notes.begin(), match_.notes.end());
    if (incomplete_rows_.count > 0) {
        notes.push_back(fmt::format("wrote {} for {}", no_value, table_.describe_incomplete(incomplete_rows_)));
    }
    if (blank_lines_.count > 0) {
        notes.push_back(
            fmt::format("wrote no row for {}, {}", counted(blank_lines_.count, "blank line"), blank_lines_.where()));
    }
    if (padding_rows_.count > 0) {
        notes.push_back(fmt::format("wrote no row for {} at the end of the table, {}",
                                    counted(padding_rows_.count, "empty row"), padding_rows_.where()));
    }
    if (rows_out_of_range_.count > 0) {
        notes.push_back(fmt::format("extrapolated for {} outside the training ranges, {}, where {}",
                                    counted(rows_out_of_range_.count, "row"), rows_out_of_range_.where(),
                                    first_out_of_range_));
    }
    return notes;
}

}  // namespace netbake::generator::tables
