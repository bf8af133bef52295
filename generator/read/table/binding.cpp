#include "table/binding.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "table/class_column.hpp"
#include "table/rows.hpp"
#include "table/target_place.hpp"

namespace netbake::generator::tables {
namespace {

std::vector<column> named(const std::vector<column>& columns, char letter, std::size_t count) {
    if (!columns.empty()) return columns;
    std::vector<column> numbered;
    for (std::size_t i = 1; i <= count; ++i) numbered.push_back({fmt::format("{}{}", letter, i)});
    return numbered;
}

bool has_default_name(const column& each) { return default_position(each.name).has_value(); }

class binder {
public:
    binder(const model& known, const table_reader& table, const column_choice& choice)
        : known_(known),
          table_(table),
          finder_(table),
          inputs_(named(known.inputs, 'x', known.network.input_count())),
          outputs_(output_columns(known)),
          chosen_(finder_.choose(choice)) {
        for (const column& each : known.inputs) model_names_.insert(each.name);
        for (const column& each : known.outputs) model_names_.insert(each.name);
    }

    binding bind(std::optional<targets_are> targets) && {
        if (goes_by_name()) {
            match_names(targets);
        } else {
            match_positions();
        }
        bound_.input_count = inputs_.size();
        bound_.columns = inputs_;
        if (targets) add_targets(*targets);
        take_names_from_table();
        return std::move(bound_);
    }

private:
    /// A model that was trained without a header knows its columns as column1, column2 and so on.
    bool goes_by_name() const {
        if (known_.inputs.empty()) return false;
        if (!std::ranges::all_of(inputs_, has_default_name)) return table_.shape().header_line != 0;
        return std::ranges::all_of(inputs_, [&](const column& input) { return find(input).has_value(); });
    }

    /// "T" may stand for the model's "t", unless the model has a "T" as well.
    std::optional<std::size_t> find(const column& wanted) const {
        const auto position = finder_.find(wanted.name);
        if (!position) return from_default_name(wanted);
        const std::string& name = table_.shape().names[*position];
        return name == wanted.name || !model_names_.contains(name) ? position : std::nullopt;
    }

    /// The third column for a model's "column3", if the table has gained a header since.
    std::optional<std::size_t> from_default_name(const column& wanted) const {
        if (!std::ranges::all_of(inputs_, has_default_name)) return std::nullopt;
        const auto position = default_position(wanted.name);
        return position < table_.shape().names.size() ? position : std::nullopt;
    }

    void match_names(std::optional<targets_are> targets) {
        std::set<std::size_t> taken;
        for (const column& input : inputs_) {
            const auto position = find(input);
            if (!position || !taken.insert(*position).second) throw finder_.not_found(input.name, "the model takes");
            bound_.sources.push_back(*position);
        }
        if (!targets || !chosen_.targets.empty()) return;
        if (known_.outputs.empty()) {
            std::erase_if(chosen_.others, [&](std::size_t position) { return taken.contains(position); });
            if (chosen_.others.size() == outputs_.size()) chosen_.targets = chosen_.others;
            return;
        }
        for (const column& output : outputs_) {
            const auto position = find(output);
            if (!position && targets == targets_are::required)
                throw finder_.not_found(output.name, "the model predicts");
            if (!position) return chosen_.targets.clear();
            chosen_.targets.push_back(*position);
        }
    }

    void match_positions() {
        positions& free = chosen_.others;
        if (chosen_.targets.empty() && free.size() == inputs_.size() + outputs_.size()) {
            refuse_lone_decimal_commas();
            const std::size_t place = place_of_targets(known_, inputs_, outputs_, table_.shape().rows, free);
            const auto first = free.begin() + static_cast<std::ptrdiff_t>(place);
            chosen_.targets.assign(first, first + std::ssize(outputs_));
            free.erase(first, first + std::ssize(outputs_));
            bound_.notes.push_back(fmt::format("inputs are matched by position, and {} is taken for the {}target",
                                               table_.describe(chosen_.targets.front()),
                                               outputs_.size() > 1 ? "first " : ""));
        }
        if (free.size() != inputs_.size()) {
            throw error(
                fmt::format("{}: the table has {} for the model's {}", table_.name(), counted(free.size(), "column"),
                            counted(inputs_.size(), "input")),
                known_.inputs.empty() || has_default_name(inputs_.front())
                    ? "the model has no column names, so give it its inputs in order, with or without its targets"
                    : fmt::format("add a header, or give it these columns in order: {}", listed(input_names())));
        }
        bound_.sources = free;
    }

    std::vector<std::string> input_names() const {
        std::vector<std::string> names(inputs_.size());
        std::ranges::transform(inputs_, names.begin(), &column::name);
        return names;
    }

    /// For a model of one input, a bare "1,5" is either that input or the input and the target.
    void refuse_lone_decimal_commas() const {
        const layout& shape = table_.shape();
        if (shape.header_line != 0 || shape.between != separator::comma || shape.names.size() != 2) return;
        const auto joined = [](const sample_row& row) { return row.cells[0] + ',' + row.cells[1]; };
        if (shape.rows.empty() ||
            !std::ranges::all_of(shape.rows, [&](const auto& row) { return number_in(joined(row)).has_value(); }))
            return;
        throw error(fmt::format("{}:{}: {} may be one number or two", table_.name(), shape.rows.front().line,
                                in_quotes(joined(shape.rows.front()))),
                    "add a header line with a name for each column");
    }

    void add_targets(targets_are targets) {
        const auto is_empty = [&](std::size_t position) {
            return count_cells(table_.shape().rows, position).is_empty();
        };
        if (targets == targets_are::optional && std::ranges::all_of(chosen_.targets, is_empty)) return;
        if (chosen_.targets.size() != outputs_.size()) {
            throw error(
                fmt::format("{}: the table has {} for the model's {}", table_.name(),
                            counted(chosen_.targets.size(), "target column"), counted(outputs_.size(), "output")),
                "put one column for each output after the inputs");
        }
        bound_.columns.insert(bound_.columns.end(), outputs_.begin(), outputs_.end());
        bound_.sources.insert(bound_.sources.end(), chosen_.targets.begin(), chosen_.targets.end());
    }

    void take_names_from_table() {
        for (std::size_t i = 0; i < bound_.columns.size(); ++i) {
            const bool is_unnamed = known_.inputs.empty() || (i >= inputs_.size() && known_.outputs.empty());
            if (is_unnamed) bound_.columns[i].name = table_.shape().names[bound_.sources[i]];
        }
    }

    const model& known_;
    const table_reader& table_;
    column_finder finder_;
    std::vector<column> inputs_;
    std::vector<column> outputs_;
    column_finder::chosen_columns chosen_;
    std::set<std::string> model_names_;
    binding bound_;
};

}  // namespace

binding bind_columns(const model& known, const table_reader& table, std::optional<targets_are> targets,
                     const column_choice& choice) {
    return binder(known, table, choice).bind(targets);
}

bound_reader::bound_reader(table_reader& table, const binding& bound)
    : table_(table),
      bound_(bound),
      places_(bound.columns.size()),
      places_by_folded_name_(bound.columns.size()),
      row_(bound.columns.size()) {
    for (std::size_t value = 0; value < row_.size(); ++value) {
        double place = 0;
        for (const std::string& category : bound.columns[value].categories) {
            places_[value].emplace(category, place);
            places_by_folded_name_[value].emplace(folded(category), place++);
        }
    }
}

std::span<const double> bound_reader::read() {
    for (std::size_t value = 0; value < row_.size(); ++value) {
        row_[value] = places_[value].empty() ? table_.number(bound_.sources[value]) : category(value);
    }
    return row_;
}

double bound_reader::category(std::size_t value) const {
    const std::string_view cell = table_.text(bound_.sources[value]);
    if (const auto exact = places_[value].find(cell); exact != places_[value].end()) return exact->second;
    if (is_missing(cell)) return std::numeric_limits<double>::quiet_NaN();

    const auto number = number_in(cell);
    const std::string key = number ? class_label(*number) : folded(cell);
    if (const auto& alike = places_by_folded_name_[value]; alike.count(key) == 1) return alike.find(key)->second;
    const auto& categories = bound_.columns[value].categories;
    throw table_.bad_cell(bound_.sources[value], "which is not one of the model's categories",
                          fmt::format("{}the model knows {}", suggestion(cell, categories), listed(categories)));
}

}  // namespace netbake::generator::tables

namespace netbake::generator {

dataset read_table_for(const model& known, const std::filesystem::path& table, targets_are targets,
                       const column_choice& choice) {
    tables::table_reader reader(table);
    if (auto labelled = tables::read_with_class_column(known, reader, targets, choice)) return *std::move(labelled);
    const tables::binding bound = tables::bind_columns(known, reader, targets, choice);
    tables::bound_reader rows(reader, bound);
    tables::row_store store(reader, bound.sources, bound.input_count);
    while (reader.next()) store.add(rows.read());
    dataset data = std::move(store).finish(bound.columns);
    data.notes.insert(data.notes.end(), bound.notes.begin(), bound.notes.end());
    return data;
}

}  // namespace netbake::generator
