#include "accuracy/error_meter.hpp"

#include <algorithm>
#include <cmath>

#include "program/interpreter.hpp"

namespace netbake::generator {

std::vector<double> error_meter::errors(std::span<const double> inputs) {
    return errors(inputs, evaluate(reference_, inputs));
}

std::vector<double> error_meter::errors(std::span<const double> inputs, std::span<const double> exact) {
    const std::size_t outputs = code_.output_count();
    std::vector<double> largest(exact.size() / outputs);
    const auto compare = [&](const run_options& how) {
        // Simulated rounding can push a value just outside a function's domain, where real rounding could not.
        const double when_not_finite = how.rounding_seed ? 0 : HUGE_VAL;
        const std::vector<double> got = run(code_, inputs, how);
        for (std::size_t k = 0; k < got.size(); ++k) {
            if (!std::isfinite(exact[k])) continue;
            const double error = std::isfinite(got[k]) ? std::abs(got[k] - exact[k]) : when_not_finite;
            largest[k / outputs] = std::max(largest[k / outputs], error);
        }
    };
    for (const instruction_choice where : distinct_targets(code_)) compare({.where = where});
    if (!code_.integers) compare({.rounding_seed = ++calls_});
    return largest;
}

std::size_t error_meter::rows_within(double work) const {
    // Measured in this interpreter: making one value, with its activation, takes as long as some 50 multiply-adds.
    constexpr double work_per_value = 50;
    double work_per_row = 0;
    for (const node& each : reference_.nodes) work_per_row += work_per_value * static_cast<double>(each.width);
    for (const layer_shape& shape : dense_shapes(reference_)) work_per_row += static_cast<double>(shape.weight_count());
    return static_cast<std::size_t>(work / work_per_row);
}

}  // namespace netbake::generator
