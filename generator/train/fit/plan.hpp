// Deciding how to train. Every choice but the thread counts follows from the problem alone, never from the machine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fit/trainer_settings.hpp"

namespace netbake::generator {

/// What the user asks for. Anything unset is chosen.
struct training_choices {
    std::optional<any_trainer> trainer{};
    std::vector<std::string> settings{};  ///< each NAME=VALUE
    std::optional<std::size_t> restarts{};
    std::optional<std::size_t> threads{};
    std::uint64_t seed = 1;
    std::optional<double> weight_decay{};  ///< for `trainlm`; unlike a setting, it leaves the rest of the plan open

    /// The threads that were asked for, or else one for each core.
    std::size_t thread_count() const;
};

/// The choices, with everything decided.
struct training_plan {
    trainer_settings settings;
    std::size_t restarts = 1;
    std::size_t threads = 1;  ///< the runs at a time
    std::uint64_t seed = 1;
    std::size_t threads_in_run = 1;  ///< how many share each of those runs
    bool chooses_decay = false;      ///< the weight decay is only the first to try (classifier.hpp)
};

/// Refuses a trainer that does not suit the output layer or does not fit in `memory` bytes.
training_plan plan_training(std::span<const layer_shape> layers, std::size_t rows, const training_choices& choices,
                            std::size_t memory);

/// A part of training, on so many of the training rows.
struct training_phase {
    std::size_t rows;
    training_plan plan;
};

/// `plan_training` for a start from random weights. That is one phase on all rows, unless the table is long and the
/// trainer and its settings are left to be chosen. Then the work is bounded: `trainlm` takes growing samples, with one
/// run in each phase after the first, and `adam` takes fewer epochs. With those left open, a classifier's first
/// phase also chooses the weight decay of `trainlm`.
std::vector<training_phase> plan_phases(std::span<const layer_shape> layers, std::size_t rows,
                                        const training_choices& choices, std::size_t memory);

}  // namespace netbake::generator
