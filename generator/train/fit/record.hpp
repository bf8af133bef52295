#pragma once

/// Training put into words.

#include <string>
#include <utility>
#include <vector>

#include "fit/fit.hpp"

namespace netbake::generator {

/// "epoch 10 of 16 (the validation error stopped falling)"
std::string describe_stop(const training_summary& run);

/// "RMSE 1.5 on 60 rows"
std::string describe_errors(const model_errors& errors);

/// A classifier's are without `performance`, which chooses between squared errors.
std::string settings_that_apply(const trainer_settings& settings, const model& trained);

/// What a model keeps of its training. It holds no time, path or thread count, so one seed gives one file.
std::vector<std::pair<std::string, std::string>> training_record(const fit_result& result);

}  // namespace netbake::generator
