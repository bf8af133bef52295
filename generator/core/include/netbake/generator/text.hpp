#pragma once

/// Summaries and measures as words and tables. The command line and the reports both print these, so they agree.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <netbake/generator/measures.hpp>
#include <netbake/generator/summary.hpp>

namespace netbake::generator {

/// Rows of cells. The first row is the heading.
using text_table = std::vector<std::vector<std::string>>;

/// "speed, island (Biscoe, Dream)", or "3, unnamed" where there are only values.
std::string describe_columns(const std::vector<column_summary>& columns, std::size_t value_count);

/// The inputs and the outputs.
fact_list column_facts(const model_summary& summary);

text_table layer_table(const model_summary& summary);

text_table size_table(std::span<const code_size> sizes);

/// Four decimals, or as many more as it takes not to round up to 1.
std::string accuracy_text(double accuracy);

/// "1.25%" for 0.0125.
std::string percent_text(double share);

/// The errors in one target, with a row for each split and then for each baseline.
text_table error_table(const model_summary& summary, std::span<const split_errors> splits, std::size_t target);

/// A sentence, if the network does no better or hardly better than a baseline in this target. Otherwise it is empty.
std::string baseline_warning(const model_summary& summary, std::span<const split_errors> splits, std::size_t target);

/// A classifier's rows that are found, of those present, for each label: in each split, and in all of them together.
/// Of more than `most_labels` it lists those with the lowest recall, and its heading says so.
text_table recall_table(const model_summary& summary, std::span<const split_errors> splits, std::size_t most_labels);

/// The targets that get pictures and fault figures, in their order: all, or of many the ones with the lowest R^2.
std::vector<std::size_t> featured_targets(const model_summary& summary, const model_errors& errors);

/// A sentence that says which targets are featured, or nothing if all are.
std::string describe_featured(const model_summary& summary, const model_errors& errors);

/// The unit of `fault_errors`.
std::string fault_measure(const model_summary& summary);

/// "RMSE on 60 rows", and what was left out.
std::string describe_faults(const model_summary& summary, const fault_tolerance& faults);

/// A row for each fault, and a column for each of these targets.
text_table fault_table(const model_summary& summary, const fault_tolerance& faults,
                       std::span<const std::size_t> targets);

}  // namespace netbake::generator
