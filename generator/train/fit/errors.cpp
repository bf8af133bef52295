#include "fit/errors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "model/layer_stack.hpp"
#include "model/logarithms.hpp"

namespace netbake::generator {
namespace {

/// A probability that underflowed to 0 counts as the smallest there is, so that the mean stays finite.
double mean_cross_entropy(std::span<const double> outputs, sample_rows rows) {
    double sum = 0;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (rows.targets[i] == 0) continue;
        const double probability = std::max(outputs[i], std::numeric_limits<double>::min());
        sum -= rows.targets[i] * std::log(probability);
    }
    return sum / static_cast<double>(rows.count);
}

double sum_of_squared_errors(std::span<const double> outputs, sample_rows rows) {
    double sum = 0;
    for (std::size_t i = 0; i < outputs.size(); ++i) sum += std::pow(rows.targets[i] - outputs[i], 2);
    return sum;
}

class_errors label_errors(std::span<const double> outputs, sample_rows rows) {
    const std::size_t labels = outputs.size() / rows.count;
    class_errors errors{.cross_entropy = mean_cross_entropy(outputs, rows),
                        .recalls = std::vector<class_recall>(labels)};
    double right = 0;
    for (std::size_t first = 0; first < outputs.size(); first += labels) {
        const std::size_t actual = likeliest({rows.targets + first, labels});
        ++errors.recalls[actual].present;
        if (likeliest(outputs.subspan(first, labels)) != actual) continue;
        ++errors.recalls[actual].found;
        ++right;
    }
    errors.accuracy = right / static_cast<double>(rows.count);
    return errors;
}

/// An error that has no ratio, because the target is 0 or the output is not a number, counts as infinite.
relative_errors column_relative_errors(std::span<const double> outputs, sample_rows rows, std::size_t column) {
    std::vector<double> shares;
    for (std::size_t i = column; i < outputs.size(); i += outputs.size() / rows.count) {
        const double share = std::abs((outputs[i] - rows.targets[i]) / rows.targets[i]);
        shares.push_back(std::isnan(share) ? std::numeric_limits<double>::infinity() : share);
    }
    const auto middle = shares.begin() + std::ssize(shares) / 2;
    std::ranges::nth_element(shares, middle);
    const double lower_middle = shares.size() % 2 == 1 ? *middle : *std::max_element(shares.begin(), middle);
    return {.median = lower_middle / 2 + *middle / 2, .largest = std::ranges::max(shares)};
}

/// Squares are summed by std::hypot, which cannot overflow whatever the target's units.
output_errors column_errors(std::span<const double> outputs, sample_rows rows, std::size_t column) {
    const std::size_t width = outputs.size() / rows.count;
    const auto count = static_cast<double>(rows.count);
    // Targets are taken from the first one, so that a constant column has a spread of exactly 0, and so no R^2.
    const auto offset = [&](std::size_t i) { return rows.targets[i] - rows.targets[column]; };
    double mean_offset = 0;
    for (std::size_t i = column; i < outputs.size(); i += width) mean_offset += offset(i) / count;

    output_errors errors;
    double residual_norm = 0;
    double spread_norm = 0;
    for (std::size_t i = column; i < outputs.size(); i += width) {
        const double residual = std::abs(rows.targets[i] - outputs[i]);
        residual_norm = std::hypot(residual_norm, residual);
        spread_norm = std::hypot(spread_norm, offset(i) - mean_offset);
        errors.mean_absolute += residual / count;
        errors.largest = std::max(errors.largest, residual);
    }
    errors.rmse = residual_norm / std::sqrt(count);
    if (spread_norm > 0) errors.r_squared = 1 - std::pow(residual_norm / spread_norm, 2);
    if (errors.r_squared == 1 && residual_norm > 0) errors.r_squared = std::nextafter(1.0, 0.0);
    return errors;
}

}  // namespace

model_errors measure_errors(const model& fitted, sample_rows rows) {
    if (rows.count == 0) return {};
    const std::span<const double> inputs(rows.inputs, rows.count * fitted.network.input_count());
    return measure_errors(fitted, evaluate(fitted.network, inputs), rows);
}

model_errors measure_errors(const model& fitted, std::span<const double> outputs, sample_rows rows) {
    model_errors errors{.rows = rows.count};
    if (rows.count == 0) return errors;
    if (fitted.is_classifier()) {
        errors.classes = label_errors(outputs, rows);
        return errors;
    }
    for (std::size_t column = 0; column < fitted.network.output_count(); ++column) {
        errors.outputs.push_back(column_errors(outputs, rows, column));
    }
    for (const std::size_t column : logarithmic_outputs(fitted.network)) {
        errors.outputs[column].relative = column_relative_errors(outputs, rows, column);
    }
    return errors;
}

double mean_squared_error(std::span<const double> outputs, sample_rows rows) {
    return sum_of_squared_errors(outputs, rows) / static_cast<double>(outputs.size());
}

double trainer_error(std::span<const layer_shape> layers, std::span<const double> parameters, sample_rows rows,
                     performance measure) {
    std::vector<double> outputs(rows.count * layers.back().neurons);
    run_network(layers, parameters, {rows.inputs, rows.count * layers.front().inputs}, outputs);
    if (ends_in_softmax(layers)) return mean_cross_entropy(outputs, rows);
    return measure == performance::sse ? sum_of_squared_errors(outputs, rows) : mean_squared_error(outputs, rows);
}

std::size_t likeliest(std::span<const double> probabilities) {
    return static_cast<std::size_t>(std::ranges::max_element(probabilities) - probabilities.begin());
}

}  // namespace netbake::generator
