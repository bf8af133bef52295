#include "fit/plan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <thread>
#include <variant>

#include <fmt/format.h>

#include "model/layer_stack.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

// A core does some 4e10 multiply-adds in a second. trainlm needs only tens of epochs, so each may take a third of a
// second. trainscg needs a thousand.
constexpr double most_work_for_trainlm = 1.2e10;
constexpr double most_work_for_trainscg = 1e8;

/// Each class adds its own weights to the system that trainlm solves, and the steps grow poor as well as dear. With
/// more classes than this, trainscg gets further in a tenth of the time. It stays ahead of adam for longer too.
constexpr std::size_t most_classes_for_trainlm = 32;
constexpr double most_work_for_trainscg_on_many_classes = 1e9;

/// The `max_fail` of trainscg for a classifier. It rejects some steps, and the usual rule ends it long before its best.
constexpr std::size_t patience_of_trainscg = 50;

/// With that patience it takes about this many epochs for each one of trainlm's, so it has fewer restarts.
constexpr double trainscg_epochs_per_trainlm_epoch = 16;

/// Restarts become fewer as an epoch grows dearer, so that a default fit stays within seconds.
struct restart_limit {
    double most_work;  ///< in an epoch
    std::size_t restarts;
};
constexpr std::array<restart_limit, 4> restart_limits{{{5e7, 16}, {2e8, 8}, {1e9, 4}, {4e9, 2}}};

/// A table is long if it has more training rows than this. Up to here, a thousand epochs of the default network take
/// seconds.
constexpr std::size_t most_rows_in_short_table = std::size_t{1} << 16;

/// The first sample has some tens of rows for each weight of the default network, and each next is this much larger.
constexpr std::size_t first_sample_rows = std::size_t{1} << 13;
constexpr std::size_t sample_growth = 8;

/// The multiply-adds of all runs in the first phase, and of each later phase: about 20 and 5 seconds of one core.
constexpr double work_in_first_phase = 8e11;
constexpr double work_in_later_phase = 2e11;

/// The `max_fail` of the first phase. On a small sample the validation error wavers while a run crosses a plateau, and
/// the usual rule would end the run there.
constexpr std::size_t patience_in_first_phase = 100;

/// However dear they are, a phase may take this many epochs. Two Gauss-Newton steps gain most of what new rows offer.
constexpr std::size_t least_epochs_in_phase = 2;

/// Roughly, the multiply-adds of one epoch.
double epoch_work(std::span<const layer_shape> layers, std::size_t rows, const any_trainer& trainer) {
    const auto n = static_cast<double>(count_parameters(layers));
    const double gradient = 3 * n * static_cast<double>(rows);
    const bool uses_curvature = std::holds_alternative<trainlm>(trainer) || std::holds_alternative<trainbr>(trainer);
    if (!uses_curvature) return gradient;
    const double curvature = static_cast<double>(rows) * static_cast<double>(curvature_cost(layers));
    const double factorisation = n * n * n / 3;
    return gradient + curvature + factorisation;
}

/// Without weight decay, the weights of a classifier grow without bound once its training rows are separated.
/// Stopping early would do instead only with many validation rows: a few are soon fitted by luck.
trainer_settings trainlm_for_classifier(std::size_t rows) {
    // Like a prior, the decay counts for less the more rows there are. The cap keeps a tiny table learnable.
    const double weight_decay = std::min(2e-3, 0.5 / static_cast<double>(rows));
    return {trainlm{.weight_decay = weight_decay}, {.epochs = 60, .min_grad = 1e-3}};
}

trainer_settings default_trainlm(std::span<const layer_shape> layers, std::size_t rows) {
    return ends_in_softmax(layers) ? trainlm_for_classifier(rows) : trainer_settings{trainlm{}};
}

bool affords_trainlm(std::span<const layer_shape> layers, std::size_t rows) {
    return epoch_work(layers, rows, trainlm{}) <= most_work_for_trainlm;
}

/// The trainer that gets furthest in an epoch, among those whose epoch takes a fraction of a second.
trainer_settings default_trainer(std::span<const layer_shape> layers, std::size_t rows) {
    const bool has_many_classes = ends_in_softmax(layers) && layers.back().neurons > most_classes_for_trainlm;
    if (!has_many_classes && affords_trainlm(layers, rows)) return default_trainlm(layers, rows);

    const double most_work = has_many_classes ? most_work_for_trainscg_on_many_classes : most_work_for_trainscg;
    if (epoch_work(layers, rows, trainscg{}) > most_work) return {adam{}};
    if (ends_in_softmax(layers)) return {trainscg{}, {.max_fail = patience_of_trainscg}};
    return {trainscg{}};
}

std::size_t default_restarts(std::span<const layer_shape> layers, std::size_t rows, const trainer_settings& settings) {
    double work_in_epoch = epoch_work(layers, rows, settings.trainer);
    const bool is_patient_trainscg =
        std::holds_alternative<trainscg>(settings.trainer) && settings.rules.max_fail >= patience_of_trainscg;
    if (is_patient_trainscg && ends_in_softmax(layers)) work_in_epoch *= trainscg_epochs_per_trainlm_epoch;
    for (const restart_limit& limit : restart_limits) {
        if (work_in_epoch <= limit.most_work) return limit.restarts;
    }
    return 1;
}

void check_suits_output(std::span<const layer_shape> layers, const any_trainer& trainer) {
    if (!ends_in_softmax(layers) || trains_on_cross_entropy(trainer)) return;
    std::vector<std::string_view> suitable = trainer_names();
    std::erase_if(suitable, [](std::string_view name) { return !trains_on_cross_entropy(trainer_named(name)); });
    throw error(fmt::format("{} is defined only for squared errors, but a classifier trains on cross-entropy",
                            name_of(trainer)),
                "use " + option_text("algorithm", one_of(suitable)));
}

/// How many runs fit in so many bytes at once. Throws if not even one does.
std::size_t runs_that_fit(std::span<const layer_shape> layers, const any_trainer& trainer, std::size_t bytes) {
    const std::size_t needed = std::max<std::size_t>(training_bytes(layers, trainer), 1);
    if (needed <= bytes) return bytes / needed;

    std::string hint = "use smaller layers";
    const std::size_t needed_by_trainscg = training_bytes(layers, trainscg{});
    if (needed_by_trainscg <= bytes) {
        hint = fmt::format("{} needs {}, and adam about as much", option_text("algorithm", "trainscg"),
                           byte_size(needed_by_trainscg));
    }
    throw error(fmt::format("{} needs {} of memory for the {} of a {} network, but can have only {} here",
                            name_of(trainer), byte_size(needed), counted(count_parameters(layers), "parameter"),
                            layer_sizes(layers), byte_size(bytes)),
                hint);
}

/// Completes a plan from its trainer.
training_plan plan_with(trainer_settings settings, std::span<const layer_shape> layers, std::size_t rows,
                        const training_choices& choices, std::size_t memory) {
    if (auto* const shuffling = std::get_if<adam>(&settings.trainer)) shuffling->seed = choices.seed;
    auto* const damped = std::get_if<trainlm>(&settings.trainer);
    if (damped != nullptr && choices.weight_decay) damped->weight_decay = *choices.weight_decay;
    for (const std::string& assignment : choices.settings) apply_setting(settings, assignment);
    check_suits_output(layers, settings.trainer);

    const std::size_t restarts = choices.restarts.value_or(default_restarts(layers, rows, settings));
    const std::size_t threads = choices.thread_count();
    const std::size_t bytes = memory / 2;  // the rest is for the table, and for everything else on the machine
    const std::size_t runs_at_once = std::min({threads, restarts, runs_that_fit(layers, settings.trainer, bytes)});

    // Threads that no restart needs join in each run, as far as it has rows to share and they have memory.
    const std::size_t available = std::min(threads / runs_at_once, most_threads_per_run);
    std::size_t threads_in_run = std::clamp<std::size_t>(rows / least_rows_per_thread, 1, available);
    while (threads_in_run > 1 && runs_at_once * training_bytes(layers, settings.trainer, threads_in_run) > bytes) {
        --threads_in_run;
    }
    return {.settings = settings,
            .restarts = restarts,
            .threads = runs_at_once,
            .seed = choices.seed,
            .threads_in_run = threads_in_run};
}

std::size_t epoch_limit(const trainer_settings& settings) {
    return settings.rules.epochs.value_or(*default_rules(settings.trainer).epochs);
}

/// A phase of `trainlm` that stays within `work`. Unless their number is given, it has as many runs as can take all
/// their epochs, but two at least.
training_phase plan_phase(std::span<const layer_shape> layers, std::size_t rows, double work, training_choices choices,
                          std::size_t memory) {
    // In a narrow network the activations take as long as the products: about this many multiply-adds for each neuron.
    constexpr double work_per_neuron = 64;
    double work_in_epoch = epoch_work(layers, rows, trainlm{});
    for (const layer_shape& layer : layers)
        work_in_epoch += work_per_neuron * static_cast<double>(layer.neurons * rows);
    const auto affordable_epochs = static_cast<std::size_t>(work / work_in_epoch);

    trainer_settings settings = default_trainlm(layers, rows);
    const std::size_t full_runs = affordable_epochs / epoch_limit(settings);
    const std::size_t usual_runs = std::bit_floor(std::clamp<std::size_t>(full_runs, 2, restart_limits[0].restarts));
    // More runs than usual are the user's wish, and do not make each shorter.
    choices.restarts = choices.restarts.value_or(usual_runs);
    const std::size_t epochs = affordable_epochs / std::clamp<std::size_t>(*choices.restarts, 1, usual_runs);
    settings.rules.epochs = std::clamp(epochs, least_epochs_in_phase, epoch_limit(settings));
    return {rows, plan_with(settings, layers, rows, choices, memory)};
}

}  // namespace

std::size_t training_choices::thread_count() const {
    return threads.value_or(std::max(std::thread::hardware_concurrency(), 1U));
}

training_plan plan_training(std::span<const layer_shape> layers, std::size_t rows, const training_choices& choices,
                            std::size_t memory) {
    const trainer_settings settings =
        choices.trainer ? trainer_settings{*choices.trainer} : default_trainer(layers, rows);
    return plan_with(settings, layers, rows, choices, memory);
}

std::vector<training_phase> plan_phases(std::span<const layer_shape> layers, std::size_t rows,
                                        const training_choices& choices, std::size_t memory) {
    const bool is_left_open = !choices.trainer && choices.settings.empty();
    if (rows <= most_rows_in_short_table || !is_left_open) {
        training_plan plan = plan_training(layers, rows, choices, memory);
        const bool uses_trainlm = std::holds_alternative<trainlm>(plan.settings.trainer);
        plan.chooses_decay = is_left_open && uses_trainlm && ends_in_softmax(layers);
        return {{rows, plan}};
    }

    // A long table gets trainlm if the longest short one could.
    if (!affords_trainlm(layers, most_rows_in_short_table)) {
        // Its steps are on samples already, so it takes as many of them as it would there.
        trainer_settings settings{adam{}};
        settings.rules.epochs =
            std::max(epoch_limit(settings) * most_rows_in_short_table / rows, least_epochs_in_phase);
        return {{rows, plan_with(settings, layers, rows, choices, memory)}};
    }

    std::vector phases{plan_phase(layers, first_sample_rows, work_in_first_phase, choices, memory)};
    phases.front().plan.settings.rules.max_fail = patience_in_first_phase;
    phases.front().plan.chooses_decay = ends_in_softmax(layers);
    training_choices one_run = choices;
    one_run.restarts = 1;
    // A sample of more than half the rows would save too little.
    for (std::size_t sample = first_sample_rows * sample_growth; sample <= rows / 2; sample *= sample_growth) {
        phases.push_back(plan_phase(layers, sample, work_in_later_phase, one_run, memory));
    }
    phases.push_back(plan_phase(layers, rows, work_in_later_phase, one_run, memory));
    return phases;
}

}  // namespace netbake::generator
