#pragma once

#include <string>
#include <vector>

#include "emit/program.hpp"
#include "emit/trial.hpp"

namespace netbake::generator {

/// A name for each value of a row. A category's is "column=category".
std::vector<std::string> value_names(const std::vector<column>& columns);

/// One sentence on how closely the emitted code follows the model.
std::vector<std::string> describe_accuracy(const program& code, const trial& measured);

/// The comment that an emitted file opens with: what it is, its inputs and outputs, its accuracy and its footprint.
std::string describe_model(const model& source, const program& code, const trial& measured, std::string_view name);

}  // namespace netbake::generator
