#include "table/dataset.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "model/rows.hpp"
#include "support/name_matching.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"
#include "table/bookkeeping_columns.hpp"
#include "table/class_column.hpp"
#include "table/column_finder.hpp"
#include "table/column_match.hpp"
#include "table/inferred_columns.hpp"
#include "table/joined_tables.hpp"
#include "table/model_rows.hpp"
#include "table/one_hot.hpp"
#include "table/row_store.hpp"

namespace netbake::generator {
namespace {

using namespace tables;

/// A target with categories makes a classifier, which has to be what was asked for, and possible.
void check_targets(const std::string& table_name, const dataset& data, std::optional<task> kind) {
    for (const column& target : data.target_columns) {
        if (target.categories.empty()) continue;
        const std::string subject = fmt::format("{}: the target {}", table_name, in_quotes(target.name));
        const std::string first_label = in_quotes(target.categories.front());
        const std::string or_another = ", or name another column with " + option_text("target");
        if (kind == task::regress) {
            throw error(fmt::format("{} holds text, such as {}, but regression needs numbers", subject, first_label),
                        fmt::format("use {}{}", option_text("task", "classify"), or_another));
        }
        if (data.target_columns.size() > 1) {
            throw error(subject + " holds classes, but a classifier has only one target",
                        "train one model for each target");
        }
        if (target.categories.size() == 1) {
            throw error(fmt::format("{} is {} in every complete row, but a classifier needs two classes or more",
                                    subject, first_label),
                        "add rows of another class" + or_another);
        }
    }
}

/// Text that is the same in every row teaches nothing, so later tables should not need its column.
void drop_constant_text(dataset& data) {
    const auto is_constant = [](const column& input) { return input.categories.size() == 1; };
    const auto count = std::ranges::count_if(data.input_columns, is_constant);
    if (count == 0 || count == std::ssize(data.input_columns)) return;  // a network needs an input

    std::size_t index = 0;
    while (index < data.input_columns.size()) {
        const column& input = data.input_columns[index];
        if (!is_constant(input)) {
            ++index;
            continue;
        }
        data.notes.push_back(fmt::format("left out the column {}, which is {} in every complete row",
                                         in_quotes(input.name), in_quotes(input.categories.front())));
        remove_input(data, index);
    }
}

void note_columns(dataset& data) {
    for (const column& input : data.input_columns) {
        if (input.categories.empty()) continue;
        data.notes.push_back(
            fmt::format("{} is text, with the categories {}", in_quotes(input.name), listed(input.categories)));
    }
}

/// A target of a few whole numbers that each come several times may be classes or counts. It is fitted as a quantity.
void note_possible_classes(dataset& data) {
    constexpr std::size_t most_classes = 30;  // digits and letters fit; ages and prices seldom do
    constexpr std::size_t fewest_rows_per_class = 3;
    if (one_hot_width(data.target_columns) != 1) return;

    std::vector<double> distinct;
    for (const double value : data.targets) {
        if (std::ranges::find(distinct, value) != distinct.end()) continue;
        if (!is_whole(value) || distinct.size() == most_classes) return;
        distinct.push_back(value);
    }
    if (distinct.size() < 2 || data.rows < fewest_rows_per_class * distinct.size()) return;
    data.notes.push_back(fmt::format("{} holds only {} different whole numbers; if they are classes, add {}",
                                     in_quotes(data.target_columns.front().name), distinct.size(),
                                     option_text("task", "classify")));
}

/// A model does not keep its targets' ranges, but its last scaling maps -1 and 1 to their ends, or to near them.
std::vector<value_range> ranges_kept_by(const model& known) {
    std::vector<value_range> ranges = known.input_ranges;
    const auto* const scaling = std::get_if<affine_op>(&known.network.nodes.back().op);
    if (ranges.empty() || scaling == nullptr) return ranges;
    for (std::size_t k = 0; k < scaling->gain.size(); ++k) {
        const double middle = scaling->shift[k] - scaling->offset[k] * scaling->gain[k];
        const double reach = std::abs(scaling->gain[k]);
        ranges.push_back({middle - reach, middle + reach});
    }
    return ranges;
}

/// The range of each of a model's input values and then of each target value, as far as they are known.
std::vector<value_range> trained_ranges(const model& known, const dataset* training) {
    if (training == nullptr) return ranges_kept_by(known);
    std::vector<value_range> ranges = column_ranges(training->inputs, one_hot_width(training->input_columns));
    const std::vector<value_range> of_targets =
        column_ranges(training->targets, one_hot_width(training->target_columns));
    ranges.insert(ranges.end(), of_targets.begin(), of_targets.end());
    return ranges;
}

std::vector<numeric_column> numeric_columns(std::span<const column> columns, std::span<const value_range> ranges) {
    std::vector<numeric_column> numeric;
    std::size_t first_value = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].categories.empty()) {
            numeric.push_back({.index = i});
            if (first_value < ranges.size()) numeric.back().trained_range = ranges[first_value];
        }
        first_value += columns[i].width();
    }
    return numeric;
}

/// The choice with every column under the name that this table has for it, so that it suits tables in another order.
column_choice settle_names(const table_reader& table, column_choice choice) {
    const column_finder finder(table);
    const std::vector<std::string>& names = table.shape().names;
    const auto settle = [&](std::string& name, std::string_view option) {
        const std::string& found = names[finder.find_by_name_or_number(name, option)];
        // Of two columns with one name, only the number can say which is meant.
        if (std::ranges::count(names, found) == 1) name = found;
    };
    for (std::string& name : choice.ignored) settle(name, "ignore");
    for (std::string& name : choice.targets) settle(name, "target");
    for (std::string& name : choice.kept) settle(name, "keep");
    if (choice.split_by) {
        settle(*choice.split_by, "split-by");
        std::erase(choice.ignored, *choice.split_by);
    }
    if (choice.targets.empty()) {
        column_choice without_labels = choice;
        if (choice.split_by) without_labels.ignored.push_back(*choice.split_by);
        choice.targets = {names[select_columns(table, without_labels).sources.back()]};
    }
    return choice;
}

}  // namespace

dataset read_training_table(const table_source& source, const column_choice& choice) {
    return read_training_tables({&source, 1}, choice);
}

dataset read_training_tables(std::span<const table_source> sources, const column_choice& choice) {
    column_choice settled = choice;
    std::vector<dataset> parts;
    std::vector<std::string> names;
    for (const table_source& source : sources) {
        table_reader table(source, choice.missing);
        if (parts.empty()) settled = settle_names(table, choice);
        parts.push_back(read_inferred_columns(table, select_columns(table, settled), choice.kind, settled.split_by));
        names.push_back(table.name());
        if (table.shape().has_header()) continue;
        parts.back().notes.emplace_back(
            "the table has no header, so its columns are called column1, column2 and so on");
    }
    dataset data = join_tables(std::move(parts), names);
    check_targets(names.front(), data, choice.kind);
    if (settled.split_by) take_as_labels(data, *settled.split_by);
    drop_constant_text(data);
    leave_out_counters(data, settled.kept);
    note_columns(data);
    if (!choice.kind) note_possible_classes(data);
    return data;
}

dataset read_table_for(const model& known, const table_source& source, targets_are targets,
                       const column_choice& choice) {
    table_reader table(source, missing_values_for(known, choice.missing));
    std::optional<dataset> with_classes = read_with_class_column(known, table, targets, choice);
    if (with_classes) return std::move(*with_classes);

    const column_match match = match_columns(columns_wanted_by(known), table, targets, choice);
    model_row_reader rows(table, match);
    row_store store(table, match.selection);
    while (table.next()) store.add(rows.read());
    store.check_rows();
    store.leave_out_sentinels(numeric_columns(match.columns, trained_ranges(known, choice.training)));

    dataset data = std::move(store).finish(match.columns);
    data.notes.insert(data.notes.end(), match.notes.begin(), match.notes.end());
    return data;
}

}  // namespace netbake::generator
