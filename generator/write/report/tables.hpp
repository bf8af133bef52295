#pragma once

/// Facts and figures as plain text, for both the terminal and the report.

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fit/fit.hpp"
#include "report/faults.hpp"

namespace netbake::generator {

/// The first row is the header.
using text_table = std::vector<std::vector<std::string>>;
using fact_list = std::vector<std::pair<std::string, std::string>>;

/// A classifier has one target, however many labels.
inline std::size_t target_count(const model& known) { return known.is_classifier() ? 1 : known.network.output_count(); }

std::string target_name(const model& known, std::size_t target);

/// "speed, island (Biscoe, Dream)"
std::string list_columns(const std::vector<column>& columns);

/// The weights and biases of all the dense layers.
std::size_t parameter_total(const graph& network);

fact_list column_facts(const model& known);
fact_list cost_facts(const model& known, precision number_type);
text_table layer_table(const graph& network);

/// A line for each split.
text_table error_table(const model& fitted, std::span<const split_errors> splits, std::size_t target);

/// The unit of `fault_errors`.
inline std::string fault_measure(const model& fitted) { return fitted.is_classifier() ? "% misclassified" : "RMSE"; }

/// "RMSE on 60 rows", and what was left out.
std::string describe_faults(const model& fitted, const fault_tolerance& faults);

/// A line for each fault, and a column for each of these targets.
text_table fault_table(const model& fitted, const fault_tolerance& faults, std::span<const std::size_t> targets);

/// The targets that get pictures and fault figures: all, or else those with the lowest R^2, in their order.
std::vector<std::size_t> featured_targets(const model& fitted, const model_errors& errors);

/// A sentence that says so, or nothing if all are featured.
std::string describe_featured(const model& fitted, const model_errors& errors);

}  // namespace netbake::generator
