#include "fit/record.hpp"

#include <algorithm>
#include <array>
#include <variant>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netbake/generator/text.hpp>

#include "fit/classifier.hpp"
#include "model/layer_stack.hpp"
#include "support/choices.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

constexpr auto stop_wording = std::to_array<named<stop_reason>>({
    {"reached the goal", stop_reason::goal},
    {"reached the limit on epochs", stop_reason::epochs},
    {"the gradient fell to min_grad", stop_reason::min_grad},
    {"mu reached mu_max", stop_reason::mu_max},
    {"the validation error stopped falling", stop_reason::validation},
    {"diverged", stop_reason::diverged},
    {"stopped early", stop_reason::interrupted},
    {"the targets are not probabilities", stop_reason::bad_targets},
});

/// The settings with which the chosen run ended.
trainer_settings last_settings(const fit_result& result) {
    trainer_settings settings = result.phases.back().plan.settings;
    if (!result.plan.chooses_decay) return settings;
    if (result.phases.size() == 1) return settings_at_decay(settings, result.restarts.decay_share);
    scale_decay(settings, result.restarts.decay_share);
    return settings;
}

}  // namespace

std::optional<std::string> describe_decay(const fit_result& result) {
    if (!result.plan.chooses_decay) return std::nullopt;
    const double decay = std::get<trainlm>(last_settings(result).trainer).weight_decay;
    return fmt::format("{:.2g}, chosen on the {} rows", decay,
                       result.chosen_run().validation_error ? "validation" : "training");
}

std::string describe_errors(const model_errors& errors) {
    const std::string rows = counted(errors.rows, "row");
    if (const auto& classes = errors.classes) {
        return fmt::format("accuracy {}, cross-entropy {:.4g} on {}", accuracy_text(classes->accuracy),
                           classes->cross_entropy, rows);
    }
    std::vector<double> rmse(errors.outputs.size());
    std::ranges::transform(errors.outputs, rmse.begin(), &output_errors::rmse);
    std::string text = fmt::format("RMSE {:.4g} on {}", fmt::join(rmse, ", "), rows);
    for (std::size_t target = 0; target < errors.outputs.size(); ++target) {
        const auto& relative = errors.outputs[target].relative;
        if (!relative) continue;
        const std::string which = errors.outputs.size() > 1 ? fmt::format(" of output {}", target + 1) : "";
        text += fmt::format("; relative error{}: median {}, largest {}", which, percent_text(relative->median),
                            percent_text(relative->largest));
    }
    return text;
}

std::string describe_stop(const training_summary& run) {
    return fmt::format("epoch {} of {} ({})", run.chosen_epoch, run.epochs, name_in(stop_wording, run.stopped_by));
}

void record_setup(named_texts& record, const trainer_settings& settings, std::uint64_t seed, const model& trained) {
    // `performance` says nothing of a classifier.
    const bool on_cross_entropy = ends_in_softmax(dense_shapes(trained.network));
    record.emplace_back("settings", describe_settings(settings, on_cross_entropy ? "performance" : ""));
    const char* const loss = performance_of(settings.trainer) == performance::huber ? "Huber loss" : "squared error";
    record.emplace_back("minimised", on_cross_entropy ? "cross-entropy" : loss);
    if (const std::string names = describe_logarithms(trained); !names.empty())
        record.emplace_back("logarithms", names);
    record.emplace_back("seed", fmt::to_string(seed));
}

void record_split(named_texts& record, const row_split& split) {
    if (!split.description.empty()) record.emplace_back("split", split.description);
}

void record_errors(named_texts& record, std::span<const split_errors> errors) {
    for (const split_errors& split : errors) record.emplace_back(split.name, describe_errors(split.errors));
}

named_texts training_record(const fit_result& result) {
    const training_plan& plan = result.plan;
    named_texts record;
    record.emplace_back("algorithm", name_of(plan.settings.trainer));
    record_setup(record, last_settings(result), plan.seed, result.trained);
    if (const auto decay = describe_decay(result)) record.emplace_back("decay", *decay);
    const std::size_t training_rows = result.split.training.size();
    const bool ended_on_sample = result.phases.back().rows < training_rows;
    if (result.phases.size() > 1 || ended_on_sample) {
        std::vector<std::size_t> rows(result.phases.size());
        std::ranges::transform(result.phases, rows.begin(), &training_phase::rows);
        const std::string of_all = ended_on_sample ? fmt::format(" of the {}", training_rows) : "";
        record.emplace_back("phases", fmt::format("{}{} rows", fmt::join(rows, ", then "), of_all));
    }
    record.emplace_back("restart", fmt::format("{} of {}", result.restarts.chosen + 1, result.restarts.runs.size()));
    record.emplace_back("kept", describe_stop(result.chosen_run()));
    record_split(record, result.split);
    record_errors(record, result.errors);
    return record;
}

}  // namespace netbake::generator
