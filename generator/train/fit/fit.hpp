// From a dataset to a trained model of a given shape, in the user's units.
//
// The rows are split (split.hpp) and scaled (scaling.hpp), a trainer is chosen (plan.hpp), and the best of several runs
// is kept (restarts.hpp). A long table is sampled first (phases.hpp). search/search.hpp chooses the shape too.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fit/decades.hpp"
#include "fit/errors.hpp"
#include "fit/restarts.hpp"
#include "fit/scaling.hpp"
#include "fit/split.hpp"
#include "model/dataset.hpp"

namespace netbake::generator {

/// Keeps every model that `train` saves within the model file's size limit.
inline constexpr std::size_t parameter_limit = 10'000'000;

/// The neurons in the one hidden layer of a network whose layers are not given, as for MATLAB's `fitnet`.
inline constexpr std::size_t default_hidden_size = 10;

/// Puts hidden layers of these sizes before `ends`, which is a network with none.
std::vector<layer_shape> with_hidden_layers(layer_shape ends, std::span<const std::size_t> hidden, activation function);

/// A model with the dataset's columns and no weights yet. A target with labels gets a softmax output.
model untrained_model(const dataset& data, std::span<const std::size_t> hidden, activation function);

struct fit_options {
    bool resume = false;  ///< keep the model's weights and scaling, instead of only its shape and columns
    scaling scale = scaling::minmax;
    log_request logs{};
    split_shares shares{};
    const dataset* validation = nullptr;  ///< replaces the validation share
    const dataset* test = nullptr;        ///< replaces the test share
    training_choices training{};
    bool records_test_history = false;  ///< costs a pass over the test rows in every epoch

    std::function<void(const training_plan&)> on_start{};  ///< may be empty
    training_control control{};
};

struct fit_result {
    model trained;
    training_plan plan;  ///< of the first phase, which has the restarts
    row_split split;
    restart_results restarts;              ///< its errors are the trainer's, on scaled targets
    std::vector<split_errors> errors{};    ///< of each split that has rows, in the targets' units
    std::vector<std::string> notes{};      ///< what the user should be told
    std::vector<training_phase> phases{};  ///< those that ran

    const training_summary& chosen_run() const { return *restarts.runs[restarts.chosen]; }
};

/// Scaling comes from the training rows alone, and the test rows never affect the weights.
fit_result fit_model(const model& start, const dataset& data, const fit_options& options);

}  // namespace netbake::generator
