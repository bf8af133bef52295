// How a search trains its runs: with which trainer and settings, and at what expected work.
//
// trainlm's settings and the first design were chosen by cross-validation on the training rows of the Concrete, Airfoil
// and Energy tables of docs/accuracy.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "fit/plan.hpp"
#include "search/hyperparameters.hpp"

namespace netbake::generator {

enum class training_stage {
    from_random_weights,
    finishing,  ///< from weights that were trained on a fold
};

/// In the units of search_budget.
double trainlm_epoch_work(std::span<const layer_shape> layers, std::size_t rows);

class search_trainer {
public:
    /// `ends` is the network with no hidden layer. Only the kind of trainer and the seed are taken from the choices.
    search_trainer(layer_shape ends, const training_choices& choices);

    /// Otherwise it is trainlm.
    bool uses_adam() const { return uses_adam_; }

    /// Where the search starts.
    hyperparameters small_design(std::optional<activation> function) const;

    /// Stands for the designs to come, in deciding how many rows they can be tried on.
    hyperparameters typical_design() const;

    trainer_settings settings_for(const hyperparameters& design, std::size_t rows, training_stage stage) const;

    /// In the units of search_budget.
    double epoch_work(std::span<const layer_shape> layers, std::size_t rows) const;

    /// What one more row adds to that.
    double row_work(std::span<const layer_shape> layers) const { return epoch_work(layers, 1) - epoch_work(layers, 0); }

private:
    layer_shape ends_;
    std::uint64_t seed_;
    bool uses_adam_;
};

}  // namespace netbake::generator
