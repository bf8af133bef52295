#include "measure/workload.hpp"

#include <algorithm>
#include <variant>

#include "report/sampling.hpp"

namespace netbake::generator {

std::size_t work_per_row(const graph& network) {
    // Rough costs beside a multiply-add in a vector: an activation and its copy, and the sums behind one target's
    // errors.
    constexpr std::size_t work_per_value = 30;
    constexpr std::size_t work_per_target = 300;
    std::size_t work = work_per_target * network.output_count();
    for (const node& each : network.nodes) {
        work += work_per_value * each.width;
        if (const auto* const dense = std::get_if<dense_op>(&each.op)) work += dense->weights.size();
    }
    return work;
}

row_set sample_of_rows(const graph& network, sample_rows rows, std::size_t most) {
    const std::size_t inputs = network.input_count();
    const std::size_t outputs = network.output_count();
    row_set kept{std::min(rows.count, most)};
    for (const std::size_t row : stratified_sample(rows.count, most)) {
        kept.inputs.insert(kept.inputs.end(), rows.inputs + row * inputs, rows.inputs + (row + 1) * inputs);
        kept.targets.insert(kept.targets.end(), rows.targets + row * outputs, rows.targets + (row + 1) * outputs);
    }
    return kept;
}

}  // namespace netbake::generator
