#include "fit/outliers.hpp"

#include <algorithm>
#include <cstddef>

#include <netbake/training/huber.hpp>

#include "fit/trainer_settings.hpp"
#include "model/layer_stack.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"

namespace netbake::generator {
namespace {

/// The rows as the samples that the library's estimate takes.
struct target_samples {
    sample_rows rows;
    std::size_t outputs;

    std::size_t size() const { return rows.count; }
    const double* input(std::size_t /*row*/) const { return rows.inputs; }  // never read
    const double* target(std::size_t row) const { return rows.targets + row * outputs; }
};

}  // namespace

bool uses_huber_loss(const any_trainer& trainer, std::span<const layer_shape> layers) {
    if (performance_of(trainer) != performance::huber) return false;
    if (!ends_in_softmax(layers)) return true;
    throw error("the Huber loss is for quantities, but a classifier trains on cross-entropy",
                "leave out " + option_text("set", "performance=huber"));
}

row_set with_targets_reined_in(row_set rows) {
    constexpr double reach_in_spreads = 6;  // four standard deviations of a normal distribution
    const std::size_t outputs = rows.targets.size() / rows.count;
    for (std::size_t k = 0; k < outputs; ++k) {
        const auto [median, spread] = NETBAKE_TARGET::detail::bulk_of_target(target_samples{rows.view(), outputs}, k);
        if (spread == 0) continue;
        const double reach = reach_in_spreads * spread;
        for (std::size_t at = k; at < rows.targets.size(); at += outputs) {
            rows.targets[at] = std::clamp(rows.targets[at], median - reach, median + reach);
        }
    }
    return rows;
}

}  // namespace netbake::generator
