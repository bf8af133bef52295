#include "search/explore.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>

#include "support/error.hpp"

namespace netbake::generator {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Without a deadline to fill, the search ends after this many candidates in a row that are no better.
constexpr std::size_t patience = 60;

/// After this many folds, a candidate goes on only if it would lead with its error scaled by `benefit`.
struct heat {
    std::size_t folds;
    double benefit;
};
constexpr std::array<heat, 2> heats{{{1, 0.85}, {2, 0.94}}};

/// The mean of m runs has the error bias + variance / m, so one run and the merge of a fold's runs give both.
void estimate(candidate& tried, std::span<const fold_result> folds) {
    double alone = 0, merged = 0;
    for (const fold_result& each : folds) {
        alone += each.alone / static_cast<double>(folds.size());
        merged += each.merged / static_cast<double>(folds.size());
    }
    // A wild run can make the bias look as low as it likes.
    tried.bias = std::max(merged - std::max(alone - merged, 0.0) / (runs_per_fold - 1), merged / 2);
    tried.variance = std::max(alone - tried.bias, 0.0);
}

/// An error too small to be worth any cost, unless a goal asks for it.
double negligible_error(bool classifies) { return classifies ? 0.02 : 1e-10; }

void scale_errors(candidate& tried, double factor) { tried.bias *= factor, tried.variance *= factor; }

class explorer {
public:
    explorer(workshop& shop, const search_budget& budget, const search_options& options, std::size_t most_members)
        : shop_(shop),
          budget_(budget),
          options_(options),
          most_members_(std::min(most_members, runs_per_fold * shop.fold_count())),
          steps_(design_steps(!options.function, options.goal.has_value())),
          price_of_cost_(options.goal ? 1e-3 : 0.25 / std::sqrt(static_cast<double>(shop.held_out_rows()))),
          negligible_(options.goal ? 1e-16 : negligible_error(shop.classifies())) {}

    exploration run(const std::function<void(const candidate&)>& on_new_best) {
        begin();
        for (bool is_new_best = true;;) {
            if (is_new_best) on_new_best(best());
            if (options_.control.on_progress)
                options_.control.on_progress(
                    {budget_.share_spent(), found_.candidates.size(), is_new_best ? &best() : nullptr});
            const bool is_stuck = !budget_.is_timed() && found_.candidates.size() - found_.best > patience;
            const std::optional<proposal> next = is_stuck || budget_.must_stop() ? std::nullopt : propose();
            if (!next) return std::move(found_);
            is_new_best = attempt(*next);
        }
    }

private:
    struct proposal {
        hyperparameters design;
        design_step* step;
    };

    const candidate& best() const { return found_.candidates[found_.best]; }
    bool meets_goal(const candidate& each) const { return options_.goal && each.error() <= *options_.goal; }

    /// Lower is better. The fewer rows are held out, the more of a small gain is luck, and the more cost counts.
    double merit(const candidate& each) const {
        return std::log(each.error() + negligible_) + price_of_cost_ * std::log(static_cast<double>(each.cost()));
    }

    /// Lower is better: what meets the goal comes first, the cheapest foremost.
    std::tuple<double, double> rank(const candidate& each) const {
        return {meets_goal(each) ? static_cast<double>(each.cost()) : infinity, merit(each)};
    }

    /// Lower is better to go on from. Once the goal is met, a cheaper network that nearly meets it is a good lead.
    double appeal(const candidate& each) const {
        if (!meets_goal(best())) return merit(each);
        const double miss = std::log((each.error(1) + negligible_) / (options_.goal.value_or(0) + negligible_));
        const double alone = 0.3 * std::log(static_cast<double>(each.cost(1))) + std::max(miss, 0.0);
        return meets_goal(each) ? std::min(alone, 0.3 * std::log(static_cast<double>(each.cost()))) : alone;
    }

    static std::size_t cost_limit(const candidate& each) {
        return std::max(merged_cost_limit, 64 * (each.layers.front().inputs + each.layers.back().neurons));
    }

    candidate untried(const hyperparameters& design) const { return {design, shop_.layers_of(design)}; }

    candidate with_best_members(candidate tried) const {
        if (tried.design.hidden.empty()) return tried;  // every run of a linear model ends alike
        while (tried.most_members < most_members_ && tried.cost(tried.most_members + 1) <= cost_limit(tried))
            ++tried.most_members;
        for (candidate other = tried; other.members <= tried.most_members; ++other.members) {
            if (rank(other) < rank(tried)) tried.members = other.members;
        }
        return tried;
    }

    /// The first candidate is measured however early the search is stopped, so that there is a model to keep.
    void begin() {
        candidate first = untried(shop_.first_design(options_.function));
        tried_.insert(first.design);
        found_.best_folds = shop_.assess(first.design, 0, shop_.fold_count());
        estimate(first, found_.best_folds);
        if (!std::isfinite(first.error())) {
            throw error("the search cannot start: the error of its first network is not finite",
                        "keep the default --scale, and look for a stray extreme value");
        }
        found_.candidates.push_back(with_best_members(first));
    }

    bool is_worth_trying(const hyperparameters& design) const {
        const candidate fresh = untried(design);
        const bool fits_trainer = shop_.uses_adam() || count_parameters(fresh.layers) <= 2000;
        return fits_trainer && (meets_goal(best()) ? fresh.cost() < best().cost() : fresh.cost() <= cost_limit(fresh));
    }

    /// The most promising step that the budget allows, from one of the best few candidates that have any left.
    std::optional<proposal> propose() {
        std::vector<std::pair<double, std::size_t>> parents;
        parents.reserve(found_.candidates.size());
        for (const candidate& each : found_.candidates) parents.emplace_back(appeal(each), parents.size());
        std::ranges::sort(parents);

        const double to_finish = std::min(shop_.work_to_finish(best().design, best().members), 0.35 * budget_.total());
        const double spare = budget_.left() - to_finish;
        std::optional<proposal> chosen;
        double lowest = infinity;
        for (std::size_t k = 0; k < parents.size() && (k < 8 || !chosen); ++k) {
            for (design_step& step : steps_) {
                const std::optional<hyperparameters> design = step.from(found_.candidates[parents[k].second].design);
                if (!design || tried_.contains(*design) || !is_worth_trying(*design)) continue;
                const double work = shop_.work_to_assess(*design);
                const double outlook = 2 * parents[k].first + step.promise + 0.2 * work / budget_.total();
                if (work > spare || outlook >= lowest) continue;
                lowest = outlook;
                chosen = {*design, &step};
            }
        }
        return chosen;
    }

    /// Some folds are harder than others, so an error on a few is scaled as the best candidate's would have to be.
    candidate extrapolate(candidate tried, std::span<const fold_result> folds) const {
        estimate(tried, folds);
        candidate best_so_far = best();
        estimate(best_so_far, std::span(found_.best_folds).first(folds.size()));
        scale_errors(tried, (best().error() + negligible_) / (best_so_far.error() + negligible_));
        tried.is_complete = folds.size() == shop_.fold_count();
        return tried;
    }

    std::vector<fold_result> race(const hyperparameters& design) {
        std::vector<fold_result> folds;
        const auto run_until = [&](std::size_t end) {
            if (folds.size() < end)
                std::ranges::move(shop_.assess(design, folds.size(), end), std::back_inserter(folds));
        };
        for (const auto [count, benefit] : heats) {
            run_until(count);
            candidate hopeful = extrapolate(untried(design), folds);
            scale_errors(hopeful, benefit);
            if (budget_.must_stop() || !(rank(with_best_members(hopeful)) < rank(best()))) return folds;
        }
        run_until(shop_.fold_count());
        return folds;
    }

    /// Returns whether it is the new best. A step that pays is soon taken again, and one that does not is put off.
    bool attempt(const proposal& next) {
        tried_.insert(next.design);
        std::vector<fold_result> folds = race(next.design);
        candidate tried = with_best_members(extrapolate(untried(next.design), folds));
        if (budget_.must_stop() || !std::isfinite(tried.error())) return false;

        if (meets_goal(best()) && !meets_goal(tried)) tried.members = 1;  // it was tried for being cheap
        next.step->promise = std::clamp(appeal(tried) - appeal(best()), -0.15, 0.04);
        const bool leads = tried.is_complete && rank(tried) < rank(best());
        found_.candidates.push_back(tried);
        if (leads) found_.best = found_.candidates.size() - 1, found_.best_folds = std::move(folds);
        return leads;
    }

    workshop& shop_;
    const search_budget& budget_;
    const search_options& options_;
    std::size_t most_members_;
    std::vector<design_step> steps_;
    double price_of_cost_;
    double negligible_;
    std::set<hyperparameters> tried_{};
    exploration found_{};
};

}  // namespace

exploration explore(workshop& shop, const search_budget& budget, const search_options& options,
                    std::size_t most_members, const std::function<void(const candidate&)>& on_new_best) {
    return explorer(shop, budget, options, most_members).run(on_new_best);
}

}  // namespace netbake::generator
