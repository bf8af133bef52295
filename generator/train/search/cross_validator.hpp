// Training and measuring the runs of a design, and charging their work to the budget. Rows and errors are in the
// network's own, scaled units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "fit/plan.hpp"
#include "search/budget.hpp"
#include "search/folds.hpp"
#include "search/hyperparameters.hpp"
#include "search/search_trainer.hpp"

namespace netbake::generator {

/// The error of a merge is estimated from the pairs among a fold's runs, so four give six times the evidence of two.
inline constexpr std::size_t runs_per_fold = 4;

/// The runs of one fold, and their mean loss on the rows held out from them.
struct fold_result {
    double alone = 0;                         ///< of one run, on average
    double merged = 0;                        ///< of the runs' merge
    std::vector<std::vector<double>> runs{};  ///< the parameters of each
};

class cross_validator {
public:
    /// `ends` is the network with no hidden layer. The rows must be in random order. They and the budget must outlive
    /// the validator. Validation rows, if there are any, are what every fold holds out.
    cross_validator(layer_shape ends, sample_rows training, sample_rows validation, const training_choices& choices,
                    search_budget& budget);

    bool classifies() const { return ends_.function == activation::softmax; }
    bool uses_adam() const { return trainer_.uses_adam(); }
    const fold_set& folds() const { return folds_; }
    std::size_t fold_count() const { return folds_.size(); }
    std::size_t sample_size() const { return sample_.count; }
    std::size_t held_out_rows() const { return folds_.held_out_rows(); }

    std::vector<layer_shape> layers_of(const hyperparameters& design) const;

    /// A small network, with no more epochs than the budget can spare.
    hyperparameters first_design(std::optional<activation> function) const;

    /// The trainer and its rules for finishing a run on all the rows.
    trainer_settings final_settings(const hyperparameters& design) const;

    /// The most work that `assess` takes on all the folds.
    double work_to_assess(const hyperparameters& design) const;

    /// The most work that `finish` takes.
    double work_to_finish(const hyperparameters& design, std::size_t members) const;

    /// How many of `members` runs to finish. On a long table, a few that learn from every row beat many that each
    /// learn from some.
    std::size_t members_to_finish(const hyperparameters& design, std::size_t members) const;

    /// Trains and measures the runs of the folds from `first` to before `end`.
    std::vector<fold_result> assess(const hyperparameters& design, std::size_t first, std::size_t end);

    /// Takes the best of the folds' runs, and trains them further on all the rows, as far as the budget goes. Returns
    /// the parameters of each.
    std::vector<std::vector<double>> finish(const hyperparameters& design, std::vector<fold_result> folds,
                                            std::size_t members);

private:
    struct run {
        trainer_settings settings;
        sample_rows rows;
        std::vector<double>* parameters;  ///< trained in place
    };

    std::size_t affordable_sample_size() const;
    std::size_t threads_that_fit(std::size_t threads) const;
    void train(std::span<const layer_shape> layers, std::span<const run> runs);

    // The constructor computes each of these from those above it.
    layer_shape ends_;
    sample_rows training_;
    std::uint64_t seed_;
    search_budget& budget_;
    search_trainer trainer_;
    sample_rows sample_;  ///< the first of the training rows, on which candidates are tried
    std::vector<value_range> input_ranges_;
    fold_set folds_;
    std::size_t threads_;
};

}  // namespace netbake::generator
