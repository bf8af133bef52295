#include "search/cross_validator.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <random>
#include <utility>

#include "fit/errors.hpp"
#include "fit/fit.hpp"
#include "fit/threads.hpp"
#include "model/layer_stack.hpp"
#include "model/rows.hpp"
#include "support/memory.hpp"

namespace netbake::generator {
namespace {

/// The mean over the rows of ln(sum(e^logits)) less the right label's logit.
double cross_entropy_of_logits(std::span<const double> outputs, sample_rows rows) {
    const std::size_t labels = outputs.size() / rows.count;
    double sum = 0;
    for (std::size_t first = 0; first < outputs.size(); first += labels) {
        const auto logits = outputs.subspan(first, labels);
        const double peak = std::ranges::max(logits);
        double odds = 0;
        for (const double logit : logits) odds += std::exp(logit - peak);
        const double right_logit = std::inner_product(logits.begin(), logits.end(), rows.targets + first, 0.0);
        sum += peak + std::log(odds) - right_logit;
    }
    return sum / static_cast<double>(rows.count);
}

/// Fills in the losses of the fold's runs.
void measure(fold_result& result, std::vector<layer_shape> layers, sample_rows held_out) {
    // A merge averages a classifier's logits, so the runs stop short of their softmax.
    const auto loss_of = ends_in_softmax(layers) ? cross_entropy_of_logits : mean_squared_error;
    layers.back().function = activation::purelin;

    std::vector<double> outputs(held_out.count * layers.back().neurons);
    std::vector<double> mean_outputs(outputs.size());
    for (const std::vector<double>& parameters : result.runs) {
        run_network(layers, parameters, {held_out.inputs, held_out.count * layers.front().inputs}, outputs);
        result.alone += loss_of(outputs, held_out) / runs_per_fold;
        for (std::size_t i = 0; i < outputs.size(); ++i) mean_outputs[i] += outputs[i] / runs_per_fold;
    }
    result.merged = loss_of(mean_outputs, held_out);
}

/// The parameters of the runs that do best on these rows, with the best first.
std::vector<std::vector<double>> best_runs(std::span<const layer_shape> layers, std::vector<fold_result> folds,
                                           sample_rows rows, std::size_t count) {
    std::vector<std::pair<double, std::vector<double>>> by_loss;
    for (fold_result& result : folds) {
        for (std::vector<double>& parameters : result.runs) {
            const double loss = trainer_error(layers, parameters, rows, performance::mse);
            by_loss.emplace_back(loss, std::move(parameters));
        }
    }
    std::ranges::sort(by_loss);

    std::vector<std::vector<double>> best(count);
    for (std::size_t k = 0; k < count; ++k) best[k] = std::move(by_loss[k].second);
    return best;
}

}  // namespace

cross_validator::cross_validator(layer_shape ends, sample_rows training, sample_rows validation,
                                 const training_choices& choices, search_budget& budget)
    : ends_(ends),
      training_(training),
      seed_(choices.seed),
      budget_(budget),
      trainer_(ends, choices),
      sample_(part_of(training, ends, 0, affordable_sample_size())),
      input_ranges_(column_ranges({sample_.inputs, sample_.count * ends.inputs}, ends.inputs)),
      folds_(ends, sample_, validation),
      threads_(threads_that_fit(choices.thread_count())) {}

/// As many rows as leave work for a fair number of candidates.
std::size_t cross_validator::affordable_sample_size() const {
    constexpr double wanted_candidates = 25;
    constexpr std::size_t runs_per_candidate = 2 * runs_per_fold;  // a long table has two folds
    const hyperparameters typical = trainer_.typical_design();
    const double work_per_row =
        trainer_.row_work(layers_of(typical)) * static_cast<double>(runs_per_candidate * typical.epochs);
    const double rows = budget_.left() / wanted_candidates / work_per_row;
    return count_within(rows, std::min(smallest_sample, training_.count), training_.count);
}

/// How many runs of the first design the memory allows at once.
std::size_t cross_validator::threads_that_fit(std::size_t threads) const {
    const training_choices side_by_side{.trainer = final_settings({}).trainer, .restarts = threads, .threads = threads};
    return plan_training(layers_of(first_design({})), sample_.count, side_by_side, usable_memory()).threads;
}

std::vector<layer_shape> cross_validator::layers_of(const hyperparameters& design) const {
    return with_hidden_layers(ends_, design.hidden, design.function);
}

hyperparameters cross_validator::first_design(std::optional<activation> function) const {
    constexpr std::size_t fewest_epochs = 3;
    hyperparameters design = trainer_.small_design(function);
    const double spare_work = budget_.left() / 3;  // the rest is for other candidates, and for finishing
    const double affordable_epochs = spare_work / work_to_assess(design) * static_cast<double>(design.epochs);
    design.epochs = count_within(affordable_epochs, fewest_epochs, design.epochs);
    return design;
}

trainer_settings cross_validator::final_settings(const hyperparameters& design) const {
    return trainer_.settings_for(design, training_.count, training_stage::finishing);
}

double cross_validator::work_to_assess(const hyperparameters& design) const {
    const std::size_t epochs = design.epochs * runs_per_fold * folds_.size();
    return trainer_.epoch_work(layers_of(design), folds_[0].training.count) * static_cast<double>(epochs);
}

double cross_validator::work_to_finish(const hyperparameters& design, std::size_t members) const {
    return trainer_.epoch_work(layers_of(design), training_.count) * static_cast<double>(design.epochs * members);
}

std::size_t cross_validator::members_to_finish(const hyperparameters& design, std::size_t members) const {
    if (training_.count < 2 * sample_.count) return members;
    const double work_per_member = fewest_finishing_epochs * trainer_.epoch_work(layers_of(design), training_.count);
    const std::size_t affordable = count_within(budget_.left() / work_per_member, 0, members);
    return affordable > 0 ? affordable : members;
}

void cross_validator::train(std::span<const layer_shape> layers, std::span<const run> runs) {
    // A search's networks are small, so a second thread repays joining a run only on many rows.
    constexpr std::size_t rows_per_thread = 4 * least_rows_per_thread;
    const auto goes_on = [&](const epoch_report&, std::span<const double>) { return !budget_.must_stop(); };

    std::vector<std::size_t> epochs_taken(runs.size());
    std::atomic<std::size_t> next_run = 0;
    run_on_threads(std::min(threads_, runs.size()), [&] {
        for (std::size_t k = next_run++; k < runs.size() && !budget_.must_stop(); k = next_run++) {
            const run& current = runs[k];
            const std::size_t threads = std::min(threads_ / runs.size(), current.rows.count / rows_per_thread);
            const training_job job{.layers = layers,
                                   .trainer = current.settings.trainer,
                                   .rules = current.settings.rules,
                                   .training = current.rows,
                                   .threads = std::max<std::size_t>(threads, 1)};
            epochs_taken[k] = train_parameters(job, *current.parameters, goes_on).epochs;
        }
    });
    // The work is charged in the runs' order, so that its sum does not depend on the threads. Measuring the starting
    // weights counts as one more epoch.
    for (std::size_t k = 0; k < runs.size(); ++k) {
        budget_.spend(trainer_.epoch_work(layers, runs[k].rows.count) * static_cast<double>(epochs_taken[k] + 1));
    }
}

std::vector<fold_result> cross_validator::assess(const hyperparameters& design, std::size_t first, std::size_t end) {
    const std::vector<layer_shape> layers = layers_of(design);
    std::vector<fold_result> results(end - first);
    std::vector<run> runs;
    for (std::size_t k = first; k < end; ++k) {
        const sample_rows rows = folds_[k].training;
        const trainer_settings settings =
            trainer_.settings_for(design, rows.count, training_stage::from_random_weights);
        // Designs of one shape start from the same weights, which takes some luck out of comparing them.
        std::mt19937_64 seeds(seed_ * fold_parts + k);
        fold_result& result = results[k - first];
        result.runs.assign(runs_per_fold, std::vector<double>(count_parameters(layers)));
        for (std::vector<double>& parameters : result.runs) {
            randomize(layers, input_ranges_, seeds(), parameters);
            runs.push_back({settings, rows, &parameters});
        }
    }
    train(layers, runs);
    for (std::size_t k = first; k < end; ++k) measure(results[k - first], layers, folds_[k].held_out);
    return results;
}

std::vector<std::vector<double>> cross_validator::finish(const hyperparameters& design, std::vector<fold_result> folds,
                                                         std::size_t members) {
    const std::vector<layer_shape> layers = layers_of(design);
    std::vector<std::vector<double>> parameters = best_runs(layers, std::move(folds), sample_, members);

    // Where all the rows would leave too few epochs to converge, each member takes its own stretch of them.
    const double work_per_member = budget_.left() / static_cast<double>(members);
    const double affordable_rows = work_per_member / fewest_finishing_epochs / trainer_.row_work(layers);
    const std::size_t rows = count_within(affordable_rows, sample_.count, training_.count);
    trainer_settings settings = trainer_.settings_for(design, rows, training_stage::finishing);
    settings.rules.epochs = count_within(work_per_member / trainer_.epoch_work(layers, rows), 0, design.epochs);

    std::vector<run> runs;
    for (std::size_t member = 0; member < members; ++member) {
        // The stretches are spread evenly from the table's start to its end.
        const std::size_t first = (training_.count - rows) * member / std::max<std::size_t>(members - 1, 1);
        runs.push_back({settings, part_of(training_, ends_, first, rows), &parameters[member]});
    }
    train(layers, runs);
    return parameters;
}

}  // namespace netbake::generator
