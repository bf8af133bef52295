#include "table/column_match.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"
#include "table/column_finder.hpp"
#include "table/position_checks.hpp"

namespace netbake::generator::tables {
namespace {

input_naming naming_of(const model& known) {
    if (known.inputs.empty()) return input_naming::none;
    if (known.input_names_are_optional) return input_naming::optional;
    const auto is_numbered = [](const column& input) { return default_position(input.name).has_value(); };
    return std::ranges::all_of(known.inputs, is_numbered) ? input_naming::numbered : input_naming::required;
}

class column_matcher {
public:
    column_matcher(const wanted_columns& wanted, const table_reader& table, const column_choice& choice)
        : wanted_(wanted), table_(table), finder_(table) {
        chosen_columns chosen = finder_.choose(choice);
        targets_ = std::move(chosen.targets);
        free_.insert(chosen.others.begin(), chosen.others.end());
        for (const column& input : wanted.inputs) model_names_.insert(input.name);
        if (!wanted.outputs_have_names) return;
        for (const column& output : wanted.outputs) model_names_.insert(output.name);
    }

    column_match match(targets_are need) && {
        refuse_sample_as_header(wanted_, table_);
        const bool is_by_name = goes_by_name();
        if (is_by_name) {
            take_inputs_by_name();
            if (need != targets_are::unread && targets_.empty()) take_targets_by_name(need);
        } else {
            take_by_position();
        }
        if (need == targets_are::unread || (need == targets_are::optional && targets_are_empty())) {
            targets_.clear();
        } else {
            require_target_for_each_output();
        }
        return result(is_by_name);
    }

private:
    /// The column that has the name of one of the model's. "T" may stand for its "t", unless it has a "T" as well.
    std::optional<std::size_t> find(const column& wanted) const {
        const std::optional<std::size_t> position = finder_.find(wanted.name);
        if (!position) return find_by_number(wanted);
        const std::string& name = table_.shape().names[*position];
        if (name != wanted.name && model_names_.contains(name)) return std::nullopt;
        return position;
    }

    /// The third column for a model's "column3", if the table has gained a header since.
    std::optional<std::size_t> find_by_number(const column& wanted) const {
        if (wanted_.naming != input_naming::numbered) return std::nullopt;
        const std::optional<std::size_t> position = default_position(wanted.name);
        if (position && *position >= table_.shape().names.size()) return std::nullopt;
        return position;
    }

    /// Likewise, among the columns that have no other use.
    std::optional<std::size_t> find_free(const column& wanted) const {
        const std::optional<std::size_t> position = find(wanted);
        if (position && !free_.contains(*position)) return std::nullopt;
        return position;
    }

    bool goes_by_name() const {
        const auto is_found = [&](const column& input) { return find_free(input).has_value(); };
        if (wanted_.naming == input_naming::none) return false;
        if (wanted_.naming == input_naming::required) return table_.shape().has_header();
        return std::ranges::all_of(wanted_.inputs, is_found);
    }

    /// `wanted_by` is as for `column_finder::not_found`.
    std::size_t take_by_name(const column& wanted, std::string_view wanted_by) {
        const std::optional<std::size_t> position = find(wanted);
        const bool is_an_input = position && std::ranges::find(inputs_, *position) != inputs_.end();
        if (!position || is_an_input) throw finder_.not_found(wanted.name, wanted_by);
        if (free_.erase(*position) == 0) {
            throw error(
                fmt::format("{}: {} is left out, but {} it", table_.name(), table_.describe(*position), wanted_by),
                fmt::format("name it in neither {} nor {}", option_text("target"), option_text("ignore")));
        }
        return *position;
    }

    void take_inputs_by_name() {
        for (const column& input : wanted_.inputs) inputs_.push_back(take_by_name(input, "the model takes"));
    }

    void take_targets_by_name(targets_are need) {
        const auto is_found = [&](const column& output) { return find_free(output).has_value(); };
        const bool are_found = wanted_.outputs_have_names && std::ranges::all_of(wanted_.outputs, is_found);

        // What an imported graph calls its outputs is seldom what a table calls its targets.
        const bool may_have_other_names = !wanted_.outputs_have_names || wanted_.naming == input_naming::optional;
        if (are_found || (need == targets_are::required && !may_have_other_names)) {
            for (const column& output : wanted_.outputs) targets_.push_back(take_by_name(output, "the model predicts"));
        } else if (may_have_other_names && free_.size() == wanted_.outputs.size()) {
            targets_.assign(free_.begin(), free_.end());
            notes_.push_back(describe_targets());
        }
    }

    void take_by_position() {
        inputs_.assign(free_.begin(), free_.end());
        const std::size_t input_count = wanted_.inputs.size();
        const bool holds_targets = targets_.empty() && inputs_.size() == input_count + wanted_.outputs.size();
        if (holds_targets) {
            refuse_lone_decimal_commas(table_);
            refuse_targets_elsewhere(wanted_, table_, inputs_);
            targets_.assign(inputs_.begin() + static_cast<std::ptrdiff_t>(input_count), inputs_.end());
            inputs_.resize(input_count);
            refuse_output_among_inputs();
            notes_.push_back(fmt::format("inputs are matched by position, and {}; if that is wrong, use {} or {}",
                                         describe_targets(), option_text("target"), option_text("ignore")));
        }
        if (inputs_.size() != input_count) throw wrong_column_count();
        if (wanted_.naming == input_naming::optional) {
            refuse_input_out_of_place();
            notes_.push_back(
                fmt::format("the table does not name all of the model's inputs, so they are matched by "
                            "position, in the order {}",
                            listed(input_names())));
        }
    }

    /// A column that is called as an output of the model may be the target, or an input that happens to be called "y".
    void refuse_output_among_inputs() const {
        if (!wanted_.outputs_have_names || !table_.shape().has_header()) return;
        for (const column& output : wanted_.outputs) {
            const std::optional<std::size_t> position = finder_.find(output.name);
            if (!position || !std::ranges::binary_search(inputs_, *position)) continue;
            throw targets_in_doubt(table_, *position, "it has the name of the model's output");
        }
    }

    /// Those of the model's names that the table does have must stand where their positions put them.
    void refuse_input_out_of_place() const {
        for (std::size_t i = 0; i < inputs_.size(); ++i) {
            const std::optional<std::size_t> position = find_free(wanted_.inputs[i]);
            if (!position || *position == inputs_[i]) continue;
            throw error(
                fmt::format("{}: the model's input {} is {} by name, but {} by position", table_.name(),
                            in_quotes(wanted_.inputs[i].name), table_.describe(*position), table_.describe(inputs_[i])),
                "name a column for each input, or put the columns in this order: " + listed(input_names()));
        }
    }

    error wrong_column_count() const {
        std::string hint = "the model has no column names, so give it its inputs in order, with or without its targets";
        if (wanted_.naming == input_naming::optional || wanted_.naming == input_naming::required) {
            hint = fmt::format("{}, or give it these columns in order: {}",
                               table_.shape().has_header() ? "name a column for each input" : "add a header",
                               listed(input_names()));
        }
        if (inputs_.size() > wanted_.inputs.size()) hint += "; leave out any others with " + option_text("ignore");
        return error(fmt::format("{}: the table has {} for the model's {}", table_.name(),
                                 counted(inputs_.size(), "column"), counted(wanted_.inputs.size(), "input")),
                     hint);
    }

    std::vector<std::string> input_names() const {
        std::vector<std::string> names(wanted_.inputs.size());
        std::ranges::transform(wanted_.inputs, names.begin(), &column::name);
        return names;
    }

    std::string describe_targets() const {
        return fmt::format("{} is taken for the {}", table_.describe(targets_.front()),
                           targets_.size() > 1 ? "first target" : "target");
    }

    /// A table for predictions may keep an empty column for them.
    bool targets_are_empty() const {
        return std::ranges::all_of(targets_, [&](std::size_t position) {
            return count_cells(table_.shape().first_rows, position).is_empty();
        });
    }

    void require_target_for_each_output() const {
        if (targets_.size() == wanted_.outputs.size()) return;
        throw error(fmt::format("{}: the table has {} for the model's {}", table_.name(),
                                counted(targets_.size(), "target column"), counted(wanted_.outputs.size(), "output")),
                    "put one column for each output after the inputs, or name them with " + option_text("target"));
    }

    column_match result(bool is_by_name) {
        // Where the model's names played no part and need not, the table's are the ones that the user knows.
        const bool renames_inputs =
            wanted_.naming == input_naming::none || (wanted_.naming == input_naming::optional && !is_by_name);
        const bool renames_targets = !wanted_.outputs_have_names || wanted_.naming == input_naming::none ||
                                     wanted_.naming == input_naming::optional;

        column_match found{.selection = {{}, inputs_.size()}, .columns = {}, .notes = std::move(notes_)};
        const auto add = [&](column described, std::size_t source, bool takes_name_from_table) {
            if (takes_name_from_table) described.name = table_.shape().names[source];
            found.columns.push_back(std::move(described));
            found.selection.sources.push_back(source);
        };
        for (std::size_t i = 0; i < inputs_.size(); ++i) add(wanted_.inputs[i], inputs_[i], renames_inputs);
        for (std::size_t k = 0; k < targets_.size(); ++k) add(wanted_.outputs[k], targets_[k], renames_targets);
        return found;
    }

    const wanted_columns& wanted_;
    const table_reader& table_;
    column_finder finder_;
    std::set<std::string> model_names_;
    std::set<std::size_t> free_;  ///< the columns that no option names, and that have not been taken by name
    positions inputs_;
    positions targets_;
    std::vector<std::string> notes_;
};

}  // namespace

wanted_columns columns_wanted_by(const model& known) {
    wanted_columns wanted{.inputs = known.inputs,
                          .outputs = output_columns(known),
                          .naming = naming_of(known),
                          .outputs_have_names = !known.outputs.empty(),
                          .input_ranges = known.input_ranges};
    if (known.inputs.empty()) {
        for (std::size_t i = 1; i <= known.network.input_count(); ++i) wanted.inputs.push_back({fmt::format("x{}", i)});
    }
    return wanted;
}

column_match match_columns(const wanted_columns& wanted, const table_reader& table, targets_are targets,
                           const column_choice& choice) {
    return column_matcher(wanted, table, choice).match(targets);
}

}  // namespace netbake::generator::tables
