#include "table/inferred_columns.hpp"

#include <cmath>
#include <cstddef>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "support/option_names.hpp"
#include "table/category_list.hpp"
#include "table/cell.hpp"
#include "table/column_finder.hpp"
#include "table/limits.hpp"
#include "table/row_store.hpp"

namespace netbake::generator::tables {
namespace {

std::string hint_to_regress() { return "to predict a quantity, use " + option_text("task", "regress"); }

/// Reads one column as numbers or as categories: whichever most of its first rows hold, or else its first value is.
class column_reader {
public:
    column_reader(table_reader& table, std::size_t position, bool is_target, std::optional<task> kind)
        : table_(table),
          position_(position),
          is_target_(is_target),
          holds_classes_(is_target && kind == task::classify) {
        settle_type(count_cells(table.shape().first_rows, position));
    }

    /// The number or the category's code in the table's current row, or NaN if it is missing.
    double read() {
        if (table_.holds_named_missing(position_)) return std::numeric_limits<double>::quiet_NaN();
        if (!has_type_) settle_type_by_current_cell();
        if (categories_) return categories_->read();
        const double value = table_.number(position_);
        if (holds_classes_ && !std::isnan(value)) check_class_number(value);
        return value;
    }

    bool holds_quantities() const { return !categories_ && !holds_classes_; }

    /// Describes the column, which is the store's at `index`, and turns its codes or class numbers there into indices
    /// of its categories.
    column finish(row_store& store, std::size_t index, std::vector<std::string>& notes) {
        column described{table_.shape().names[position_]};
        if (categories_) {
            for (std::size_t row = 0; row < store.rows(); ++row) categories_->keep(store.at(row, index));
            categories_->check(store.rows(), notes);
            described.categories = sort_categories(store, index);
        } else if (holds_classes_) {
            described.categories = sort_class_numbers(store, index);
        }
        return described;
    }

private:
    void settle_type(cell_counts counts) {
        has_type_ = !counts.is_empty();
        if (has_type_ && !counts.is_numeric()) categories_.emplace(table_, position_, is_target_);
    }

    void settle_type_by_current_cell() {
        cell_counts counts;
        counts.add(table_.text(position_));
        settle_type(counts);
    }

    void check_class_number(double value) const {
        // From 2^53 on, neighbouring whole numbers are read as the same double, and their classes would merge.
        constexpr double first_inexact = 0x1p53;
        if (is_whole(value) && std::abs(value) < first_inexact) return;
        throw table_.bad_cell(position_, "but a class is a word, or a whole number below 2^53", hint_to_regress());
    }

    std::vector<std::string> sort_categories(row_store& store, std::size_t index) const {
        category_list::ordering order = categories_->sorted();
        for (std::size_t row = 0; row < store.rows(); ++row) {
            double& value = store.at(row, index);
            value = order.index_of_code[static_cast<std::size_t>(value)];
        }
        return std::move(order.categories);
    }

    std::vector<std::string> sort_class_numbers(row_store& store, std::size_t index) const {
        std::map<double, double> index_of_number;
        for (std::size_t row = 0; row < store.rows(); ++row) {
            index_of_number.try_emplace(store.at(row, index));
            if (index_of_number.size() <= max_categories) continue;
            throw error(fmt::format("{}: {} has more than {} classes", table_.name(), table_.describe(position_),
                                    max_categories),
                        hint_to_regress());
        }
        std::vector<std::string> labels;
        for (auto& [number, label_index] : index_of_number) {
            label_index = static_cast<double>(labels.size());
            labels.push_back(class_label(number));
        }
        for (std::size_t row = 0; row < store.rows(); ++row) {
            double& value = store.at(row, index);
            value = index_of_number[value];
        }
        return labels;
    }

    table_reader& table_;
    std::size_t position_;
    bool is_target_;
    bool holds_classes_;
    bool has_type_ = false;                    ///< false for as long as every cell is missing
    std::optional<category_list> categories_;  ///< of a text column
};

error no_inputs(const table_reader& table) {
    if (table.shape().names.size() == 1) {
        return error(table.name() + ": the table has one column, but training needs an input and a target",
                     "separate the columns with commas, semicolons, tabs, bars or spaces");
    }
    return error(table.name() + ": no column is left for an input",
                 fmt::format("name fewer columns in {} and {}", option_text("target"), option_text("ignore")));
}

}  // namespace

column_selection select_columns(const table_reader& table, const column_choice& choice) {
    const column_finder finder(table);
    chosen_columns chosen = finder.choose(choice);
    if (chosen.targets.empty() && !chosen.others.empty()) {
        chosen.targets.push_back(chosen.others.back());
        chosen.others.pop_back();
    }
    if (chosen.others.empty()) throw no_inputs(table);

    column_selection selection{chosen.others, chosen.others.size()};
    selection.sources.insert(selection.sources.end(), chosen.targets.begin(), chosen.targets.end());
    // The model will look for its columns by name, and `find` refuses a name that two of them have.
    for (const std::size_t position : selection.sources) finder.find(table.shape().names[position]);
    return selection;
}

dataset read_inferred_columns(table_reader& table, const column_selection& selection, std::optional<task> kind,
                              const std::optional<std::string>& split_by) {
    const std::size_t width = selection.sources.size();
    std::vector<column_reader> readers;
    readers.reserve(width);
    for (std::size_t i = 0; i < width; ++i) {
        const bool is_target = i >= selection.input_count;
        readers.emplace_back(table, selection.sources[i], is_target, kind);
    }

    row_store store(table, selection);
    std::vector<double> row(width);
    while (table.next()) {
        for (std::size_t i = 0; i < width; ++i) row[i] = readers[i].read();
        store.add(row);
    }
    store.check_rows();

    std::vector<numeric_column> quantities;
    for (std::size_t i = 0; i < width; ++i) {
        const bool names_groups = table.shape().names[selection.sources[i]] == split_by;
        if (readers[i].holds_quantities() && !names_groups) quantities.push_back({.index = i});
    }
    store.leave_out_sentinels(quantities);

    std::vector<column> columns(width);
    std::vector<std::string> notes;
    for (std::size_t i = 0; i < width; ++i) columns[i] = readers[i].finish(store, i, notes);
    dataset data = std::move(store).finish(std::move(columns));
    data.notes.insert(data.notes.end(), notes.begin(), notes.end());
    return data;
}

}  // namespace netbake::generator::tables
