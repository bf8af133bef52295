#pragma once

/// Training and measuring the runs of a design. Rows and errors are in the network's own, scaled units.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "fit/plan.hpp"
#include "fit/rows.hpp"
#include "search/budget.hpp"
#include "search/design.hpp"

namespace netbake::generator {

/// The runs on each fold. The error of a merge is estimated from their pairs, so four give six times the evidence of
/// two.
inline constexpr std::size_t runs_per_fold = 4;

/// Each fold holds out one part of the rows in this many.
inline constexpr std::size_t fold_parts = 5;

/// Some runs' mean loss on the rows held out from them.
struct fold_result {
    double alone = 0;   ///< of one run, on average
    double merged = 0;  ///< of the runs' merge
    std::vector<std::vector<double>> runs{};
};

class workshop {
public:
    /// `ends` is the network with no hidden layer. The rows must be in random order, and outlive the workshop.
    /// Validation rows, if there are any, are what every fold holds out.
    workshop(layer_shape ends, sample_rows training, sample_rows validation, const training_choices& choices,
             search_budget& budget);

    bool classifies() const { return ends_.function == activation::softmax; }
    bool uses_adam() const { return uses_adam_; }
    std::size_t fold_count() const { return folds_.size(); }
    std::size_t sample_size() const { return sample_size_; }
    std::size_t held_out_rows() const { return held_out_rows_; }

    std::vector<layer_shape> layers_of(const hyperparameters& design) const;
    hyperparameters first_design(std::optional<activation> function) const;

    /// The trainer and its rules for a run on all the rows.
    trainer_settings final_settings(const hyperparameters& design) const {
        return settings_for(design, training_.count, true);
    }

    double work_to_assess(const hyperparameters& design) const;
    double work_to_finish(const hyperparameters& design, std::size_t members) const;

    /// Trains the runs of the folds from `first` to before `end`.
    std::vector<fold_result> assess(const hyperparameters& design, std::size_t first, std::size_t end);

    /// Takes the best of the folds' runs, and trains them further on all the rows, as far as the budget goes.
    std::vector<std::vector<double>> finish(const hyperparameters& design, std::vector<fold_result> folds,
                                            std::size_t members);

private:
    struct fold {
        sample_rows training, held_out;
    };
    struct run {
        trainer_settings settings;
        sample_rows rows;
        std::vector<double>* parameters;
    };

    sample_rows part_of(sample_rows rows, std::size_t first, std::size_t count) const;
    void make_folds(sample_rows validation);
    trainer_settings settings_for(const hyperparameters& design, std::size_t rows, bool is_final) const;
    double epoch_work(std::span<const layer_shape> layers, std::size_t rows) const;
    double row_work(std::span<const layer_shape> layers) const { return epoch_work(layers, 1) - epoch_work(layers, 0); }
    void train(std::span<const layer_shape> layers, std::span<const run> runs);

    layer_shape ends_;
    sample_rows training_;
    std::uint64_t seed_;
    std::size_t threads_;
    search_budget& budget_;
    bool uses_adam_ = false;
    std::size_t sample_size_ = 0, held_out_rows_ = 0;
    row_set sample_twice_{};  ///< so that the rows outside any fold are one stretch
    std::vector<value_range> input_ranges_{};
    std::vector<fold> folds_{};
};

}  // namespace netbake::generator
