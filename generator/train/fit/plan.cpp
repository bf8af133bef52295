#include "fit/plan.hpp"

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "model/layer_stack.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// Roughly, the multiply-adds of one epoch.
double epoch_cost(std::span<const layer_shape> layers, std::size_t rows, const any_trainer& trainer) {
    const auto n = static_cast<double>(count_parameters(layers));
    const double gradient = 3 * n * static_cast<double>(rows);
    if (!std::holds_alternative<trainlm>(trainer) && !std::holds_alternative<trainbr>(trainer)) return gradient;
    return gradient + static_cast<double>(rows) * static_cast<double>(curvature_cost(layers)) + n * n * n / 3;
}

/// Without decay, the weights of a classifier grow without bound once its training rows are separated.
/// Like a prior, the decay counts for less the more rows there are.
/// Stopping early would do instead only with many validation rows: a few are soon fitted by luck.
trainer_settings decayed_trainlm(std::size_t rows) {
    return {trainlm{.weight_decay = std::min(2e-3, 0.5 / static_cast<double>(rows))}, {.epochs = 60, .min_grad = 1e-3}};
}

/// The trainer that gets furthest in an epoch, among those whose epoch takes a fraction of a second.
trainer_settings default_trainer(std::span<const layer_shape> layers, std::size_t rows) {
    if (epoch_cost(layers, rows, trainlm{}) <= 1.2e10) {
        return ends_in_softmax(layers) ? decayed_trainlm(rows) : trainer_settings{trainlm{}};
    }
    if (epoch_cost(layers, rows, trainscg{}) <= 1e8) return {trainscg{}};
    return {adam{}};
}

std::size_t default_restarts(double cost_of_epoch) {
    if (cost_of_epoch <= 5e7) return 16;
    if (cost_of_epoch <= 2e8) return 8;
    return cost_of_epoch <= 1e9 ? 4 : cost_of_epoch <= 4e9 ? 2 : 1;
}

void check_suits_output(std::span<const layer_shape> layers, const any_trainer& trainer) {
    if (!ends_in_softmax(layers) || trains_on_cross_entropy(trainer)) return;
    std::vector<std::string_view> suitable = trainer_names();
    std::erase_if(suitable, [](std::string_view name) { return !trains_on_cross_entropy(trainer_named(name)); });
    throw error(fmt::format("{} is defined only for squared errors, but a classifier trains on cross-entropy",
                            name_of(trainer)),
                "use --algorithm " + one_of(suitable));
}

/// How many runs fit in memory at once. Half is left for the table and for everything else on the machine.
std::size_t runs_that_fit(std::span<const layer_shape> layers, const any_trainer& trainer, std::size_t memory) {
    const std::size_t budget = memory / 2;
    const std::size_t needed = std::max<std::size_t>(training_bytes(layers, trainer), 1);
    if (needed <= budget) return budget / needed;
    const std::size_t frugal = training_bytes(layers, trainscg{});
    throw error(fmt::format("{} needs {} of memory for the {} of a {} network, but can have only {} here",
                            name_of(trainer), byte_size(needed), counted(count_parameters(layers), "parameter"),
                            layer_sizes(layers), byte_size(budget)),
                frugal <= budget
                    ? fmt::format("--algorithm trainscg needs {}, and adam about as much", byte_size(frugal))
                    : "use smaller layers");
}

}  // namespace

std::size_t training_choices::thread_count() const {
    return threads.value_or(std::max(std::thread::hardware_concurrency(), 1U));
}

training_plan plan_training(std::span<const layer_shape> layers, std::size_t rows, const training_choices& choices,
                            std::size_t memory) {
    trainer_settings settings = choices.trainer ? trainer_settings{*choices.trainer} : default_trainer(layers, rows);
    if (auto* const shuffling = std::get_if<adam>(&settings.trainer)) shuffling->seed = choices.seed;
    for (const std::string& assignment : choices.settings) apply_setting(settings, assignment);
    check_suits_output(layers, settings.trainer);

    const std::size_t restarts =
        choices.restarts.value_or(default_restarts(epoch_cost(layers, rows, settings.trainer)));
    const std::size_t threads = choices.thread_count();
    const std::size_t runs_at_once = std::min({threads, restarts, runs_that_fit(layers, settings.trainer, memory)});
    // Threads that no restart needs join in each run, as far as it has rows to share and they have memory.
    std::size_t threads_in_run =
        std::clamp<std::size_t>(rows / 512, 1, std::min<std::size_t>(threads / runs_at_once, 32));
    while (threads_in_run > 1 && runs_at_once * training_bytes(layers, settings.trainer, threads_in_run) > memory / 2)
        --threads_in_run;
    return {settings, restarts, runs_at_once, choices.seed, threads_in_run};
}

}  // namespace netbake::generator
