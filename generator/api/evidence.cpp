#include "evidence.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "fit/errors.hpp"
#include "fit/record.hpp"
#include "fit/stages.hpp"
#include "measure/baselines.hpp"

namespace netbake::generator {
namespace {

/// The entries of a record of training that state an error.
constexpr std::array<std::string_view, 4> names_of_errors{"training", "validation", "test", "held out"};

}  // namespace

model with_target_names(model known, const dataset* data) {
    if (known.outputs.empty() && data != nullptr) known.outputs = data->target_columns;
    return known;
}

std::vector<evaluated_rows> splits_of(const evidence& known) {
    std::vector<evaluated_rows> splits;
    const auto add = [&](const std::string& name, row_set rows) {
        if (!rows.targets.empty())
            splits.push_back({name, rows.count, std::move(rows.inputs), std::move(rows.targets)});
    };
    if (known.comes_from_training()) {
        const row_split& split = known.fit != nullptr ? known.fit->split : known.search->split;
        split_sets sets = gather(*known.data, split, known.validation);
        add("training", std::move(sets.training));
        add("validation", std::move(sets.validation));
        add("test", std::move(sets.test));
    } else if (known.data != nullptr) {
        add("data", {known.data->rows, known.data->inputs, known.data->targets});
    }
    return splits;
}

std::vector<split_errors> evaluate_splits(const model& named, const row_function& compute,
                                          std::span<evaluated_rows> splits) {
    std::vector<split_errors> errors;
    for (evaluated_rows& split : splits) {
        split.outputs = compute(split.inputs);
        errors.push_back({split.name, measure_errors(named, split.outputs, rows_of(split))});
    }
    return errors;
}

std::vector<baseline> baselines_for(const model& named, const evidence& known) {
    const std::vector<evaluated_rows> splits = splits_of(known);
    return measure_baselines(named, rows_of(splits.front()), rows_of(splits.back()));
}

fact_list record_beside(const save_options& asked, fact_list record, std::span<const split_errors> measured) {
    const std::string approximation = name_of_approximation(asked);
    if (approximation.empty()) return record;

    // Rounding to float seldom shows in a record's four digits, so the model's figures need no warning beside it.
    const bool needs_warning = asked.integers || asked.tolerance;
    for (auto& [name, value] : record) {
        const bool states_error = std::ranges::find(names_of_errors, name) != names_of_errors.end();
        if (states_error && needs_warning) value += fmt::format(", by the exact model and not by {}", approximation);
    }
    for (const split_errors& split : measured) {
        const std::string value = fmt::format("{}, by {}", describe_errors(split.errors), approximation);
        const auto entry = std::ranges::find(record, split.name, &fact_list::value_type::first);
        if (entry == record.end()) {
            record.emplace_back(split.name, value);
        } else {
            entry->second = value;
        }
    }
    return record;
}

}  // namespace netbake::generator
