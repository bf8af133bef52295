// Training put into words, for the terminal and for the record that a model keeps of how it was made.
//
// The record holds no time, path or thread count, so that one seed gives one file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fit/fit.hpp"

namespace netbake::generator {

/// Entries such as {"seed", "1"}, in the order in which they are shown.
using named_texts = std::vector<std::pair<std::string, std::string>>;

/// "epoch 10 of 16 (the validation error stopped falling)"
std::string describe_stop(const training_summary& run);

/// "7.1e-05, chosen on the validation rows". Nothing if the weight decay was not open to choice.
std::optional<std::string> describe_decay(const fit_result& result);

/// "RMSE 1.5 on 60 rows"
std::string describe_errors(const model_errors& errors);

/// Adds the trainer's settings, what it minimised, and the seed.
void record_setup(named_texts& record, const trainer_settings& settings, std::uint64_t seed, const model& trained);

/// Adds what was held out whole, and why.
void record_split(named_texts& record, const row_split& split);

/// Adds an entry for each split.
void record_errors(named_texts& record, std::span<const split_errors> errors);

/// The whole record of a plain fit.
named_texts training_record(const fit_result& result);

}  // namespace netbake::generator
