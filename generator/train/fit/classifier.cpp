#include "fit/classifier.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "fit/errors.hpp"

namespace netbake::generator {
namespace {

/// Beyond this, each neuron more adds less than it costs.
constexpr std::size_t most_neurons_for_classes = 64;

/// Each decay is this many times weaker than the one before. After four steps it is too weak to hold any weight back.
constexpr double decay_step = 10;
constexpr std::size_t most_decay_steps = 4;

/// A strong decay may shrink neurons to nothing, and they never recover. So each step also has some new runs: one for
/// this many of the first step's further runs.
constexpr std::size_t restarts_per_new_run = 4;

/// The weights have further to go under a weak decay, so a run may take this many times the epochs.
constexpr std::size_t epoch_allowance = 2;

/// In standard errors. Luck alone gives a gain this large about once in fifteen times. It takes less to end the
/// search, since the stronger decay is the safer.
constexpr double clear_gain = 1.5;
constexpr double clear_loss = -1;

/// A class is found if this much more of its training rows are classified rightly.
constexpr double recall_gain_of_found_class = 0.2;

/// In standard errors. The validation rows may have none of that class, and then finding it can only cost there.
constexpr double loss_that_outweighs_class = -2;

/// Classes hardly overlap if this share of each one's training rows is classified rightly.
constexpr double least_recall_without_overlap = 0.9;

/// In logits. On simulated tables where 1% to 5% of the rows are faults, this finds most of those that were missed, for
/// one or two false alarms each.
constexpr double margin_of_lone_row = 3.5;

/// A network can give any labels to about two rows for each parameter (Cover 1965). With twice that it must generalise.
constexpr std::size_t rows_per_parameter_to_trust = 4;

/// How a network does on some rows.
struct class_scores {
    /// Each row's Brier score: the squared error of its probabilities. Cross-entropy has no bound, so one row on the
    /// wrong side of a sharp boundary would outweigh all the others.
    std::vector<double> row_losses{};
    double least_recall = 1;  ///< among the classes that have rows
};

class_scores score_rows(std::span<const layer_shape> layers, std::span<const double> parameters, sample_rows rows) {
    const std::size_t classes = layers.back().neurons;
    std::vector<double> outputs(rows.count * classes);
    run_network(layers, parameters, {rows.inputs, rows.count * layers.front().inputs}, outputs);

    class_scores scores{.row_losses = std::vector<double>(rows.count)};
    std::vector<double> members(classes);
    std::vector<double> found(classes);
    for (std::size_t row = 0; row < rows.count; ++row) {
        const std::span<const double> output(outputs.data() + row * classes, classes);
        const std::span<const double> target(rows.targets + row * classes, classes);
        for (std::size_t c = 0; c < classes; ++c) {
            const double error = output[c] - target[c];
            scores.row_losses[row] += error * error;
        }
        const std::size_t label = likeliest(target);
        ++members[label];
        if (likeliest(output) == label) ++found[label];
    }
    for (std::size_t c = 0; c < classes; ++c) {
        if (members[c] > 0) scores.least_recall = std::min(scores.least_recall, found[c] / members[c]);
    }
    return scores;
}

/// How far the mean loss has fallen, in standard errors of the rows' own changes: a paired t statistic.
double significance_of_gain(std::span<const double> before, std::span<const double> after) {
    const auto rows = static_cast<double>(before.size());
    double mean = 0;
    for (std::size_t row = 0; row < before.size(); ++row) mean += (before[row] - after[row]) / rows;
    double squares = 0;
    for (std::size_t row = 0; row < before.size(); ++row) {
        const double deviation = before[row] - after[row] - mean;
        squares += deviation * deviation;
    }
    return squares > 0 ? mean / std::sqrt(squares / (rows - 1) / rows) : 0;
}

/// The best run under one decay.
struct decay_trial {
    restart_results results;
    double least_training_recall = 0;
    std::vector<double> validation_losses{};

    training_summary& run() { return *results.runs[results.chosen]; }
    const training_summary& run() const { return *results.runs[results.chosen]; }
};

decay_trial assess(const training_problem& problem, restart_results results) {
    const double recall = score_rows(problem.layers, results.parameters, problem.training).least_recall;
    class_scores validation = score_rows(problem.layers, results.parameters, problem.validation);
    return {std::move(results), recall, std::move(validation.row_losses)};
}

enum class verdict { better, unclear, worse };

verdict judge(const training_problem& problem, const decay_trial& stronger, const decay_trial& weaker) {
    const std::size_t parameters = count_parameters(problem.layers);
    const std::size_t rows = problem.training.count;
    const bool trusts_training_rows = rows >= rows_per_parameter_to_trust * parameters;
    // A rare class has too few validation rows to speak for it, so its training rows may.
    const double recall_gain = weaker.least_training_recall - stronger.least_training_recall;
    const bool finds_class = trusts_training_rows && recall_gain >= recall_gain_of_found_class;

    if (problem.validation.count == 0) {
        // Fitting noise gains about one unit of log-likelihood for each parameter (Akaike 1974).
        const double gain = (stronger.run().error - weaker.run().error) * static_cast<double>(rows);
        const bool fits_more_than_noise = trusts_training_rows && gain > static_cast<double>(parameters);
        return finds_class || fits_more_than_noise ? verdict::better : verdict::unclear;
    }

    const double gain = significance_of_gain(stronger.validation_losses, weaker.validation_losses);
    // A network with weights to spare may gain just by growing surer of itself. Cross-entropy charges more for that.
    // Any other may lose a little by it, but one that loses much has learnt the noise in a rare class's labels.
    const double allowed_growth = trusts_training_rows ? 1.5 : 1;
    const bool is_overconfident = score_of(weaker.run()) > allowed_growth * score_of(stronger.run());
    const double needed_gain = finds_class ? loss_that_outweighs_class : clear_gain;
    if (gain > needed_gain && !is_overconfident) return verdict::better;
    return gain < clear_loss ? verdict::worse : verdict::unclear;
}

/// Where classes do not overlap, the boundary hugs the few rows of a rare one, and its new rows often fall outside.
/// So each class gets a margin that falls with the fourth root of its rows (Cao and others 2019), through its bias.
void widen_rare_classes(const training_problem& problem, std::span<double> parameters) {
    const std::size_t classes = problem.layers.back().neurons;
    const std::span<double> biases = parameters.last(classes);
    for (std::size_t c = 0; c < classes; ++c) {
        double members = 0;
        for (std::size_t row = 0; row < problem.training.count; ++row) {
            members += problem.training.targets[row * classes + c];
        }
        if (members > 0) biases[c] += margin_of_lone_row / std::sqrt(std::sqrt(members));
    }
}

/// Goes on with the chosen run under the next weaker decay, beside some new runs.
restart_results weaken_decay(restart_results results, training_problem problem, training_plan plan,
                             const training_control& control) {
    const double decay_share = results.decay_share / decay_step;
    plan.settings = settings_at_decay(plan.settings, decay_share);
    const training_control later_control = control_of_continued_run(control, results, plan.restarts);
    plan.restarts = 1 + (plan.restarts - 1) / restarts_per_new_run;
    plan.seed += results.runs.size();  // so that the new runs start elsewhere in each step
    problem.given_start = results.parameters;

    restart_results next = run_restarts(problem, plan, later_control);
    results.decay_share = decay_share;
    continue_with(results, std::move(next));
    return results;
}

}  // namespace

std::size_t neurons_for_classes(const dataset& data) {
    if (data.target_columns.size() != 1 || data.target_columns.front().categories.empty()) return 0;
    const std::size_t inputs = data.inputs.size() / data.rows;
    const std::size_t classes = data.target_columns.front().categories.size();
    return std::min({inputs, classes - 1, most_neurons_for_classes});
}

void scale_decay(trainer_settings& settings, double factor) {
    std::get<trainlm>(settings.trainer).weight_decay *= factor;
    if (settings.rules.min_grad) *settings.rules.min_grad *= factor;
}

trainer_settings settings_at_decay(trainer_settings settings, double decay_share) {
    scale_decay(settings, decay_share);
    if (decay_share < 1 && settings.rules.epochs) *settings.rules.epochs *= epoch_allowance;
    return settings;
}

restart_results run_choosing_decay(const training_problem& problem, const training_plan& plan,
                                   const training_control& control) {
    if (!plan.chooses_decay) return run_restarts(problem, plan, control);
    const auto should_stop = [&] { return control.should_stop && control.should_stop(); };

    decay_trial kept = assess(problem, run_restarts(problem, plan, control));
    decay_trial latest = kept;
    // Once every training row is classified rightly, the decay is hiding nothing.
    for (std::size_t step = 0; step < most_decay_steps && latest.least_training_recall < 1; ++step) {
        if (should_stop()) {
            kept.run().stopped_by = stop_reason::interrupted;
            break;
        }
        latest = assess(problem, weaken_decay(std::move(latest.results), problem, plan, control));
        const verdict outcome = judge(problem, kept, latest);
        if (outcome == verdict::better) kept = latest;
        if (latest.run().stopped_by == stop_reason::interrupted) kept.run().stopped_by = stop_reason::interrupted;
        if (outcome == verdict::worse) break;
    }
    const bool has_sharp_boundaries =
        kept.results.decay_share < 1 && kept.least_training_recall >= least_recall_without_overlap;
    if (has_sharp_boundaries) widen_rare_classes(problem, kept.results.parameters);
    return std::move(kept.results);
}

}  // namespace netbake::generator
