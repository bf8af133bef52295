#include "fit/decades.hpp"

#include <algorithm>
#include <set>
#include <span>

#include <fmt/format.h>

#include "fit/log_trial.hpp"
#include "fit/scaling.hpp"
#include "fit/split.hpp"
#include "support/error.hpp"
#include "support/name_matching.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// With fewer rows, the middle 90% reach to the extremes, and a uniform column may span decades by chance.
constexpr std::size_t least_rows = 20;

// The 95th percentile of an input over its 5th, and over its median. A uniform column that starts at zero has 19 and
// 1.9, and the magnitudes of normal values have 31 and 2.9. One that is spread evenly over two decades has 63 and 7.9.
constexpr double least_input_span = 30;
constexpr double least_input_lean = 5;

/// The first of those ratios for a target. Within two decades, a plain fit serves the small values well enough.
constexpr double least_target_span = 100;

/// An input's floor is this share of its smallest training value. That leaves a decade to extrapolate into.
constexpr double floor_share = 0.1;

/// The inputs or the targets of a table.
struct table_side {
    const std::vector<column>& columns;
    std::vector<double> dataset::* values;
};

std::vector<double> column_of(std::span<const double> values, std::size_t rows, std::size_t position) {
    const std::size_t width = values.size() / rows;
    std::vector<double> one(rows);
    for (std::size_t row = 0; row < rows; ++row) one[row] = values[row * width + position];
    return one;
}

/// The table to train on and the one to validate on, which must both be positive wherever a logarithm is taken.
class tables {
public:
    tables(const dataset& data, const dataset* validation) : data_(data), validation_(validation) {}

    table_side inputs() const { return {data_.input_columns, &dataset::inputs}; }
    table_side targets() const { return {data_.target_columns, &dataset::targets}; }

    /// Describes the column's first value that is not positive, if it has one.
    std::optional<std::string> obstacle(table_side side, std::size_t position) const {
        for (const dataset* const table : {&data_, validation_}) {
            if (table == nullptr) continue;
            const std::vector<double>& values = table->*side.values;
            const std::size_t width = values.size() / table->rows;
            for (std::size_t row = 0; row < table->rows; ++row) {
                const double value = values[row * width + position];
                if (value > 0) continue;
                return fmt::format("{} in row {} of the {}rows in use", value, row + 1,
                                   table == validation_ ? "validation " : "");
            }
        }
        return std::nullopt;
    }

    void check_positive(table_side side, std::size_t position, const std::string& hint) const {
        const std::optional<std::string> found = obstacle(side, position);
        if (!found) return;
        throw error(fmt::format("column {} holds {}, but only positive values have a logarithm",
                                in_quotes(value_names(side.columns)[position]), *found),
                    hint);
    }

private:
    const dataset& data_;
    const dataset* validation_;
};

logged_input with_floor(std::size_t position, const row_set& training) {
    return {position, floor_share * std::ranges::min(column_of(training.inputs, training.count, position))};
}

// Columns that are named

/// Where a column of numbers lies among the side's values, if it is there.
std::optional<std::size_t> position_of(const std::string& name, table_side side) {
    std::size_t position = 0;
    for (const column& each : side.columns) {
        if (each.name == name && each.categories.empty()) return position;
        if (each.name == name) {
            throw error(fmt::format("{} names {}, which holds categories and not numbers", option_text("log"),
                                    in_quotes(name)));
        }
        position += each.width();
    }
    return std::nullopt;
}

[[noreturn]] void refuse_unknown(const std::string& name, const tables& given) {
    std::vector<std::string> known;
    for (const table_side side : {given.inputs(), given.targets()}) {
        for (const column& each : side.columns) known.push_back(each.name);
    }
    throw error(fmt::format("{} names {}, which is neither an input nor a target", option_text("log"), in_quotes(name)),
                fmt::format("{}those are {}", suggestion(name, known), listed(known)));
}

log_columns named_columns(std::span<const std::string> names, const row_set& training, const tables& given) {
    const std::string hint = "correct that row, or leave the column out of " + option_text("log");
    std::set<std::size_t> inputs;
    std::set<std::size_t> outputs;
    for (const std::string& name : names) {
        if (const std::optional<std::size_t> input = position_of(name, given.inputs())) {
            given.check_positive(given.inputs(), *input, hint);
            inputs.insert(*input);
        } else if (const std::optional<std::size_t> output = position_of(name, given.targets())) {
            given.check_positive(given.targets(), *output, hint);
            outputs.insert(*output);
        } else {
            refuse_unknown(name, given);
        }
    }
    log_columns logs{.outputs = {outputs.begin(), outputs.end()}};
    for (const std::size_t position : inputs) logs.inputs.push_back(with_floor(position, training));
    return logs;
}

// The rule

/// Percentiles, which a few stray values do not move.
struct bulk {
    double low;  ///< the 5th
    double median;
    double high;  ///< the 95th
};

bulk bulk_of(std::vector<double> values) {
    const auto ranked = [&](std::size_t rank) {
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
        return values[rank];
    };
    const std::size_t tail = values.size() / 20;
    return {ranked(tail), ranked(values.size() / 2), ranked(values.size() - 1 - tail)};
}

/// A sample of the training rows, in random order, and with the inputs as the network will see them.
row_set rows_for_trials(const row_set& training, const log_columns& logs) {
    constexpr std::size_t most_rows = 800;
    std::vector<std::size_t> order = shuffled_indices(training.count, 1);
    order.resize(std::min(order.size(), most_rows));
    const std::size_t width = training.inputs.size() / training.count;
    row_set rows{order.size(), select_rows(training.inputs.data(), width, order),
                 select_rows(training.targets.data(), training.targets.size() / training.count, order)};
    take_input_logarithms(logs, rows.inputs, width);
    apply_scaling(*input_scaling_for(scaling::minmax, rows.inputs, width), rows.inputs);
    return rows;
}

log_columns columns_by_rule(const row_set& training, const tables& given) {
    log_columns logs;
    if (training.count < least_rows) return logs;
    for (std::size_t position = 0; position < training.inputs.size() / training.count; ++position) {
        if (given.obstacle(given.inputs(), position)) continue;
        const auto [low, median, high] = bulk_of(column_of(training.inputs, training.count, position));
        if (high >= least_input_span * low && high >= least_input_lean * median)
            logs.inputs.push_back(with_floor(position, training));
    }

    std::optional<row_set> trial_rows;
    for (std::size_t position = 0; position < training.targets.size() / training.count; ++position) {
        if (given.obstacle(given.targets(), position)) continue;
        const bulk target = bulk_of(column_of(training.targets, training.count, position));
        if (target.high < least_target_span * target.low) continue;
        if (!trial_rows) trial_rows = rows_for_trials(training, logs);
        const std::vector<double> values = column_of(trial_rows->targets, trial_rows->count, position);
        if (gains_from_logarithm(trial_rows->inputs, values, target.low)) logs.outputs.push_back(position);
    }
    return logs;
}

}  // namespace

log_columns choose_logarithms(const log_request& request, const row_set& training, const dataset& data,
                              const dataset* validation) {
    const tables given(data, validation);
    if (request.columns) return named_columns(*request.columns, training, given);

    log_columns logs = columns_by_rule(training, given);
    if (logs.empty() || request.barred_by.empty()) return logs;
    if (request.on_note) {
        request.on_note(fmt::format("logarithms would suit {}, but {} cannot take them, so none is used",
                                    listed(names_of(logs, data.input_columns, data.target_columns)),
                                    request.barred_by));
    }
    return {};
}

void check_logged_targets(const log_columns& logs, const dataset& data, const dataset* validation) {
    const tables given(data, validation);
    const std::string hint = "the model fits that column as a logarithm, so correct the row or leave it out";
    for (const std::size_t position : logs.outputs) given.check_positive(given.targets(), position, hint);
}

}  // namespace netbake::generator
