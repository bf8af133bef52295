#pragma once

/// Fitting a network to a table.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <netbake/generator/model.hpp>
#include <netbake/generator/save.hpp>
#include <netbake/generator/table.hpp>

namespace netbake::generator::api {

/// The names that `algorithm` takes.
std::vector<std::string_view> algorithms();

struct trainer_options {
    std::optional<std::string> algorithm{};
    std::vector<std::string> set{};  ///< its parameters, each as "NAME=VALUE"
    std::optional<std::size_t> epochs{};
    std::optional<double> goal{};  ///< an error on the scaled targets
};

/// `.hidden = {automatic}` searches for the layers.
inline constexpr std::size_t automatic = std::numeric_limits<std::size_t>::max();

struct progress {
    double share_done = 0;               ///< an estimate, from 0 to 1
    std::optional<double> best_error{};  ///< so far, as the trainer measures it
    std::string description{};           ///< such as "run 2/16, epoch 40, best error 0.0012"
};

/// Each may be empty. They are called one at a time, though from any of the training threads. If one throws, training
/// ends, nothing is saved, and `train` throws the same.
struct training_callbacks {
    /// Once the tables are read: the inputs, the target, the task and, unless they are searched for, the network and
    /// the algorithm.
    std::function<void(const fact_list&)> on_start{};

    /// At most ten times a second.
    std::function<void(const progress&)> on_progress{};

    /// Asked after every epoch. Once it gives true, training ends and keeps the best model so far.
    std::function<bool()> should_stop{};

    note_handler on_note{};
};

struct train_options {
    column_options columns{};
    std::optional<std::string> task{};        ///< "regress" or "classify"
    std::vector<std::size_t> hidden{};        ///< the neurons in each layer; {0} for no layer; one of 10 where empty
    std::optional<std::string> activation{};  ///< of the hidden layers
    trainer_options trainer{};
    std::optional<model> init{};            ///< go on from its layers, weights, scaling and columns
    std::optional<std::string> scale{};     ///< "minmax", "standard" or "none"
    std::vector<std::string> log{};         ///< columns to fit as logarithms, or {"none"}; chosen where empty
    std::vector<double> split{};            ///< percentages or fractions for training, validation and test
    std::optional<table> validation{};      ///< replaces the validation share
    std::optional<table> test{};            ///< replaces the test share
    std::optional<std::string> split_by{};  ///< "rows", "blocks", "files" or a column; chosen from the data where unset
    std::vector<std::string> keep{};        ///< inputs to use even if they only count rows or time
    std::optional<std::size_t> restarts{};
    std::optional<std::uint64_t> seed{};
    std::optional<std::size_t> threads{};
    std::optional<double> time{};  ///< in seconds; then the best model so far is kept

    /// Files named here are checked before training. Their headers are measured on the table, and their reports show
    /// the course of training. If one then fails, the model alone is still saved, and the error's hint says where.
    output_options output{};

    training_callbacks callbacks{};
};

struct training_result : save_result {
    api::model model;
    fact_list outcome{};  ///< what was kept, and why training stopped
};

/// Splits the rows, scales them, trains several networks and keeps the best. One seed gives one model, whatever the
/// number of threads, unless training is cut short.
training_result train(const table& rows, const train_options& options = {});

/// Likewise on several tables with the same columns, in any order. Each is one run, and is held out whole.
training_result train(std::span<const table> tables, const train_options& options = {});

}  // namespace netbake::generator::api
