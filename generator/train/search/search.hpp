// From a dataset to a model whose width, depth, activation and weight decay are chosen by cross-validation.
//
// explore.hpp chooses the designs to try, and cross_validator.hpp trains and measures several runs of each. The
// winner's best runs are trained further on all the rows, and merge.hpp makes them into one network.
//
// Where the rows prove to have next to no noise, converge.hpp offers one small network instead. fallback.hpp checks the
// result against the plain network that training gives without a search.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fit/fit.hpp"
#include "fit/record.hpp"
#include "search/budget.hpp"
#include "search/candidate.hpp"

namespace netbake::generator {

/// The most multiply-adds per call of a searched network, so that its weights in float take at most 64 KB. A table of
/// very many columns is allowed more.
inline constexpr std::size_t merged_cost_limit = 16'000;

struct search_progress {
    double done = 0;                      ///< the share of the budget
    std::size_t tried = 0;                ///< how many candidates
    const candidate* new_best = nullptr;  ///< null unless the last one tried now leads
    bool is_finishing = false;            ///< the search is over, and the winner is being trained on all the rows
};

/// Each may be empty. The first two are called from several threads at once.
struct search_control {
    std::function<bool()> is_interrupted{};
    std::function<double()> seconds_left{};  ///< replaces the budget of work
    std::function<void(const search_progress&)> on_progress{};
};

struct search_options {
    std::optional<activation> function{};  ///< searched where unset
    std::optional<double> goal{};          ///< asks for the cheapest candidate with at most this error
    double work = 20 * work_per_second;    ///< about ten seconds on two cores
    bool leaves_time_for_report = false;   ///< before a deadline
    search_control control{};
};

/// Where the network that a search keeps has come from.
enum class search_outcome {
    merged,     ///< from the runs of the best design
    converged,  ///< from one long run, since the rows have next to no noise
    widened,    ///< from one wide network, which a long table pins down better than the sample showed
    plain,      ///< from training without a search, which did clearly better
};

struct search_result {
    model trained;
    row_split split;  ///< its training rows include the validation share
    std::vector<split_errors> errors{};

    std::vector<candidate> candidates{};  ///< in the order tried
    candidate chosen{};
    search_outcome outcome = search_outcome::merged;
    std::optional<double> goal{};
    trainer_settings settings{};         ///< of the final training
    std::size_t sample_size = 0;         ///< the rows that candidates were tried on
    std::optional<std::size_t> folds{};  ///< none where a validation table took their place

    bool misses_goal() const { return goal && chosen.error() > *goal; }
};

/// Takes from `fitting` the scaling, the test share, the validation table, the seed, the threads, the trainer's kind
/// (trainlm or adam) and, as the most runs to merge, the restarts. The test rows never affect the weights.
search_result search_model(const dataset& data, const fit_options& fitting, const search_options& options);

/// "6 runs of 8-12-8-1 tansig"
std::string describe(const candidate& tried);

/// "31 candidates on 824 rows, by 5 folds"
std::string describe_effort(const search_result& result);

/// The search put into words, for the terminal and the model's record.
named_texts search_facts(const search_result& result);

}  // namespace netbake::generator
