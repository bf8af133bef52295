#include <fmt/format.h>

#include "emit/c/steps.hpp"
#include "emit/integer_source.hpp"
#include "emit/trial.hpp"
#include "model/names.hpp"

namespace netbake::generator {

std::vector<std::pair<std::string, footprint>> measure_footprints(const model& source) {
    std::vector<std::pair<std::string, footprint>> forms;
    const auto add = [&](const std::string& name, auto measure) {
        try {
            forms.emplace_back(name, measure());
        } catch (const error&) {  // NOLINT(bugprone-empty-catch): a form that the model cannot take is not listed
        }
    };
    for (const named<precision>& each : precision_names) {
        add(fmt::format("C++ {}", each.name), [&] { return measure_footprint(source, each.value); });
        add(fmt::format("C {}", each.name),
            [&] { return lower_to_c(checked_and_simplified(source.network, each.value), each.value).cost; });
    }
    // The sizes do not depend on the calibration.
    for (const named<integer_width>& each : integer_names)
        add(std::string(each.name),
            [&] { return measure_footprint(quantize(source, each.value, draw_inputs(source, 64, trial_seed))); });
    return forms;
}

}  // namespace netbake::generator
