// Fitting one small, smooth network as closely as it will go, to rows that have little or no noise.
//
// On such rows the error keeps falling for thousands of trainlm's epochs, so one long run beats any merge of short
// ones. A few shapes and activations race by successive halving (Jamieson and Talwalkar 2016): after each round the
// worse half drop out, and the others go on from where they are. Rows and errors are in the network's own, scaled
// units.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "fit/trainer_settings.hpp"
#include "search/budget.hpp"
#include "search/candidate.hpp"

namespace netbake::generator {

struct convergence_task {
    layer_shape ends;  ///< the network with no hidden layer; its outputs are linear
    sample_rows training;
    sample_rows held_out;                  ///< at least one row
    double work = 0;                       ///< the most to take from the budget
    std::size_t cost_limit = 0;            ///< the most multiply-adds per call
    std::optional<activation> function{};  ///< raced where unset
    std::optional<double> goal{};          ///< asks for the cheapest network with at most this error
    std::uint64_t seed = 1;
    std::size_t threads = 1;           ///< they never change the result
    std::function<void()> on_round{};  ///< may be empty
};

struct converging_network {
    candidate tried;  ///< its shape, its epochs so far, its cost, and its mean squared error on the held-out rows
    std::vector<double> parameters{};
    trainer_settings settings{trainlm{}};  ///< with the damping and the weight decay that it has come to
    bool has_settled = false;              ///< more epochs on the same rows would gain nothing
};

/// The networks that were tried, with the best first. There are none if the limit on cost allows no hidden layer.
std::vector<converging_network> converge(const convergence_task& task, search_budget& budget);

/// One network of two hidden layers, as wide as the work can train, for rows so many that they leave no work for a
/// race. It ends with a few epochs on `all_rows`, after its error is measured. Nothing if the limit on cost allows
/// none.
std::optional<converging_network> converge_widest(const convergence_task& task, sample_rows all_rows,
                                                  search_budget& budget);

/// Trains the network further with what is left of the budget, on rows that may include those that were held out.
/// Where there are too many for that, it takes the first of them.
void converge_further(converging_network& network, sample_rows rows, std::size_t threads, search_budget& budget);

}  // namespace netbake::generator
