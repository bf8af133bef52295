#include "table/position_checks.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator::tables {
namespace {

bool is_category_of(const column& input, const std::string& cell) {
    return std::ranges::find(input.categories, cell) != input.categories.end();
}

/// Whether the model was trained on values like this. `range` is null where it is unknown.
bool suits(const std::string& cell, const column& input, const value_range* range) {
    if (is_missing_number(cell)) return true;
    if (!input.categories.empty()) return is_category_of(input, cell);
    const std::optional<double> value = number_in(cell);
    if (!value) return false;
    return range == nullptr || (*value >= range->low && *value <= range->high);
}

/// For each input, how many cells do not suit it in the column of the same index.
std::vector<std::size_t> count_unsuited(const wanted_columns& wanted, std::span<const preview_row> rows,
                                        std::span<const std::size_t> columns) {
    std::vector<std::size_t> counts(wanted.inputs.size());
    std::size_t first_value = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        const value_range* const range = wanted.input_ranges.empty() ? nullptr : &wanted.input_ranges[first_value];
        for (const preview_row& row : rows) {
            if (!suits(row.cells[columns[i]], wanted.inputs[i], range)) ++counts[i];
        }
        first_value += wanted.inputs[i].width();
    }
    return counts;
}

}  // namespace

void refuse_sample_as_header(const wanted_columns& wanted, const table_reader& table) {
    const layout& shape = table.shape();
    if (wanted.naming == input_naming::required) return;  // the names will be missed
    if (!shape.has_header() || shape.names.size() < wanted.inputs.size()) return;
    bool has_category = false;
    for (std::size_t i = 0; i < wanted.inputs.size(); ++i) {
        const column& input = wanted.inputs[i];
        const std::string& name = shape.names[i];
        const bool is_gap = is_missing_number(name) || name == default_name(i);
        if (is_gap) continue;
        if (name == input.name || !is_category_of(input, name)) return;
        has_category = true;
    }
    if (!has_category) return;
    throw error(
        table.place(shape.header_line) + ": this line holds the model's categories, so it may be a header or a sample",
        "start the table with a header, such as one that begins with " + in_quotes(wanted.inputs.front().name));
}

void refuse_lone_decimal_commas(const table_reader& table) {
    const layout& shape = table.shape();
    const bool is_two_bare_columns =
        !shape.has_header() && shape.between == separator::comma && shape.names.size() == 2;
    if (!is_two_bare_columns || shape.first_rows.empty()) return;

    const auto as_one_cell = [](const preview_row& row) { return row.cells[0] + ',' + row.cells[1]; };
    const auto is_one_number = [&](const preview_row& row) { return number_in(as_one_cell(row)).has_value(); };
    if (!std::ranges::all_of(shape.first_rows, is_one_number)) return;
    const preview_row& first = shape.first_rows.front();
    throw error(fmt::format("{}: {} may be one number or two", table.place(first.line), in_quotes(as_one_cell(first))),
                "add a header line with a name for each column");
}

void refuse_targets_elsewhere(const wanted_columns& wanted, const table_reader& table,
                              std::span<const std::size_t> columns) {
    const std::span<const preview_row> rows = table.shape().first_rows;
    const auto if_before_targets = count_unsuited(wanted, rows, columns);
    const auto if_after_targets = count_unsuited(wanted, rows, columns.subspan(wanted.outputs.size()));
    const std::size_t with_targets_last =
        std::accumulate(if_before_targets.begin(), if_before_targets.end(), std::size_t{0});

    // Moves the targets to the left, past one input at a time.
    std::size_t unsuited = with_targets_last;
    std::size_t fewest_unsuited = unsuited;
    std::size_t best_place = wanted.inputs.size();
    for (std::size_t place = wanted.inputs.size(); place-- > 0;) {
        unsuited = unsuited - if_before_targets[place] + if_after_targets[place];
        if (unsuited > fewest_unsuited) continue;
        fewest_unsuited = unsuited;
        best_place = place;
    }

    // New rows often pass the training ranges here and there. So one or two cells count only in a very short table,
    // and another place has to do away with three quarters of them.
    const bool are_too_many = with_targets_last > 2 || 4 * with_targets_last > rows.size();
    const bool is_far_better = 4 * fewest_unsuited < with_targets_last;
    if (are_too_many && is_far_better) {
        throw targets_in_doubt(table, columns[best_place], "the others would then suit the model's inputs far better");
    }
}

error targets_in_doubt(const table_reader& table, std::size_t candidate, std::string_view reason) {
    const std::string number = std::to_string(table.column_number(candidate));
    return error(fmt::format("{}: it is unclear which columns are the inputs: targets usually come last, but {} may be "
                             "one, as {}",
                             table.name(), table.describe(candidate), reason),
                 fmt::format("name the targets, as in {}, or leave out what is no input with {}",
                             option_text("target", number), option_text("ignore")));
}

}  // namespace netbake::generator::tables
