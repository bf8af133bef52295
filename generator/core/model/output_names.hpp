#pragma once

/// What the values that a model gives are called, in predictions and where outputs are chosen by name.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"
#include "model/probabilities.hpp"
#include "support/error.hpp"

namespace netbake::generator {

inline constexpr std::string_view probability_prefix = "p_";
inline constexpr std::string_view score_prefix = "score_";

/// What stands before each label in the names of a classifier's columns: "p_" if they are probabilities, and "score_"
/// otherwise.
std::string_view class_column_prefix(const model& classifier);

/// The columns that a prediction has. A classifier's are one for each class, and then the label.
std::vector<std::string> prediction_column_names(const model& known);

/// The error for an output that was asked for by a name which is not among `names`.
error no_such_output(const std::string& wanted, std::span<const std::string> names);

}  // namespace netbake::generator
