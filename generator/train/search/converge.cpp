#include "search/converge.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <span>
#include <utility>
#include <variant>

#include "fit/errors.hpp"
#include "fit/fit.hpp"
#include "fit/threads.hpp"
#include "model/rows.hpp"
#include "search/folds.hpp"
#include "search/ranking.hpp"
#include "search/search_trainer.hpp"

namespace netbake::generator {
namespace {

/// A shape in the race: so many equal hidden layers, with this share of the parameters that can be afforded.
struct shape_rule {
    std::size_t depth;
    double share;
};
constexpr std::array<shape_rule, 4> shape_rules{{{2, 1}, {3, 1}, {2, 0.4}, {1, 0.4}}};

/// The largest networks are those for which the race's work would pay for this many epochs.
constexpr double epochs_in_race = 2500;

/// On few rows the work would allow more epochs than are of use. Each later round may take twice as many.
constexpr std::size_t most_epochs_in_first_round = 200;

/// The weight decay is set anew after so many epochs.
constexpr std::size_t epochs_in_stint = 25;

/// A network has settled once a stint changes its training error by less than this share.
constexpr double least_change = 1e-3;

/// The variance that is expected of a weight. It is wide, so the decay restrains only weights that the rows leave free.
constexpr double weight_variance = 10;

/// The damping moves in small steps, since a long run stays close to the best one.
constexpr trainlm first_trainer{.mu = 0.01, .mu_dec = 0.5, .mu_inc = 3};

/// The widest network of this depth that the task can afford for so many epochs, with at most `most_parameters`.
std::optional<candidate> widest(const convergence_task& task, std::size_t depth, double most_parameters,
                                activation function, double epochs = epochs_in_race) {
    std::optional<candidate> found;
    for (std::size_t width = 1;; ++width) {
        const hyperparameters design{.hidden = std::vector(depth, width), .function = function, .epochs = 0};
        const candidate next{design, with_hidden_layers(task.ends, design.hidden, function)};
        if (next.cost() > task.cost_limit) return found;

        // However little work there is, two neurons can bend.
        const bool is_too_large = static_cast<double>(count_parameters(next.layers)) > most_parameters ||
                                  epochs * trainlm_epoch_work(next.layers, task.training.count) > task.work;
        if (is_too_large && width > 2) return found;
        found = next;
    }
}

double held_out_error(const converging_network& network, sample_rows held_out) {
    const double error = trainer_error(network.tried.layers, network.parameters, held_out, performance::mse);
    return std::isfinite(error) ? error : std::numeric_limits<double>::infinity();
}

converging_network at_random_start(const candidate& shape, const convergence_task& task, std::uint64_t seed) {
    const std::size_t inputs = task.ends.inputs;
    const std::vector<value_range> ranges = column_ranges({task.training.inputs, task.training.count * inputs}, inputs);
    converging_network network{shape, std::vector<double>(count_parameters(shape.layers)), {first_trainer}};
    randomize(shape.layers, ranges, seed, network.parameters);
    network.tried.bias = held_out_error(network, task.held_out);
    return network;
}

/// The networks of the first round, at their random starting weights.
std::vector<converging_network> entrants(const convergence_task& task) {
    const std::vector<activation> functions =
        task.function ? std::vector{*task.function} : std::vector{activation::tansig, activation::silu};

    // There is at most one parameter for each value to be fitted.
    const auto values = static_cast<double>(task.training.count * task.ends.neurons);
    const std::optional<candidate> largest = widest(task, 2, values, functions.front());
    const double most_parameters = largest ? static_cast<double>(count_parameters(largest->layers)) : values;

    std::vector<converging_network> networks;
    std::mt19937_64 seeds(task.seed);
    for (const shape_rule& rule : shape_rules) {
        for (const activation function : functions) {
            const std::optional<candidate> shape = widest(task, rule.depth, rule.share * most_parameters, function);
            if (!shape) continue;
            networks.push_back(at_random_start(*shape, task, seeds()));
        }
    }
    return networks;
}

/// Takes at most `epochs` more epochs, and returns their work.
double train_stint(converging_network& network, sample_rows rows, std::size_t epochs, std::size_t threads,
                   const search_budget& budget) {
    // The most probable weights, if the held-out error were all noise, are those with this decay (MacKay 1992). So it
    // fades as the fit improves, and holds where there is some noise after all. No fit is worse than the targets' span.
    const std::vector<layer_shape>& layers = network.tried.layers;
    const double noise = std::clamp(network.tried.error(), std::numeric_limits<double>::min(), 1.0);
    auto& trainer = std::get<trainlm>(network.settings.trainer);
    trainer.weight_decay = noise / weight_variance / static_cast<double>(rows.count * layers.back().neurons);
    network.settings.rules = {.epochs = epochs, .min_grad = 0.0};

    double first_error = 0;
    double last_mu = trainer.mu;
    const auto observe = [&](const epoch_report& state, std::span<const double>) {
        if (state.epoch == 0) first_error = state.error;
        last_mu = state.mu;
        return !budget.must_stop();
    };
    const training_job job{.layers = layers,
                           .trainer = trainer,
                           .rules = network.settings.rules,
                           .training = rows,
                           .threads = std::max<std::size_t>(std::min(threads, rows.count / least_rows_per_thread), 1)};
    const training_summary summary = train_parameters(job, network.parameters, observe);

    // A run that has stalled leaves a large damping, which would say nothing of other rows.
    trainer.mu = std::min(last_mu, first_trainer.mu);
    network.tried.design.epochs += summary.epochs;
    network.has_settled = summary.epochs == 0 || std::abs(summary.error - first_error) < least_change * first_error;
    return trainlm_epoch_work(layers, rows.count) * static_cast<double>(summary.epochs + 1);
}

/// Takes the network through one round, and returns its work.
double train_round(converging_network& network, std::size_t epochs, std::size_t threads, const convergence_task& task,
                   const search_budget& budget) {
    double work = 0;
    for (std::size_t done = 0; done < epochs && !network.has_settled && !budget.must_stop(); done += epochs_in_stint) {
        work += train_stint(network, task.training, std::min(epochs_in_stint, epochs - done), threads, budget);
        network.tried.bias = held_out_error(network, task.held_out);
    }
    return work;
}

/// Gives each of the runners the same number of epochs, as far as `work` goes.
void run_round(std::span<converging_network* const> runners, double work, std::size_t most_epochs,
               const convergence_task& task, search_budget& budget) {
    double work_in_epoch = 0;
    for (const converging_network* const each : runners) {
        work_in_epoch += trainlm_epoch_work(each->tried.layers, task.training.count);
    }
    const std::size_t epochs = count_within(work / work_in_epoch, 1, most_epochs);

    std::vector<double> work_taken(runners.size());
    std::atomic<std::size_t> next = 0;
    run_on_threads(std::min(task.threads, runners.size()), [&] {
        for (std::size_t k = next++; k < runners.size(); k = next++) {
            work_taken[k] = train_round(*runners[k], epochs, task.threads / runners.size(), task, budget);
        }
    });
    // The work is charged in the runners' order, so that its sum does not depend on the threads.
    for (const double each : work_taken) budget.spend(each);
}

}  // namespace

std::vector<converging_network> converge(const convergence_task& task, search_budget& budget) {
    const candidate_ranking ranking(task.goal, false, task.held_out.count);
    const auto beats = [&](const converging_network& a, const converging_network& b) {
        return ranking.beats(a.tried, b.tried);
    };

    std::vector<converging_network> networks = entrants(task);
    const auto rounds = static_cast<std::size_t>(std::bit_width(networks.size()));
    for (std::size_t round = 0; round < rounds && !budget.must_stop(); ++round) {
        // Once the leader meets a goal, only cheaper networks can still win.
        const candidate& leader = networks.front().tried;
        std::vector<converging_network*> runners;
        for (converging_network& each : networks) {
            const bool can_win = !ranking.meets_goal(leader) || each.tried.cost() < leader.cost();
            if (can_win && runners.size() < networks.size() >> round) runners.push_back(&each);
        }
        if (runners.empty()) break;

        run_round(runners, task.work / static_cast<double>(rounds), most_epochs_in_first_round << round, task, budget);
        std::ranges::sort(networks, beats);
        if (task.on_round) task.on_round();
    }
    for (std::size_t k = 1; k < networks.size(); ++k) networks[k].tried.is_complete = false;
    return networks;
}

std::optional<converging_network> converge_widest(const convergence_task& task, sample_rows all_rows,
                                                  search_budget& budget) {
    // With noise, some tens of epochs gain most of what there is, and some tens of rows pin down a parameter.
    constexpr std::size_t epochs = 40;
    constexpr std::size_t epochs_on_all_rows = 3;
    constexpr double rows_per_parameter = 20;

    const double most_parameters = static_cast<double>(task.training.count) / rows_per_parameter;
    const std::optional<candidate> shape =
        widest(task, 2, most_parameters, task.function.value_or(activation::silu), epochs + epochs_on_all_rows);
    if (!shape) return std::nullopt;

    converging_network network = at_random_start(*shape, task, task.seed);
    budget.spend(train_round(network, epochs, task.threads, task, budget));
    budget.spend(train_stint(network, all_rows, epochs_on_all_rows, task.threads, budget));
    network.settings.rules.epochs = network.tried.design.epochs;
    return network;
}

void converge_further(converging_network& network, sample_rows rows, std::size_t threads, search_budget& budget) {
    const std::vector<layer_shape>& layers = network.tried.layers;
    const double row_work = trainlm_epoch_work(layers, 1) - trainlm_epoch_work(layers, 0);
    const double affordable_rows = budget.left() / fewest_finishing_epochs / row_work;
    rows.count = count_within(affordable_rows, std::min(rows.count, smallest_sample), rows.count);

    // The error falls about as a power of the epochs, so far more than it has had would gain little.
    const std::size_t last_epoch = 3 * network.tried.design.epochs;
    network.has_settled = false;
    while (network.tried.design.epochs < last_epoch && !network.has_settled && !budget.must_stop()) {
        const std::size_t epochs =
            count_within(budget.left() / trainlm_epoch_work(layers, rows.count), 0, epochs_in_stint);
        if (epochs == 0) break;
        budget.spend(train_stint(network, rows, epochs, threads, budget));
    }
    network.settings.rules.epochs = network.tried.design.epochs;
}

}  // namespace netbake::generator
