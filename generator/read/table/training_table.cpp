/// Reading a table for a new model, whose columns and categories the table itself decides.

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "table/category_list.hpp"
#include "table/cell.hpp"
#include "table/class_column.hpp"
#include "table/column_finder.hpp"
#include "table/dataset.hpp"
#include "table/limits.hpp"
#include "table/rows.hpp"

namespace netbake::generator {
namespace tables {
namespace {

/// Reads one column as numbers or as categories: whichever most of the sample is, or else its first value.
class column_reader {
public:
    column_reader(table_reader& table, std::size_t position, bool is_target, std::optional<task> kind)
        : table_(table), position_(position), is_target_(is_target), kind_(is_target ? kind : std::nullopt) {
        settle_type(count_cells(table.shape().rows, position));
    }

    double read() {
        if (!has_type_) {
            cell_counts first;
            first.add(table_.text(position_));
            settle_type(first);
        }
        if (categories_) return categories_->read();
        const double value = table_.number(position_);
        if (kind_ == task::classify && !std::isnan(value) && !is_whole(value)) {
            throw table_.bad_cell(position_, "but a class is a word or a whole number",
                                  "to predict a quantity, use --task regress");
        }
        return value;
    }

    void keep(double value) {
        if (categories_) categories_->keep(value);
    }

    /// Describes the column, and turns the codes or class numbers in the store into places among its categories.
    column finish(row_store& store, std::size_t value, std::vector<std::string>& notes) const {
        column result{table_.shape().names[position_]};
        if (categories_) {
            categories_->check(store.rows(), notes);
            auto order = categories_->sorted();
            for (std::size_t row = 0; row < store.rows(); ++row) {
                store.at(row, value) = order.place_of_code[static_cast<std::size_t>(store.at(row, value))];
            }
            result.categories = std::move(order.categories);
        } else if (kind_ == task::classify) {
            result.categories = number_classes(store, value);
        }
        return result;
    }

private:
    void settle_type(cell_counts counts) {
        has_type_ = !counts.is_empty();
        if (has_type_ && !counts.is_numeric()) categories_.emplace(table_, position_, is_target_);
    }

    std::vector<std::string> number_classes(row_store& store, std::size_t value) const {
        std::map<double, double> places;
        for (std::size_t row = 0; row < store.rows(); ++row) {
            places.try_emplace(store.at(row, value));
            if (places.size() <= max_categories) continue;
            throw error(fmt::format("{}: {} has more than {} classes", table_.name(), table_.describe(position_),
                                    max_categories),
                        "to predict a quantity, use --task regress");
        }
        std::vector<std::string> labels;
        for (auto& [number, place] : places) {
            place = static_cast<double>(labels.size());
            labels.push_back(class_label(number));
        }
        for (std::size_t row = 0; row < store.rows(); ++row) store.at(row, value) = places[store.at(row, value)];
        return labels;
    }

    table_reader& table_;
    std::size_t position_;
    bool is_target_;
    std::optional<task> kind_;
    bool has_type_ = false;
    std::optional<category_list> categories_;
};

struct selection {
    positions columns;  ///< the inputs, then the targets
    std::size_t input_count = 0;
};

selection select_columns(const table_reader& table, const column_choice& choice) {
    const column_finder finder(table);
    auto [targets, columns] = finder.choose(choice);
    const std::size_t input_count = columns.size() - (targets.empty() && !columns.empty() ? 1 : 0);
    if (input_count == 0 && table.shape().names.size() == 1) {
        throw error(table.name() + ": the table has one column, but training needs an input and a target",
                    "separate the columns with commas, semicolons, tabs, bars or spaces");
    }
    if (input_count == 0) {
        throw error(table.name() + ": no column is left for an input", "name fewer columns in --target and --ignore");
    }
    columns.insert(columns.end(), targets.begin(), targets.end());
    // The model will look for its columns by name, so find refuses a name that two of them have.
    for (const std::size_t position : columns) finder.find(table.shape().names[position]);
    return {std::move(columns), input_count};
}

void check_targets(const table_reader& table, const dataset& data, std::optional<task> kind) {
    for (const column& target : data.target_columns) {
        if (target.categories.empty()) continue;
        const std::string subject = fmt::format("{}: the target {}", table.name(), in_quotes(target.name));
        if (kind == task::regress) {
            throw error(fmt::format("{} holds text, such as {}, but regression needs numbers", subject,
                                    in_quotes(target.categories.front())),
                        "use --task classify, or name another column with --target");
        }
        if (data.target_columns.size() > 1) {
            throw error(subject + " holds classes, but a classifier has only one target",
                        "train one model for each target");
        }
        if (target.categories.size() == 1) {
            throw error(fmt::format("{} is {} in every complete row, but a classifier needs two classes or more",
                                    subject, in_quotes(target.categories.front())),
                        "add rows of another class, or name another column with --target");
        }
    }
}

/// Text that is the same in every row teaches nothing, so later tables should not need its column.
void drop_constant_text(dataset& data) {
    const auto is_constant = [](const column& input) { return input.categories.size() == 1; };
    const auto count = std::ranges::count_if(data.input_columns, is_constant);
    if (count == 0 || count == std::ssize(data.input_columns)) return;
    std::vector<bool> is_kept;
    for (const column& input : data.input_columns) {
        is_kept.insert(is_kept.end(), input.width(), !is_constant(input));
        if (!is_constant(input)) continue;
        data.notes.push_back(fmt::format("left out the column {}, which is {} in every complete row",
                                         in_quotes(input.name), in_quotes(input.categories.front())));
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < data.inputs.size(); ++i) {
        if (is_kept[i % is_kept.size()]) data.inputs[kept++] = data.inputs[i];
    }
    data.inputs.resize(kept);
    std::erase_if(data.input_columns, is_constant);
}

/// How many different values there are, if they are a few whole numbers that each come several times; or else 0.
std::size_t count_class_numbers(std::span<const double> values) {
    constexpr std::size_t most_classes = 30;
    std::vector<double> seen;
    for (const double value : values) {
        if (std::ranges::find(seen, value) != seen.end()) continue;
        if (!is_whole(value) || seen.size() == most_classes) return 0;
        seen.push_back(value);
    }
    return seen.size() > 1 && values.size() >= 3 * seen.size() ? seen.size() : 0;
}

void add_notes(const table_reader& table, std::optional<task> kind, dataset& data) {
    if (table.shape().header_line == 0) {
        data.notes.emplace_back("the table has no header, so its columns are called column1, column2 and so on");
    }
    for (const column& input : data.input_columns) {
        if (input.categories.empty()) continue;
        data.notes.push_back(
            fmt::format("{} is text, with the categories {}", in_quotes(input.name), listed(input.categories)));
    }
    if (kind || total_width(data.target_columns) != 1) return;
    if (const std::size_t classes = count_class_numbers(data.targets); classes > 0) {
        data.notes.push_back(
            fmt::format("{} holds only {} different whole numbers; if they are classes, add --task classify",
                        in_quotes(data.target_columns.front().name), classes));
    }
}

dataset read_rows(table_reader& table, const selection& selected, std::optional<task> kind) {
    std::vector<column_reader> readers;
    readers.reserve(selected.columns.size());
    for (const std::size_t position : selected.columns) {
        readers.emplace_back(table, position, readers.size() >= selected.input_count, kind);
    }
    row_store store(table, selected.columns, selected.input_count);
    std::vector<double> row(readers.size());
    while (table.next()) {
        for (std::size_t i = 0; i < row.size(); ++i) row[i] = readers[i].read();
        if (!store.add(row)) continue;
        for (std::size_t i = 0; i < row.size(); ++i) readers[i].keep(row[i]);
    }
    store.check_rows();

    std::vector<column> columns;
    std::vector<std::string> notes;
    columns.reserve(readers.size());
    for (const column_reader& reader : readers) columns.push_back(reader.finish(store, columns.size(), notes));
    dataset data = std::move(store).finish(std::move(columns));
    data.notes.insert(data.notes.end(), notes.begin(), notes.end());
    return data;
}

bool ends_in_shares(const graph& network) {
    const operation& last = network.nodes.back().op;
    if (const auto* const layer = std::get_if<dense_op>(&last)) return layer->function == activation::softmax;
    const auto* const op = std::get_if<activation_op>(&last);
    return op != nullptr && op->function == activation::softmax;
}

/// Makes room for the classes that the table lacks, if its labels are class numbers.
void fill_in_classes(dataset& data, std::size_t count) {
    std::vector<std::string>& labels = data.target_columns.front().categories;
    std::vector<double> targets(data.rows * count);
    for (std::size_t k = 0; k < labels.size(); ++k) {
        const std::size_t place = to_number<std::size_t>(labels[k]).value_or(count);
        if (place >= count) return;
        for (std::size_t row = 0; row < data.rows; ++row)
            targets[row * count + place] = data.targets[row * labels.size() + k];
    }
    data.targets = std::move(targets);
    labels.clear();
    while (labels.size() < count) labels.push_back(std::to_string(labels.size()));
}

}  // namespace

std::optional<dataset> read_with_class_column(const model& known, table_reader& table, targets_are targets,
                                              const column_choice& choice) {
    if (!known.inputs.empty() || known.is_classifier() || !ends_in_shares(known.network)) return std::nullopt;
    const std::size_t inputs = known.network.input_count(), classes = known.network.output_count();
    const auto chosen = column_finder(table).choose(choice);
    const std::size_t columns = chosen.others.size() + chosen.targets.size();
    // A text input stands for several values, so a table to train on may have fewer columns.
    const bool may_fit =
        columns == inputs + 1 || (targets == targets_are::required && columns > 1 && columns <= inputs);
    if (classes == 1 || chosen.targets.size() > 1 || !may_fit) return std::nullopt;

    dataset data = read_rows(table, select_columns(table, choice), task::classify);
    fill_in_classes(data, classes);
    const column& target = data.target_columns.front();
    if (total_width(data.input_columns) != inputs || target.width() != classes) {
        throw error(fmt::format("{}: the table has {} and {} in {}, for the model's {} and {}", table.name(),
                                counted(total_width(data.input_columns), "input"), counted(target.width(), "label"),
                                in_quotes(target.name), counted(inputs, "input"), counted(classes, "output")),
                    "the model has no labels, so number the classes from 0, or give rows of each class");
    }
    data.notes.push_back(
        fmt::format("the outputs are taken for {} in {}", listed(target.categories), in_quotes(target.name)));
    return data;
}

}  // namespace tables

dataset read_training_table(const std::filesystem::path& table, const column_choice& choice) {
    tables::table_reader reader(table);
    dataset data = tables::read_rows(reader, tables::select_columns(reader, choice), choice.kind);
    tables::check_targets(reader, data, choice.kind);
    tables::drop_constant_text(data);
    tables::add_notes(reader, choice.kind, data);
    return data;
}

}  // namespace netbake::generator
