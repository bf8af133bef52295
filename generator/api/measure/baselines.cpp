#include "measure/baselines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <utility>

#include "fit/errors.hpp"
#include "fit/least_squares.hpp"
#include "fit/scaling.hpp"
#include "measure/workload.hpp"
#include "model/dense_product.hpp"
#include "model/logarithms.hpp"
#include "model/rows.hpp"

namespace netbake::generator {
namespace {

/// A linear softmax has settled by then, unless its classes can be separated, and then it never would.
constexpr std::size_t softmax_epochs = 100;

/// Enough rows that more would hardly change the fit, or else all that a fraction of a second pays for.
std::size_t rows_to_fit(const model& trained) {
    const std::size_t inputs = trained.network.input_count();
    const std::size_t outputs = trained.network.output_count();
    if (trained.is_classifier()) {
        constexpr std::size_t work_per_epoch = 4'000'000;
        constexpr std::size_t work_per_probability = 20;
        const std::size_t affordable = work_per_epoch / ((inputs + work_per_probability) * outputs);
        return std::max({affordable, 10 * inputs, 50 * outputs});
    }
    // With n rows for p weights the RMSE is about 1 + p / 2n times the best, so 50 rows a weight come within 1%.
    constexpr std::size_t affordable_values = 4'000'000;
    return std::max(affordable_values / (inputs + outputs), 50 * inputs);
}

/// Both of these take standardised inputs, and give the outputs for `judged_inputs`.
std::vector<double> predict_by_softmax(const row_set& rows, std::span<const double> judged_inputs) {
    const std::array layers{
        layer_shape{rows.inputs.size() / rows.count, rows.targets.size() / rows.count, activation::softmax}};
    // The cross-entropy of a linear model is convex, so one run from zero will do.
    std::vector<double> parameters(layers.front().parameter_count());
    train_parameters(
        {.layers = layers, .trainer = trainscg{}, .rules = {.epochs = softmax_epochs}, .training = rows.view()},
        parameters);
    std::vector<double> outputs(judged_inputs.size() / layers.front().inputs * layers.front().neurons);
    run_network(layers, parameters, judged_inputs, outputs);
    return outputs;
}

std::vector<double> predict_by_least_squares(row_set rows, std::span<const double> judged_inputs) {
    const affine_op to_user_units =
        output_scaling_for(scaling::standard, rows.targets, rows.targets.size() / rows.count).value();
    apply_scaling(inverse(to_user_units), rows.targets);
    std::vector<double> outputs =
        dense_product(least_squares(rows), {}, rows.inputs.size() / rows.count, judged_inputs);
    apply_scaling(to_user_units, outputs);
    return outputs;
}

baseline linear_baseline(std::string name, const model& trained, sample_rows training, sample_rows judged,
                         const log_columns& logarithms) {
    const std::size_t input_count = trained.network.input_count();
    const std::size_t output_count = trained.network.output_count();
    row_set rows = sample_of_rows(trained.network, training, rows_to_fit(trained));
    const std::size_t fitted_rows = rows.count;
    std::vector<double> judged_inputs(judged.inputs, judged.inputs + judged.count * input_count);
    take_input_logarithms(logarithms, rows.inputs, input_count);
    take_input_logarithms(logarithms, judged_inputs, input_count);
    take_target_logarithms(logarithms, rows.targets, output_count);

    const affine_op standardise = input_scaling_for(scaling::standard, rows.inputs, input_count).value();
    apply_scaling(standardise, rows.inputs);
    apply_scaling(standardise, judged_inputs);

    std::vector<double> outputs = trained.is_classifier() ? predict_by_softmax(rows, judged_inputs)
                                                          : predict_by_least_squares(std::move(rows), judged_inputs);
    for (std::size_t first = 0; first < outputs.size(); first += output_count) {
        for (const std::size_t column : logarithms.outputs) outputs[first + column] = std::exp(outputs[first + column]);
    }
    return {std::move(name), measure_errors(trained, outputs, judged), fitted_rows};
}

/// The mean of a classifier's targets is each label's share of the rows, so its likeliest label is the commonest.
baseline constant_baseline(const model& trained, sample_rows training, sample_rows judged) {
    const std::size_t width = trained.network.output_count();
    const std::vector<double> means = column_means({training.targets, training.count * width}, width);
    std::vector<double> outputs;
    for (std::size_t row = 0; row < judged.count; ++row) outputs.insert(outputs.end(), means.begin(), means.end());
    return {trained.is_classifier() ? "commonest" : "mean", measure_errors(trained, outputs, judged), training.count};
}

}  // namespace

std::vector<baseline> measure_baselines(const model& trained, sample_rows training, sample_rows judged) {
    std::vector<baseline> baselines{constant_baseline(trained, training, judged),
                                    linear_baseline("linear", trained, training, judged, {})};
    const log_columns logarithms = logarithms_of(trained.network);
    if (!logarithms.empty()) {
        baselines.push_back(linear_baseline("log-linear", trained, training, judged, logarithms));
    }
    return baselines;
}

}  // namespace netbake::generator
