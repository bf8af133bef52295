#include "table/class_column.hpp"

#include <cstddef>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "support/text.hpp"
#include "table/column_finder.hpp"
#include "table/column_match.hpp"
#include "table/inferred_columns.hpp"
#include "table/one_hot.hpp"

namespace netbake::generator::tables {
namespace {

bool ends_in_softmax(const graph& network) {
    const operation& last = network.nodes.back().op;
    if (const auto* const layer = std::get_if<dense_op>(&last)) return layer->function == activation::softmax;
    if (const auto* const step = std::get_if<activation_op>(&last)) return step->function == activation::softmax;
    return false;
}

/// A model that was trained on a table has its labels, and names that the table has to have.
bool lacks_labels(const model& known) {
    const bool is_imported = known.inputs.empty() || known.input_names_are_optional;
    return is_imported && !known.is_classifier() && known.network.output_count() > 1 && ends_in_softmax(known.network);
}

bool has_class_column(const model& known, const chosen_columns& chosen, targets_are targets) {
    if (targets == targets_are::unread || chosen.targets.size() > 1) return false;
    const std::size_t columns = chosen.others.size() + chosen.targets.size();
    const std::size_t inputs = known.network.input_count();
    if (columns == inputs + 1) return true;

    // Inputs that have names can be found among any number of columns.
    if (!known.inputs.empty()) return chosen.targets.size() == 1;

    // A text input stands for several values, so a table to train on may have fewer columns.
    return targets == targets_are::required && columns > 1 && columns <= inputs;
}

column_match match_inputs_and_class(const model& known, const table_reader& table, const column_choice& choice) {
    if (known.inputs.empty()) return {.selection = select_columns(table, choice), .columns = {}, .notes = {}};
    wanted_columns wanted = columns_wanted_by(known);
    wanted.outputs = {column{"class"}};
    wanted.outputs_have_names = false;
    return match_columns(wanted, table, targets_are::required, choice);
}

/// If the labels are class numbers from 0, widens the targets to make room for the classes that the table lacks.
void fill_in_classes(dataset& data, std::size_t class_count) {
    std::vector<std::string>& labels = data.target_columns.front().categories;
    std::vector<double> targets(data.rows * class_count);
    for (std::size_t k = 0; k < labels.size(); ++k) {
        const std::optional<std::size_t> number = to_number<std::size_t>(labels[k]);
        if (!number || *number >= class_count) return;
        for (std::size_t row = 0; row < data.rows; ++row) {
            targets[row * class_count + *number] = data.targets[row * labels.size() + k];
        }
    }
    data.targets = std::move(targets);
    labels.resize(class_count);
    for (std::size_t k = 0; k < class_count; ++k) labels[k] = std::to_string(k);
}

void check_fits(const graph& network, const dataset& data, const std::string& table_name) {
    const std::size_t inputs = one_hot_width(data.input_columns);
    const column& target = data.target_columns.front();
    if (inputs == network.input_count() && target.width() == network.output_count()) return;
    throw error(fmt::format("{}: the table has {} and {} in {}, for the model's {} and {}", table_name,
                            counted(inputs, "input"), counted(target.width(), "label"), in_quotes(target.name),
                            counted(network.input_count(), "input"), counted(network.output_count(), "output")),
                "the model has no labels, so number the classes from 0, or give rows of each class");
}

}  // namespace

std::optional<dataset> read_with_class_column(const model& known, table_reader& table, targets_are targets,
                                              const column_choice& choice) {
    if (!lacks_labels(known)) return std::nullopt;
    if (!has_class_column(known, column_finder(table).choose(choice), targets)) return std::nullopt;

    const column_match match = match_inputs_and_class(known, table, choice);
    dataset data = read_inferred_columns(table, match.selection, task::classify);
    fill_in_classes(data, known.network.output_count());
    check_fits(known.network, data, table.name());

    const column& target = data.target_columns.front();
    data.notes.insert(data.notes.end(), match.notes.begin(), match.notes.end());
    data.notes.push_back(
        fmt::format("the outputs are taken for {} in {}", listed(target.categories), in_quotes(target.name)));
    return data;
}

}  // namespace netbake::generator::tables
