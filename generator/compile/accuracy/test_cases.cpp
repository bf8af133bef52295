#include "accuracy/test_cases.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/rows.hpp"
#include "program/interpreter.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t candidate_count = 32;
constexpr std::size_t simulated_runs = 12;

/// Real rounding is of the size that is simulated, but a long sum can gather more of it, and -ffast-math more again.
constexpr double rounding_margin = 16;

/// One row's error can be a few times the median.
constexpr double typical_margin = 4;

/// Cases take flash too, so a wide model gets only one.
std::size_t case_count_for(const program& code) { return code.input_count() + code.output_count() > 16 ? 1 : 3; }

std::vector<double> candidate_rows(const program& code, const input_box& box, std::span<const double> data) {
    random_source random(1);
    std::vector<double> rows = thin_out(data, box.width(), candidate_count);
    if (rows.empty()) rows = box.draw(candidate_count, random);
    if (code.number_type == precision::f32) std::ranges::transform(rows, rows.begin(), rounded_to_float);
    return rows;
}

/// For each output of each row, how far simulated rounding moves it. NaN or infinity where it ceases to be finite.
std::vector<double> spread_by_rounding(instruction_choice where, const program& code, std::span<const double> rows,
                                       std::span<const double> outputs) {
    std::vector<double> spread(outputs.size());
    for (std::uint64_t seed = 0; seed < simulated_runs; ++seed) {
        const std::vector<double> moved = run(code, rows, {.where = where, .rounding_seed = seed});
        for (std::size_t k = 0; k < spread.size(); ++k) {
            const double distance = std::abs(moved[k] - outputs[k]);
            spread[k] = std::isfinite(distance) ? std::max(spread[k], distance) : HUGE_VAL;
        }
    }
    return spread;
}

/// For each output, the median over the rows of its distance from the model's. Where a float program multiplies in
/// integers, a target may round an input the other way, which moves an output by less than this.
std::vector<double> typical_errors(const graph& reference, std::span<const double> rows,
                                   std::span<const double> outputs) {
    const std::vector<double> exact = evaluate(reference, rows);
    const std::size_t width = reference.output_count();
    std::vector<double> medians(width);
    for (std::size_t k = 0; k < width; ++k) {
        std::vector<double> errors;
        for (std::size_t at = k; at < exact.size(); at += width) {
            if (const double error = std::abs(outputs[at] - exact[at]); std::isfinite(error)) errors.push_back(error);
        }
        std::ranges::sort(errors);
        if (!errors.empty()) medians[k] = errors[errors.size() / 2];
    }
    return medians;
}

std::vector<double> tolerances_on(instruction_choice where, const graph& reference, const program& code,
                                  std::span<const double> rows, std::span<const double> outputs) {
    const std::size_t width = code.output_count();
    const bool is_float = code.arithmetic == precision::f32;
    const double epsilon = is_float ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    const std::vector<double> typical =
        code.integers ? std::vector(width, 0.0) : typical_errors(reference, rows, outputs);
    // A target may flush subnormal numbers to zero.
    constexpr double least = std::numeric_limits<float>::min();

    std::vector<double> tolerances = spread_by_rounding(where, code, rows, outputs);
    for (std::size_t k = 0; k < tolerances.size(); ++k) {
        const double rounding = tolerances[k] + epsilon * std::abs(outputs[k]) + least;
        tolerances[k] = rounding_margin * rounding + typical_margin * typical[k % width];
    }
    return tolerances;
}

/// Targets that take other layers give other outputs. Each of those has its own tolerance around it.
std::vector<double> tolerances_for(const graph& reference, const program& code, std::span<const double> rows,
                                   std::span<const double> outputs) {
    std::vector<double> widest(outputs.size());
    for (const instruction_choice where : distinct_targets(code)) {
        const std::vector<double> own = run(code, rows, {.where = where});
        const std::vector<double> tolerances = tolerances_on(where, reference, code, rows, own);
        for (std::size_t k = 0; k < widest.size(); ++k) {
            const double needed = std::abs(own[k] - outputs[k]) + tolerances[k];
            widest[k] = std::isfinite(needed) ? std::max(widest[k], needed) : HUGE_VAL;
        }
    }
    return widest;
}

void append_row(std::vector<double>& to, std::span<const double> rows, std::size_t r, std::size_t width) {
    std::ranges::copy(rows.subspan(r * width, width), std::back_inserter(to));
}

}  // namespace

test_cases choose_test_cases(const graph& reference, const program& code, const input_box& box,
                             std::span<const double> data) {
    const std::vector<double> rows = candidate_rows(code, box, data);
    const std::vector<double> outputs = run(code, rows);
    const std::vector<double> tolerances = tolerances_for(reference, code, rows, outputs);
    const auto fits = [&](double value) {
        return code.number_type == precision::f32 ? fits_in_float(value) : std::isfinite(value);
    };

    // Each usable row, after the sum of its tolerances.
    std::vector<std::pair<double, std::size_t>> ranking;
    for (std::size_t r = 0; r < rows.size() / code.input_count(); ++r) {
        double total = 0;
        for (std::size_t k = 0; k < code.output_count(); ++k) total += tolerances[r * code.output_count() + k];
        const auto row = std::span(rows).subspan(r * code.input_count(), code.input_count());
        if (fits(total) && std::ranges::all_of(row, fits)) ranking.emplace_back(total, r);
    }
    std::ranges::sort(ranking);

    // The very steadiest rows tend to have outputs that are 0 or saturated, which test little. So the cases are spread
    // over the steadier half.
    const std::size_t count = std::min(case_count_for(code), ranking.size());
    test_cases cases;
    for (std::size_t k = 1; k <= count; ++k) {
        const std::size_t r = ranking[k * (ranking.size() - 1) / (2 * count)].second;
        append_row(cases.inputs, rows, r, code.input_count());
        append_row(cases.outputs, outputs, r, code.output_count());
        append_row(cases.tolerances, tolerances, r, code.output_count());
    }
    return cases;
}

}  // namespace netbake::generator
