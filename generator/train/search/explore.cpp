#include "search/explore.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "search/ranking.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"

namespace netbake::generator {
namespace {

// These are heuristics. To judge a change to one, compare the tables of scripts/accuracy before and after it.

/// Without a deadline to fill, the search ends after this many candidates in a row that are no better.
constexpr std::size_t patience = 60;

/// After so many folds, a candidate goes on only if it would lead with its error scaled by `allowance`. An estimate
/// from few folds is noisy, so it gets more of the benefit of the doubt.
struct race_round {
    std::size_t folds;
    double allowance;
};
constexpr std::array<race_round, 2> race_rounds{{{1, 0.85}, {2, 0.94}}};

/// Steps are taken from this many of the best candidates, and from the others only if those have none left.
constexpr std::size_t parent_count = 8;

/// In choosing a step, its parent's score is a measured fact, and so counts for more than its expected change.
constexpr double parent_weight = 2;

/// The price, in the logarithm of the error, of a step that would take the whole budget.
constexpr double work_weight = 0.2;

/// One lucky result does not make a step the only one taken, and one bad result does not rule it out.
constexpr double best_expected_change = -0.15;
constexpr double worst_expected_change = 0.04;

/// At most this share of the budget is kept back for the winner's final training.
constexpr double share_for_finishing = 0.35;

/// trainlm's work grows with the cube of the parameters. Beyond this, one run would take the whole default budget.
constexpr std::size_t most_parameters_for_trainlm = 2000;

/// A table of very many columns may have a hidden layer this wide, whatever merged_cost_limit says.
constexpr std::size_t always_allowed_width = 64;

std::size_t cost_limit(const candidate& tried) {
    const std::size_t columns = tried.layers.front().inputs + tried.layers.back().neurons;
    return std::max(merged_cost_limit, always_allowed_width * columns);
}

/// Solves error = bias + variance / m from its two known points: one run, and the merge of a fold's runs.
void estimate_errors(candidate& tried, std::span<const fold_result> folds) {
    double alone = 0;
    double merged = 0;
    for (const fold_result& fold : folds) {
        alone += fold.alone / static_cast<double>(folds.size());
        merged += fold.merged / static_cast<double>(folds.size());
    }
    const double variance_left_in_merge = std::max(alone - merged, 0.0) / (runs_per_fold - 1);
    // One wild run could make the bias look as low as it likes, so it is at least half the merge's error.
    tried.bias = std::max(merged - variance_left_in_merge, merged / 2);
    tried.variance = std::max(alone - tried.bias, 0.0);
}

void scale_errors(candidate& tried, double factor) {
    tried.bias *= factor;
    tried.variance *= factor;
}

class explorer {
public:
    explorer(cross_validator& validator, const search_budget& budget, const search_options& options,
             std::size_t most_members)
        : validator_(validator),
          budget_(budget),
          options_(options),
          most_members_(std::min(most_members, runs_per_fold * validator.fold_count())),
          steps_(search_steps(!options.function, options.goal.has_value())),
          ranking_(options.goal, validator.classifies(), validator.held_out_rows()) {}

    exploration run(const new_best_observer& on_new_best) {
        try_first_design();
        bool is_new_best = true;
        while (true) {
            show_progress(is_new_best);
            if (is_new_best && !on_new_best(found_)) break;
            if (is_out_of_patience() || budget_.must_stop()) break;
            const std::optional<proposal> next = propose();
            if (!next) break;
            is_new_best = try_proposal(*next);
        }
        return std::move(found_);
    }

private:
    struct proposal {
        hyperparameters design;
        search_step* step;  ///< the one that led to it
    };

    const candidate& best() const { return found_.candidates[found_.best]; }
    double score_as_parent(const candidate& tried) const { return ranking_.score_as_parent(tried, best()); }
    candidate untried(const hyperparameters& design) const { return {design, validator_.layers_of(design)}; }

    bool is_out_of_patience() const { return !budget_.is_timed() && found_.candidates.size() - found_.best > patience; }

    void show_progress(bool is_new_best) const {
        if (!options_.control.on_progress) return;
        options_.control.on_progress({.done = budget_.share_spent(),
                                      .tried = found_.candidates.size(),
                                      .new_best = is_new_best ? &best() : nullptr});
    }

    /// Chooses how many of the candidate's runs to merge.
    candidate with_best_members(candidate tried) const {
        if (tried.design.hidden.empty()) return tried;  // every run of a linear model ends alike
        while (tried.most_members < most_members_ && tried.cost(tried.most_members + 1) <= cost_limit(tried)) {
            ++tried.most_members;
        }
        for (candidate other = tried; other.members <= tried.most_members; ++other.members) {
            if (ranking_.beats(other, tried)) tried.members = other.members;
        }
        return tried;
    }

    /// The first candidate is measured however early the search is stopped, so that there is a model to keep.
    void try_first_design() {
        candidate first = untried(validator_.first_design(options_.function));
        tried_designs_.insert(first.design);
        found_.best_folds = validator_.assess(first.design, 0, validator_.fold_count());
        estimate_errors(first, found_.best_folds);
        if (!std::isfinite(first.error())) {
            throw error("the search cannot start: the error of its first network is not finite",
                        fmt::format("keep the default {}, and look for a stray extreme value", option_text("scale")));
        }
        found_.candidates.push_back(with_best_members(first));
    }

    bool is_worth_trying(const hyperparameters& design) const {
        if (tried_designs_.contains(design)) return false;
        const candidate fresh = untried(design);
        if (!validator_.uses_adam() && count_parameters(fresh.layers) > most_parameters_for_trainlm) return false;
        if (ranking_.meets_goal(best())) return fresh.cost() < best().cost();
        return fresh.cost() <= cost_limit(fresh);
    }

    /// Each candidate's score as a parent and its index, with the best first.
    std::vector<std::pair<double, std::size_t>> ranked_parents() const {
        std::vector<std::pair<double, std::size_t>> parents;
        parents.reserve(found_.candidates.size());
        for (const candidate& tried : found_.candidates) parents.emplace_back(score_as_parent(tried), parents.size());
        std::ranges::sort(parents);
        return parents;
    }

    /// The most promising step that the budget allows, or nothing if there is none.
    std::optional<proposal> propose() {
        const double work_to_finish = validator_.work_to_finish(best().design, best().members);
        const double spare_work = budget_.left() - std::min(work_to_finish, share_for_finishing * budget_.total());

        std::optional<proposal> chosen;
        double lowest_score = std::numeric_limits<double>::infinity();
        const auto parents = ranked_parents();
        for (std::size_t place = 0; place < parents.size(); ++place) {
            if (chosen && place >= parent_count) break;
            const auto [parent_score, parent] = parents[place];
            for (search_step& step : steps_) {
                const std::optional<hyperparameters> design = step.from(found_.candidates[parent].design);
                if (!design || !is_worth_trying(*design)) continue;
                const double work = validator_.work_to_assess(*design);
                const double score =
                    parent_weight * parent_score + step.expected_change + work_weight * work / budget_.total();
                if (work > spare_work || score >= lowest_score) continue;
                lowest_score = score;
                chosen = {*design, &step};
            }
        }
        return chosen;
    }

    /// Some folds are harder than others. So errors on the first few are scaled by the factor that takes the best
    /// candidate's error on those folds to its error on all.
    candidate extrapolated(const hyperparameters& design, std::span<const fold_result> folds) const {
        candidate best_on_these_folds = best();
        estimate_errors(best_on_these_folds, std::span(found_.best_folds).first(folds.size()));

        candidate tried = untried(design);
        estimate_errors(tried, folds);
        scale_errors(tried, ranking_.floored(best().error()) / ranking_.floored(best_on_these_folds.error()));
        tried.is_complete = folds.size() == validator_.fold_count();
        return tried;
    }

    /// Returns the results of the folds on which the design was tried before it fell behind, or of them all.
    std::vector<fold_result> race(const hyperparameters& design) {
        std::vector<fold_result> folds;
        const auto assess_up_to = [&](std::size_t end) {
            if (folds.size() >= end) return;
            std::ranges::move(validator_.assess(design, folds.size(), end), std::back_inserter(folds));
        };
        for (const race_round& round : race_rounds) {
            assess_up_to(round.folds);
            candidate at_its_best = extrapolated(design, folds);
            scale_errors(at_its_best, round.allowance);
            if (budget_.must_stop() || !ranking_.beats(with_best_members(at_its_best), best())) return folds;
        }
        assess_up_to(validator_.fold_count());
        return folds;
    }

    /// Returns whether it is the new best.
    bool try_proposal(const proposal& next) {
        tried_designs_.insert(next.design);
        std::vector<fold_result> folds = race(next.design);
        candidate tried = with_best_members(extrapolated(next.design, folds));
        if (budget_.must_stop() || !std::isfinite(tried.error())) return false;

        // If it was tried for being cheap, and misses the goal even merged, it is recorded at its cheapest.
        if (ranking_.meets_goal(best()) && !ranking_.meets_goal(tried)) tried.members = 1;

        // A step that pays is soon taken again, and one that does not is put off.
        const double change = score_as_parent(tried) - score_as_parent(best());
        next.step->expected_change = std::clamp(change, best_expected_change, worst_expected_change);

        const bool is_new_best = tried.is_complete && ranking_.beats(tried, best());
        if (is_new_best) {
            found_.best = found_.candidates.size();
            found_.best_folds = std::move(folds);
        }
        found_.candidates.push_back(std::move(tried));
        return is_new_best;
    }

    cross_validator& validator_;
    const search_budget& budget_;
    const search_options& options_;
    std::size_t most_members_;
    std::vector<search_step> steps_;
    candidate_ranking ranking_;
    std::set<hyperparameters> tried_designs_{};
    exploration found_{};
};

}  // namespace

std::vector<double> exploration::best_errors() const {
    std::vector<double> errors;
    candidate on_one_fold = candidates[best];
    for (const fold_result& fold : best_folds) {
        estimate_errors(on_one_fold, {&fold, 1});
        errors.push_back(on_one_fold.error());
    }
    return errors;
}

exploration explore(cross_validator& validator, const search_budget& budget, const search_options& options,
                    std::size_t most_members, const new_best_observer& on_new_best) {
    return explorer(validator, budget, options, most_members).run(on_new_best);
}

}  // namespace netbake::generator
