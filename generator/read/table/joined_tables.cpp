#include "table/joined_tables.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/name_matching.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"
#include "table/limits.hpp"
#include "table/one_hot.hpp"

namespace netbake::generator {
namespace {

using tables::one_hot_width;

/// The index of the column that is spelled so, or else differs only in letter case or spacing.
std::optional<std::size_t> find_column(const std::vector<column>& columns, const std::string& name) {
    auto found = std::ranges::find(columns, name, &column::name);
    if (found == columns.end()) {
        found = std::ranges::find(columns, folded(name), [](const column& each) { return folded(each.name); });
    }
    if (found == columns.end()) return std::nullopt;
    return static_cast<std::size_t>(found - columns.begin());
}

/// Keeps the order that one table would give: whole numbers by value, and words by their bytes.
void add_categories(std::vector<std::string>& all, const std::vector<std::string>& more) {
    if (all == more) return;
    all.insert(all.end(), more.begin(), more.end());
    const auto number = [](const std::string& label) { return to_number<std::int64_t>(label); };
    const bool are_numbers =
        std::ranges::all_of(all, [&](const std::string& each) { return number(each).has_value(); });
    std::ranges::sort(all);
    all.erase(std::ranges::unique(all).begin(), all.end());
    if (are_numbers) std::ranges::sort(all, {}, [&](const std::string& each) { return std::pair(number(each), each); });
}

/// Adds the categories of a later file's columns to those so far. Throws unless the columns are the same.
void unite_columns(std::vector<column>& all, const std::vector<column>& later, const std::string& first_file,
                   const std::string& file) {
    const std::string hint = "give every file the same columns, in any order";
    for (const column& each : later) {
        if (find_column(all, each.name)) continue;
        throw error(fmt::format("{}: the column {} is not in {}", file, in_quotes(each.name), first_file), hint);
    }
    for (column& each : all) {
        const std::optional<std::size_t> index = find_column(later, each.name);
        if (!index) {
            throw error(fmt::format("{}: there is no column {}, which {} has", file, in_quotes(each.name), first_file),
                        hint);
        }
        const std::vector<std::string>& categories = later[*index].categories;
        if (categories.empty() != each.categories.empty()) {
            throw error(fmt::format("{}: the column {} holds {}, unlike in {}", file, in_quotes(each.name),
                                    categories.empty() ? "numbers" : "text", first_file),
                        "correct its cells, or leave it out with " + option_text("ignore"));
        }
        add_categories(each.categories, categories);
    }
}

/// Appends rows that have the columns `from`, rearranged to the columns `to`.
void append_rows(const std::vector<double>& values, const std::vector<column>& from, const std::vector<column>& to,
                 std::vector<double>& joined) {
    std::vector<std::size_t> places;  // in a joined row, for each value of one of these rows
    for (const column& each : from) {
        const std::size_t index = find_column(to, each.name).value_or(0);
        const std::size_t first = one_hot_width(std::span(to).first(index));
        const std::vector<std::string>& united = to[index].categories;
        if (united.empty()) places.push_back(first);
        for (const std::string& category : each.categories) {
            places.push_back(first + static_cast<std::size_t>(std::ranges::find(united, category) - united.begin()));
        }
    }
    const std::size_t width = one_hot_width(to);
    for (std::size_t first = 0; first < values.size(); first += places.size()) {
        const std::size_t row_start = joined.size();
        joined.resize(row_start + width);
        for (std::size_t k = 0; k < places.size(); ++k) joined[row_start + places[k]] = values[first + k];
    }
}

void refuse_copies(std::span<const dataset> parts, std::span<const std::string> names) {
    for (std::size_t later = 1; later < parts.size(); ++later) {
        for (std::size_t k = 0; k < later; ++k) {
            if (parts[k].inputs != parts[later].inputs || parts[k].targets != parts[later].targets) continue;
            if (parts[k].checksum != parts[later].checksum) continue;  // the same codes may stand for other categories
            throw error(fmt::format("{}: its rows are those of {}", names[later], names[k]), "give each table once");
        }
    }
}

}  // namespace

dataset join_tables(std::vector<dataset> parts, std::span<const std::string> names) {
    if (parts.size() == 1) return std::move(parts.front());
    refuse_copies(parts, names);

    dataset joined;
    joined.input_columns = parts.front().input_columns;
    joined.target_columns = parts.front().target_columns;
    for (std::size_t k = 0; k < parts.size(); ++k) {
        unite_columns(joined.input_columns, parts[k].input_columns, names.front(), names[k]);
        unite_columns(joined.target_columns, parts[k].target_columns, names.front(), names[k]);
        joined.rows += parts[k].rows;
        const std::size_t width = one_hot_width(joined.input_columns) + one_hot_width(joined.target_columns);
        if (joined.rows * width <= tables::max_values) continue;
        throw error(fmt::format("{}: with this file the tables pass the limit of {} million values", names[k],
                                tables::max_values / 1'000'000),
                    "use fewer files, or leave out columns with " + option_text("ignore"));
    }

    joined.inputs.reserve(joined.rows * one_hot_width(joined.input_columns));
    joined.targets.reserve(joined.rows * one_hot_width(joined.target_columns));
    for (std::size_t k = 0; k < parts.size(); ++k) {
        const dataset part = std::move(parts[k]);  // so that its memory is freed before the next is copied
        append_rows(part.inputs, part.input_columns, joined.input_columns, joined.inputs);
        append_rows(part.targets, part.target_columns, joined.target_columns, joined.targets);
        joined.file_of_row.insert(joined.file_of_row.end(), part.rows, k);
        joined.checksum ^= part.checksum;
        for (const std::string& note : part.notes) joined.notes.push_back(names[k] + ": " + note);
    }
    return joined;
}

}  // namespace netbake::generator
