#include "fit/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "model/layer_stack.hpp"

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

}  // namespace

std::string describe_errors(const model_errors& errors) {
    const std::string rows = counted(errors.rows, "row");
    if (const auto& classes = errors.classes) {
        return fmt::format("accuracy {:.4f}, cross-entropy {:.4g} on {}", classes->accuracy, classes->cross_entropy,
                           rows);
    }
    std::vector<double> rmse(errors.outputs.size());
    std::ranges::transform(errors.outputs, rmse.begin(), &output_errors::rmse);
    return fmt::format("RMSE {:.4g} on {}", fmt::join(rmse, ", "), rows);
}

std::string describe_stop(const training_summary& run) {
    return fmt::format("epoch {} of {} ({})", run.chosen_epoch, run.epochs, name_in(stop_wording, run.stopped_by));
}

std::string settings_that_apply(const trainer_settings& settings, const model& trained) {
    std::string text = describe_settings(settings);
    const std::size_t start = text.find(" performance=");
    if (start != std::string::npos && ends_in_softmax(dense_shapes(trained.network)))
        text.erase(start, text.find(' ', start + 1) - start);
    return text;
}

std::vector<std::pair<std::string, std::string>> training_record(const fit_result& result) {
    std::vector<std::pair<std::string, std::string>> record{
        {"algorithm", std::string(name_of(result.plan.settings.trainer))},
        {"settings", settings_that_apply(result.plan.settings, result.trained)},
        {"minimised", ends_in_softmax(dense_shapes(result.trained.network)) ? "cross-entropy" : "squared error"},
        {"seed", fmt::to_string(result.plan.seed)},
        {"restart", fmt::format("{} of {}", result.restarts.chosen + 1, result.plan.restarts)},
        {"kept", describe_stop(result.chosen_run())},
    };
    for (const auto& [name, errors] : result.errors) record.emplace_back(name, describe_errors(errors));
    return record;
}

}  // namespace netbake::generator
