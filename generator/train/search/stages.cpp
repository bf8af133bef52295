#include "search/stages.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "fit/errors.hpp"
#include "search/converge.hpp"
#include "search/explore.hpp"
#include "search/fallback.hpp"
#include "search/ranking.hpp"

namespace netbake::generator {
namespace {

/// More members would take little more off the variance.
constexpr std::size_t default_most_members = 16;

/// Rows have next to no noise if a candidate leaves less than this share of the targets' variance on held-out rows.
/// Of the tables in docs/accuracy.md, Energy comes closest, with about three times as much.
constexpr double most_unexplained_share = 1e-3;

/// The share of the remaining budget for the race of converging networks. The rest is for its winner, or for exploring.
constexpr double share_for_converging = 0.45;

/// Exploring ends if a converged network has at most this share of the best candidate's error. A smaller lead, as at a
/// kink or with slight noise, may yet be made up by merging.
constexpr double decisive_error_ratio = 0.1;

/// From so many rows on, a table supports far more weights than the sample that candidates are tried on. A wide network
/// then gets this share of the budget. Beyond the most rows, it would have to be narrow again.
constexpr std::size_t rows_in_long_table = 20'000;
constexpr std::size_t most_rows_for_wide_network = 50'000;
constexpr double share_for_wide_network = 0.35;

/// Roughly how long it takes to measure the model on the whole table, and to save it. The constants are fitted to
/// timings.
double closing_seconds(const candidate& best, std::size_t rows, bool has_report) {
    constexpr double work_per_neuron = 100;
    constexpr double overhead_per_row = 4000;
    constexpr double seconds_to_save_a_weight = 2e-6;

    double neurons = 0;
    for (const layer_shape& layer : merged_layers(best.layers, best.members)) {
        neurons += static_cast<double>(layer.neurons);
    }
    const auto weights = static_cast<double>(best.cost());
    const double saving = seconds_to_save_a_weight * weights;
    const double work_per_row = weights + work_per_neuron * neurons + overhead_per_row;
    const double one_pass = static_cast<double>(rows) * work_per_row / work_per_second;
    if (!has_report) return saving + one_pass;

    // A report passes over the table twice more. It also knocks out each neuron and adds noise to the weights, on as
    // many rows as take half a second.
    const double fault_trials = std::min(0.15 * one_pass * (neurons + 100), 0.5);
    return saving + 3 * one_pass + fault_trials;
}

/// The variance of the targets, averaged over them.
double mean_variance(const row_set& rows) {
    const std::size_t targets = rows.targets.size() / rows.count;
    std::vector<double> means(targets);
    for (std::size_t i = 0; i < rows.targets.size(); ++i) {
        means[i % targets] += rows.targets[i] / static_cast<double>(rows.count);
    }
    double sum = 0;
    for (std::size_t i = 0; i < rows.targets.size(); ++i) sum += std::pow(rows.targets[i] - means[i % targets], 2);
    return sum / static_cast<double>(rows.targets.size());
}

/// The stages of one search, on rows that are in the network's units.
class searcher {
public:
    searcher(layer_shape ends, const split_sets& sets, const dataset& data, const fit_options& fitting,
             const search_options& options)
        : ends_(ends),
          sets_(sets),
          data_(data),
          fitting_(fitting),
          options_(options),
          budget_(options.work, fitting.training.thread_count(), options.control.seconds_left,
                  options.control.is_interrupted),
          validator_(ends, sets.training.view(), sets.validation.view(), fitting.training, budget_),
          ranking_(options.goal, validator_.classifies(), validator_.held_out_rows()),
          target_variance_(mean_variance(sets.training)) {}

    /// As `search_stack`.
    void run(layer_stack& stack, search_result& result) {
        const std::size_t most_members = fitting_.training.restarts.value_or(default_most_members);
        std::optional<converging_network> wide = train_wide_network();
        search_options exploring = options_;
        exploring.control.on_progress = [this](const search_progress& progress) { show_exploring(progress); };
        exploration found = explore(validator_, budget_, exploring, most_members,
                                    [this](const exploration& so_far) { return on_new_best(so_far); });
        result.candidates = found.candidates;
        for (const converging_network& each : converged_) result.candidates.push_back(each.tried);
        result.sample_size = validator_.sample_size();
        if (fitting_.validation == nullptr) result.folds = validator_.fold_count();
        show({.tried = result.candidates.size(), .is_finishing = true});

        const bool has_converged = !converged_.empty() && ranking_.beats(converged_[0].tried, on_first_fold(found));
        result.chosen = has_converged ? converged_[0].tried : found.candidates[found.best];
        std::vector<double> errors = has_converged ? std::vector{result.chosen.error()} : found.best_errors();

        // The winner is finished in any case, so that there is a model to keep if the comparison is interrupted.
        if (has_converged) {
            finish_converged(stack, result);
        } else {
            finish_merged(std::move(found.best_folds), stack, result);
        }
        if (wide) {
            result.candidates.push_back(wide->tried);
            if (expected_error(wide->tried.layers, wide->parameters, wide->tried) <
                expected_error(stack.layers, stack.parameters, result.chosen)) {
                keep(*wide, search_outcome::widened, stack, result);
                errors = {result.chosen.error()};
            }
        }
        compare_with_plain(errors, result);
    }

private:
    /// The best candidate, with its error on the rows that converged networks are measured on.
    static candidate on_first_fold(const exploration& found) {
        candidate best = found.candidates[found.best];
        best.bias = found.best_errors().front();
        best.variance = 0;
        return best;
    }

    void show(search_progress progress) const {
        progress.done = budget_.share_spent();
        if (options_.control.on_progress) options_.control.on_progress(progress);
    }

    /// Once networks have converged, they count as tried, and a new best must beat them too.
    void show_exploring(search_progress progress) const {
        progress.tried += converged_.size();
        const bool has_rival = progress.new_best != nullptr && !converged_.empty();
        if (has_rival && ranking_.beats(converged_[0].tried, *progress.new_best)) progress.new_best = nullptr;
        show(progress);
    }

    /// Returns whether to explore further.
    bool on_new_best(const exploration& found) {
        const candidate& best = found.candidates[found.best];
        const std::size_t rows = data_.rows + sets_.validation.count;
        budget_.end_early_by(closing_seconds(best, rows, options_.leaves_time_for_report));
        if (!is_time_to_converge(best)) return true;

        const fold& first = validator_.folds()[0];
        converged_ = converge({.ends = ends_,
                               .training = first.training,
                               .held_out = first.held_out,
                               .work = share_for_converging * budget_.left(),
                               .cost_limit = merged_cost_limit,
                               .function = options_.function,
                               .goal = options_.goal,
                               .seed = fitting_.training.seed,
                               .threads = fitting_.training.thread_count(),
                               .on_round = [&] { show({.tried = found.candidates.size()}); }},
                              budget_);
        if (converged_.empty()) return true;

        const candidate& leader = converged_[0].tried;
        const candidate rival = on_first_fold(found);
        if (ranking_.beats(leader, rival))
            show({.tried = found.candidates.size() + converged_.size(), .new_best = &leader});
        // Where a goal is met, what remains is to look for a cheaper network.
        return ranking_.meets_goal(leader) || leader.error() > decisive_error_ratio * rival.error();
    }

    /// Nothing unless the table is long. It is judged on its own training rows, so those must be independent, and all
    /// that there is to judge by.
    std::optional<converging_network> train_wide_network() {
        const sample_rows all = sets_.training.view();
        if (all.count < rows_in_long_table || all.groups != nullptr || sets_.validation.count > 0) return std::nullopt;
        if (validator_.classifies() || validator_.uses_adam() || options_.goal) return std::nullopt;

        const sample_rows rows = part_of(all, ends_, 0, std::min(all.count, most_rows_for_wide_network));
        return converge_widest({.ends = ends_,
                                .training = part_of(rows, ends_, smallest_sample, rows.count - smallest_sample),
                                .held_out = part_of(rows, ends_, 0, smallest_sample),
                                .work = share_for_wide_network * budget_.left(),
                                .cost_limit = merged_cost_limit,
                                .function = options_.function,
                                .seed = fitting_.training.seed,
                                .threads = fitting_.training.thread_count()},
                               rows, budget_);
    }

    /// The error on new rows of a finished network, from that on its training rows: Akaike's final prediction error.
    /// A merge is about as free as one of its runs.
    double expected_error(std::span<const layer_shape> layers, std::span<const double> parameters,
                          const candidate& tried) const {
        const sample_rows rows =
            part_of(sets_.training.view(), ends_, 0, std::min(sets_.training.count, most_rows_for_wide_network));
        const double freedom =
            static_cast<double>(count_parameters(tried.layers)) / static_cast<double>(rows.count * ends_.neurons);
        return trainer_error(layers, parameters, rows, performance::mse) * (1 + 2 * freedom);
    }

    /// That is once, when a candidate shows that there is next to no noise, and if much of the budget is left.
    bool is_time_to_converge(const candidate& best) const {
        if (!converged_.empty() || validator_.classifies() || validator_.uses_adam()) return false;
        if (ranking_.meets_goal(best) || budget_.share_spent() > 0.6 || budget_.must_stop()) return false;
        return best.error() < most_unexplained_share * target_variance_;
    }

    void finish_converged(layer_stack& stack, search_result& result) {
        converging_network& network = converged_[0];
        converge_further(network, sets_.training.view(), fitting_.training.thread_count(), budget_);
        keep(network, search_outcome::converged, stack, result);
    }

    static void keep(const converging_network& network, search_outcome outcome, layer_stack& stack,
                     search_result& result) {
        stack.layers = network.tried.layers;
        stack.parameters = network.parameters;
        result.chosen = network.tried;
        result.settings = network.settings;
        result.outcome = outcome;
    }

    void finish_merged(std::vector<fold_result> folds, layer_stack& stack, search_result& result) {
        candidate& best = result.chosen;
        // Fewer runs could miss a goal that these meet.
        if (!ranking_.meets_goal(best)) best.members = validator_.members_to_finish(best.design, best.members);
        const auto members = validator_.finish(best.design, std::move(folds), best.members);
        stack.layers = merged_layers(best.layers, best.members);
        stack.parameters = merged_parameters(best.layers, members);
        result.settings = validator_.final_settings(best.design);
    }

    /// Puts the plain network in the result if it is clearly better. Its training keeps to no budget, and so has no
    /// place before a deadline.
    void compare_with_plain(std::span<const double> winner_errors, search_result& result) const {
        if (budget_.is_timed() || budget_.must_stop() || ranking_.meets_goal(result.chosen)) return;
        const hyperparameters design{{default_hidden_size}, options_.function.value_or(activation::tansig)};
        const model plain = untrained_model(data_, design.hidden, design.function);
        fit_options fitting = fitting_;
        fitting.training.restarts.reset();  // to a search they are the runs to merge
        fitting.on_start = {};
        fitting.control = {.should_stop = options_.control.is_interrupted};

        const std::optional<double> error =
            error_if_clearly_better(plain, data_, fitting, validator_.folds(), winner_errors);
        if (!error) return;
        fit_result fitted = fit_model(plain, data_, fitting);
        if (budget_.must_stop()) return;
        result.trained = std::move(fitted.trained);
        result.split = std::move(fitted.split);
        result.errors = std::move(fitted.errors);
        result.settings = fitted.plan.settings;
        result.chosen = {.design = design, .layers = validator_.layers_of(design), .bias = *error};
        result.candidates.push_back(result.chosen);
        result.outcome = search_outcome::plain;
    }

    layer_shape ends_;
    const split_sets& sets_;
    const dataset& data_;
    const fit_options& fitting_;
    const search_options& options_;
    search_budget budget_;
    cross_validator validator_;
    candidate_ranking ranking_;
    double target_variance_;
    std::vector<converging_network> converged_{};  ///< with the best first; none while the rows seem noisy
};

}  // namespace

void search_stack(layer_stack& stack, search_result& result, const split_sets& sets, const dataset& data,
                  const fit_options& fitting, const search_options& options) {
    searcher(stack.layers.front(), sets, data, fitting, options).run(stack, result);
}

}  // namespace netbake::generator
