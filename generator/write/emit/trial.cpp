#include "emit/trial.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <netbake/detail/initialize.hpp>

#include "support/error.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t trial_rows = 1000, most_cases = 3;

}  // namespace

std::vector<double> draw_inputs(const model& source, std::size_t rows, std::uint64_t seed) {
    detail::random_stream random{seed};
    const std::size_t width = source.network.input_count();
    std::vector<double> inputs(rows * width);
    for (double* row = inputs.data(); row != inputs.data() + inputs.size(); row += width) {
        for (std::size_t i = 0; i < width; ++i) {
            const auto [low, high] = source.input_ranges.empty() ? value_range{} : source.input_ranges[i];
            row[i] = std::lerp(low, high, (random.symmetric() + 1) / 2);
        }
        double* values = row;
        for (const column& each : source.inputs) {
            if (!each.categories.empty()) {
                std::fill_n(values, each.width(), 0);
                values[random.next() % each.width()] = 1;
            }
            values += each.width();
        }
    }
    return inputs;
}

std::vector<double> trial_inputs(const model& source, std::span<const double> typical_inputs, precision number_type) {
    std::vector<double> inputs = typical_inputs.empty()
                                     ? draw_inputs(source, trial_rows, trial_seed)
                                     : thin_out(typical_inputs, source.network.input_count(), 10 * trial_rows);
    if (number_type == precision::f32) std::ranges::transform(inputs, inputs.begin(), rounded_to_float);
    return inputs;
}

trial run_trial(const model& source, const program& code, std::span<const double> typical_inputs) {
    const std::size_t width = source.network.input_count(), outputs = source.network.output_count();
    const bool single = code.arithmetic == precision::f32;
    const std::vector<double> inputs = trial_inputs(source, typical_inputs, code.number_type);
    const std::vector<double> exact = evaluate(source.network, inputs);
    std::vector<double> got = evaluate(code.network, inputs, code.arithmetic);
    if (code.scratch_width > 0) {
        const std::vector<double> alone = evaluate(for_single_rows(code.network), inputs, code.arithmetic);
        for (std::size_t k = 0; k < got.size(); ++k) {
            if (std::abs(alone[k] - exact[k]) > std::abs(got[k] - exact[k])) got[k] = alone[k];
        }
    }

    trial result;
    std::vector<double> errors(outputs), sizes(outputs);
    for (std::size_t row = 0; row < inputs.size() / width; ++row) {
        const auto x = std::span(inputs).subspan(row * width, width);
        const auto y = std::span(exact).subspan(row * outputs, outputs);
        const auto finite = [](std::span<const double> values) {
            return std::ranges::all_of(values, [](double v) { return std::isfinite(v); });
        };
        if (!finite(x) || !finite(y) || !finite(std::span(got).subspan(row * outputs, outputs))) continue;
        for (std::size_t k = 0; k < outputs; ++k) {
            errors[k] = std::max(errors[k], std::abs(got[row * outputs + k] - y[k]));
            sizes[k] = std::max(sizes[k], std::abs(y[k]));
        }
        // The cases take flash too, so a wide model gets only one.
        if (result.rows++ >= (width > 64 ? 1 : most_cases)) continue;
        result.case_inputs.insert(result.case_inputs.end(), x.begin(), x.end());
        result.case_outputs.insert(result.case_outputs.end(), y.begin(), y.end());
    }
    if (result.rows == 0)
        throw error("the model overflows on every typical input", single ? "use --precision f64" : "");

    result.largest_error = std::ranges::max(errors);
    for (std::size_t k = 0; k < outputs; ++k) {
        const double tolerance =
            16 * errors[k] + sizes[k] * (single ? 1e-5 : 1e-10) + std::numeric_limits<float>::min();
        result.tolerances.push_back(single ? std::min<double>(tolerance, std::numeric_limits<float>::max())
                                           : tolerance);
    }
    return result;
}

}  // namespace netbake::generator
