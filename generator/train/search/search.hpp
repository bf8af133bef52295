#pragma once

/// From a dataset to a model whose width, depth, activation and weight decay are chosen by cross-validation.

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fit/fit.hpp"
#include "search/budget.hpp"
#include "search/candidate.hpp"

namespace netbake::generator {

/// Multiply-adds per call. A table of very many columns may have 64 for each instead.
inline constexpr std::size_t merged_cost_limit = 16'000;

struct search_progress {
    double done = 0;  ///< the share of the budget
    std::size_t tried = 0;
    const candidate* new_best = nullptr;
    bool is_finishing = false;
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
    double work = 20 * work_per_second;
    bool leaves_time_for_report = false;
    search_control control{};
};

struct search_result {
    model trained;
    row_split split;  ///< its training rows include the validation share
    std::vector<split_errors> errors{};

    std::vector<candidate> candidates{};
    candidate chosen{};
    std::optional<double> goal{};
    trainer_settings settings{};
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
std::vector<std::pair<std::string, std::string>> search_facts(const search_result& result);

}  // namespace netbake::generator
