#include "search/workshop.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <numeric>
#include <random>
#include <utility>

#include "fit/errors.hpp"
#include "fit/scaling.hpp"
#include "model/layer_stack.hpp"
#include "support/memory.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t smallest_sample = 2000, enough_held_out = 1500;

std::size_t count_within(double value, std::size_t least, std::size_t most) {
    return static_cast<std::size_t>(std::clamp(value, static_cast<double>(least), static_cast<double>(most)));
}

/// Mean squared error, or the cross-entropy of logits.
double mean_loss(std::span<const double> outputs, sample_rows rows, bool classifies) {
    double sum = 0;
    if (!classifies) {
        for (std::size_t i = 0; i < outputs.size(); ++i) sum += std::pow(outputs[i] - rows.targets[i], 2);
        return sum / static_cast<double>(outputs.size());
    }
    const std::size_t labels = outputs.size() / rows.count;
    for (std::size_t first = 0; first < outputs.size(); first += labels) {
        const auto logits = outputs.subspan(first, labels);
        const double top = std::ranges::max(logits);
        double odds = 0;
        for (const double logit : logits) odds += std::exp(logit - top);
        sum += top + std::log(odds) - std::inner_product(logits.begin(), logits.end(), rows.targets + first, 0.0);
    }
    return sum / static_cast<double>(rows.count);
}

void measure(fold_result& result, std::vector<layer_shape> layers, sample_rows rows) {
    const bool classifies = ends_in_softmax(layers);
    layers.back().function = activation::purelin;
    std::vector<double> outputs(rows.count * layers.back().neurons), mean(outputs.size());
    for (const std::vector<double>& parameters : result.runs) {
        run_network(layers, parameters, {rows.inputs, rows.count * layers.front().inputs}, outputs);
        result.alone += mean_loss(outputs, rows, classifies) / runs_per_fold;
        for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += outputs[i] / runs_per_fold;
    }
    result.merged = mean_loss(mean, rows, classifies);
}

}  // namespace

workshop::workshop(layer_shape ends, sample_rows training, sample_rows validation, const training_choices& choices,
                   search_budget& budget)
    : ends_(ends), training_(training), seed_(choices.seed), threads_(choices.thread_count()), budget_(budget) {
    // With many inputs or labels, trainlm could afford only a few small candidates.
    uses_adam_ = choices.trainer ? std::holds_alternative<adam>(*choices.trainer)
                                 : curvature_cost(layers_of({.hidden = {8}})) > 30'000;

    // The sample leaves work for some 25 candidates of middling size.
    const hyperparameters middling = uses_adam_ ? hyperparameters{.hidden = {48}} : hyperparameters{.hidden = {10, 8}};
    const double work_per_row =
        row_work(layers_of(middling)) * static_cast<double>(2 * runs_per_fold * middling.epochs);
    sample_size_ =
        count_within(budget.left() / 25 / work_per_row, std::min(smallest_sample, training.count), training.count);
    make_folds(validation);

    const training_choices side_by_side{final_settings({}).trainer, {}, threads_, threads_};
    threads_ = plan_training(layers_of(first_design({})), sample_size_, side_by_side, usable_memory()).threads;
}

sample_rows workshop::part_of(sample_rows rows, std::size_t first, std::size_t count) const {
    return {rows.inputs + first * ends_.inputs, rows.targets + first * ends_.neurons, count};
}

void workshop::make_folds(sample_rows validation) {
    const std::size_t size = sample_size_;
    input_ranges_ = column_ranges({training_.inputs, size * ends_.inputs}, ends_.inputs);
    const std::size_t count = std::clamp<std::size_t>((enough_held_out * fold_parts + size - 1) / size, 2, fold_parts);
    if (validation.count > 0) {
        held_out_rows_ = std::min(validation.count, std::max(size, smallest_sample));
        folds_.assign(count, {part_of(training_, 0, size), part_of(validation, 0, held_out_rows_)});
        return;
    }
    for (int copy = 0; copy < 2; ++copy) {
        std::copy_n(training_.inputs, size * ends_.inputs, std::back_inserter(sample_twice_.inputs));
        std::copy_n(training_.targets, size * ends_.neurons, std::back_inserter(sample_twice_.targets));
    }
    for (std::size_t k = 0; k < count; ++k) {
        const std::size_t first = k * size / fold_parts, end = (k + 1) * size / fold_parts;
        folds_.push_back(
            {part_of(sample_twice_.view(), end, size - (end - first)), part_of(training_, first, end - first)});
        held_out_rows_ = end;
    }
}

std::vector<layer_shape> workshop::layers_of(const hyperparameters& design) const {
    std::vector<layer_shape> layers;
    layers.reserve(design.hidden.size() + 1);
    std::size_t width = ends_.inputs;
    for (const std::size_t neurons : design.hidden)
        layers.push_back({std::exchange(width, neurons), neurons, design.function});
    layers.push_back({width, ends_.neurons, ends_.function});
    return layers;
}

hyperparameters workshop::first_design(std::optional<activation> function) const {
    hyperparameters design{{uses_adam_ ? 32U : 8U},
                           function.value_or(uses_adam_ ? activation::relu : activation::tansig)};
    const double affordable = budget_.left() / 3 / work_to_assess(design) * static_cast<double>(design.epochs);
    design.epochs = count_within(affordable, 3, design.epochs);
    return design;
}

/// Like a prior, the decay counts for less the more rows there are.
trainer_settings workshop::settings_for(const hyperparameters& design, std::size_t rows, bool is_final) const {
    const double decay = std::pow(5.0, design.decay_steps) / static_cast<double>(rows);
    if (uses_adam_) {
        // Smaller steps let a run that is already trained settle.
        return {adam{.lr = is_final ? 0.001 : 0.004,
                     .batch_size = 32,
                     .weight_decay = std::min(100 * decay, 20.0),
                     .seed = seed_},
                {.epochs = design.epochs}};
    }
    const double weight_decay = decay * (classifies() ? 0.1 : 0.01 / static_cast<double>(ends_.neurons));
    return {trainlm{.mu = 0.01, .mu_dec = 0.25, .mu_inc = 4, .weight_decay = weight_decay},
            {.epochs = design.epochs, .min_grad = weight_decay / 20}};
}

/// Fitted to timings. An epoch of trainlm tries about two steps, each with a factorisation and a pass over the rows.
double workshop::epoch_work(std::span<const layer_shape> layers, std::size_t rows) const {
    const auto n = static_cast<double>(count_parameters(layers));
    double pass = n + 300;
    for (const layer_shape& layer : layers) pass += 20 * static_cast<double>(layer.neurons);
    if (uses_adam_) return static_cast<double>(rows + 32) * 4 * pass;
    const double step = n * n * (n / 6 + 12) + 2e4;
    return static_cast<double>(rows) * (static_cast<double>(curvature_cost(layers)) + 2 * pass) + 2 * step;
}

double workshop::work_to_assess(const hyperparameters& design) const {
    return epoch_work(layers_of(design), folds_.front().training.count) *
           static_cast<double>(design.epochs * runs_per_fold * folds_.size());
}

double workshop::work_to_finish(const hyperparameters& design, std::size_t members) const {
    return epoch_work(layers_of(design), training_.count) * static_cast<double>(design.epochs * members);
}

void workshop::train(std::span<const layer_shape> layers, std::span<const run> runs) {
    std::vector<std::size_t> epochs(runs.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (std::size_t k = next++; k < runs.size() && !budget_.must_stop(); k = next++) {
            const auto& [settings, rows, parameters] = runs[k];
            const std::size_t threads = std::max<std::size_t>(std::min(threads_ / runs.size(), rows.count / 2048), 1);
            const auto goes_on = [&](const auto&... /*state*/) { return !budget_.must_stop(); };
            epochs[k] =
                train_parameters({layers, settings.trainer, settings.rules, rows, {}, threads}, *parameters, goes_on)
                    .epochs;
        }
    };
    std::vector<std::future<void>> workers(std::min(threads_, runs.size()) - 1);
    for (auto& worker : workers) worker = std::async(std::launch::async, work);
    work();
    for (auto& worker : workers) worker.get();
    for (std::size_t k = 0; k < runs.size(); ++k)
        budget_.spend(epoch_work(layers, runs[k].rows.count) * static_cast<double>(epochs[k] + 1));
}

std::vector<fold_result> workshop::assess(const hyperparameters& design, std::size_t first, std::size_t end) {
    const std::vector<layer_shape> layers = layers_of(design);
    std::vector<fold_result> results(end - first);
    std::vector<run> runs;
    for (std::size_t k = first; k < end; ++k) {
        // Designs of one shape start from the same weights, which takes some luck out of comparing them.
        std::mt19937_64 seeds(seed_ * fold_parts + k);
        results[k - first].runs.assign(runs_per_fold, std::vector<double>(count_parameters(layers)));
        for (std::vector<double>& parameters : results[k - first].runs) {
            randomize(layers, input_ranges_, seeds(), parameters);
            runs.push_back({settings_for(design, folds_[k].training.count, false), folds_[k].training, &parameters});
        }
    }
    train(layers, runs);
    for (std::size_t k = first; k < end; ++k) measure(results[k - first], layers, folds_[k].held_out);
    return results;
}

std::vector<std::vector<double>> workshop::finish(const hyperparameters& design, std::vector<fold_result> folds,
                                                  std::size_t members) {
    const std::vector<layer_shape> layers = layers_of(design);
    std::vector<std::pair<double, std::vector<double>>> ranked;
    for (fold_result& each : folds) {
        for (std::vector<double>& parameters : each.runs) {
            const double loss =
                trainer_error(layers, parameters, part_of(training_, 0, sample_size_), performance::mse);
            ranked.emplace_back(loss, std::move(parameters));
        }
    }
    std::ranges::sort(ranked);

    // Where all rows would leave too few epochs, each member takes its own stretch of them.
    constexpr double fewest_epochs = 12;
    const double work = budget_.left() / static_cast<double>(members);
    const std::size_t rows = count_within(work / fewest_epochs / row_work(layers), sample_size_, training_.count);
    trainer_settings settings = settings_for(design, rows, true);
    settings.rules.epochs = count_within(work / epoch_work(layers, rows), 0, design.epochs);

    std::vector<std::vector<double>> finished(members);
    std::vector<run> runs;
    for (std::size_t k = 0; k < members; ++k) {
        finished[k] = std::move(ranked[k].second);
        const std::size_t first = (training_.count - rows) * k / std::max<std::size_t>(members - 1, 1);
        runs.push_back({settings, part_of(training_, first, rows), &finished[k]});
    }
    train(layers, runs);
    return finished;
}

}  // namespace netbake::generator
