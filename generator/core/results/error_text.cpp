/// The tables and sentences of <netbake/generator/text.hpp> by which a model's errors are judged.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <netbake/generator/text.hpp>

#include "support/text.hpp"

namespace netbake::generator {
namespace {

using cells = std::vector<std::string>;

std::string figure(double value) { return fmt::format("{:.5g}", value); }

/// For a value just below 1: the decimals that show two digits of what it lacks, as in 0.99999987.
std::string just_below_one(double value) {
    const int leading_nines = static_cast<int>(std::floor(-std::log10(1 - value)));
    return fmt::format("{:.{}f}", value, std::min(leading_nines + 2, std::numeric_limits<double>::max_digits10));
}

bool is_just_below_one(double value) { return value > 0.9999 && value < 1; }

std::string r_squared_text(const output_errors& errors) {
    if (!errors.r_squared) return "-";
    return is_just_below_one(*errors.r_squared) ? just_below_one(*errors.r_squared) : figure(*errors.r_squared);
}

cells error_row(const std::string& name, const model_errors& measured, std::size_t target) {
    const std::string rows = std::to_string(measured.rows);
    if (const auto& classes = measured.classes) {
        return {name, rows, accuracy_text(classes->accuracy), figure(classes->cross_entropy)};
    }
    const output_errors& errors = measured.outputs[target];
    cells row{
        name, rows, figure(errors.rmse), figure(errors.mean_absolute), figure(errors.largest), r_squared_text(errors)};
    if (errors.relative) {
        row.push_back(percent_text(errors.relative->median));
        row.push_back(percent_text(errors.relative->largest));
    }
    return row;
}

/// The one figure by which models are compared. Lower is better.
double deciding_error(const model_errors& errors, std::size_t target) {
    if (errors.classes) return 1 - errors.classes->accuracy;
    const output_errors& output = errors.outputs[target];
    return output.relative ? output.relative->median : output.rmse;
}

std::string describe_baseline(const baseline& simple) {
    if (simple.name == "mean") return "always predicting the mean";
    if (simple.name == "commonest") return "always predicting the commonest class";
    return fmt::format("a {} model", simple.name);
}

/// Of one label, over all the splits.
class_recall pooled_recall(std::span<const split_errors> splits, std::size_t label) {
    class_recall pooled;
    for (const split_errors& split : splits) {
        if (!split.errors.classes) continue;
        pooled.present += split.errors.classes->recalls[label].present;
        pooled.found += split.errors.classes->recalls[label].found;
    }
    return pooled;
}

std::string recall_text(class_recall recall) { return fmt::format("{} of {}", recall.found, recall.present); }

/// All the labels in their order, or else `most` of them from the lowest recall up.
std::vector<std::size_t> labels_to_list(std::span<const split_errors> splits, std::size_t count, std::size_t most) {
    std::vector<std::size_t> labels(count);
    std::iota(labels.begin(), labels.end(), 0);
    if (count <= most) return labels;
    std::ranges::sort(labels, {}, [&](std::size_t label) {
        const auto [present, found] = pooled_recall(splits, label);
        const double share = present == 0 ? std::numeric_limits<double>::infinity()
                                          : static_cast<double>(found) / static_cast<double>(present);
        return std::pair{share, label};
    });
    labels.resize(most);
    return labels;
}

}  // namespace

std::string accuracy_text(double accuracy) {
    return is_just_below_one(accuracy) ? just_below_one(accuracy) : fmt::format("{:.4f}", accuracy);
}

std::string percent_text(double share) {
    const double percent = 100 * share;
    const bool reads_better_whole = percent >= 100 && percent < 1e6;
    return reads_better_whole ? fmt::format("{:.0f}%", percent) : fmt::format("{:.3g}%", percent);
}

text_table error_table(const model_summary& summary, std::span<const split_errors> splits, std::size_t target) {
    cells heading{summary.target_name(target), "rows"};
    if (summary.is_classifier()) {
        heading.insert(heading.end(), {"accuracy", "cross-entropy"});
    } else {
        heading.insert(heading.end(), {"RMSE", "mean error", "largest error", "R^2"});
        const bool is_relative = !splits.empty() && splits.front().errors.outputs[target].relative;
        if (is_relative) heading.insert(heading.end(), {"median relative", "largest relative"});
    }
    text_table table{heading};
    for (const split_errors& split : splits) {
        table.push_back(error_row(split.name, split.errors, target));
        for (const baseline& simple : split.baselines) {
            table.push_back(error_row("baseline: " + simple.name, simple.errors, target));
        }
    }
    return table;
}

std::string baseline_warning(const model_summary& summary, std::span<const split_errors> splits, std::size_t target) {
    // A gain of less than this share of a baseline's error may be luck, and would not pay for a network anyway.
    constexpr double least_gain = 0.02;
    if (splits.empty()) return {};
    const split_errors& judged = splits.back();
    const bool is_constant = !judged.errors.classes && !judged.errors.outputs[target].r_squared;
    if (is_constant) return {};

    const double own = deciding_error(judged.errors, target);
    for (const baseline& simple : judged.baselines) {
        const double theirs = deciding_error(simple.errors, target);
        if (std::isnan(theirs) || own < (1 - least_gain) * theirs) continue;
        return fmt::format("On the {} rows, the network predicts {} {} better than {}.", judged.name,
                           in_quotes(summary.target_name(target)), own < theirs ? "hardly" : "no",
                           describe_baseline(simple));
    }
    return {};
}

text_table recall_table(const model_summary& summary, std::span<const split_errors> splits, std::size_t most_labels) {
    const std::vector<std::string>& labels = summary.outputs.front().categories;
    const bool has_total = splits.size() > 1;
    cells heading{labels.size() <= most_labels ? "recall"
                                               : fmt::format("recall, lowest {} of {}", most_labels, labels.size())};
    for (const split_errors& split : splits) heading.push_back(split.name);
    if (has_total) heading.emplace_back("all rows");

    text_table table{heading};
    for (const std::size_t label : labels_to_list(splits, labels.size(), most_labels)) {
        // The indent keeps a label such as "test" from being taken for the row of that split.
        cells row{"  " + labels[label]};
        for (const split_errors& split : splits) row.push_back(recall_text(pooled_recall({&split, 1}, label)));
        if (has_total) row.push_back(recall_text(pooled_recall(splits, label)));
        table.push_back(std::move(row));
    }
    return table;
}

}  // namespace netbake::generator
