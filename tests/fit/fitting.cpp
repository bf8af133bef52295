// Fitting a network of a given shape: restarts, threads, stopping, resuming, and the errors that are reported.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include "fit/fit.hpp"
#include "fit/tables.hpp"
#include "model/layer_stack.hpp"
#include "model_file/json_writer.hpp"
#include "support/failure.hpp"
#include "support/reference.hpp"

using namespace netbake;
using namespace netbake::generator;
using namespace netbake::testing;
using doctest::Approx;

namespace {

fit_result fit(const dataset& data, const fit_options& options = {}) {
    return fit_model(untrained_model(data, std::array<std::size_t, 1>{4}, activation::tansig), data, options);
}

}  // namespace

TEST_CASE("errors are in the target's units, and the best restart is kept") {
    const fit_result result = fit(wave(80), {.records_test_history = true});
    REQUIRE(result.errors.size() == 3);
    CHECK(result.errors[2].errors.outputs[0].rmse < 20);
    for (const auto& run : result.restarts.runs) CHECK(score_of(result.chosen_run()) <= score_of(*run));
    CHECK(score_of(*result.restarts.runs[0]) != score_of(*result.restarts.runs[1]));

    REQUIRE(result.restarts.history.size() == result.chosen_run().epochs + 1);
    const epoch_errors& kept = result.restarts.history[result.chosen_run().chosen_epoch];
    const double gain = to_layer_stack(result.trained.network).output_scaling->gain[0];
    const std::array scaled_mse{kept.training, *kept.validation, *kept.test};
    for (std::size_t i = 0; i < 3; ++i)
        CHECK(result.errors[i].errors.outputs[0].rmse == Approx(gain * std::sqrt(scaled_mse[i])));
}

TEST_CASE("one seed gives one model whatever the thread count") {
    for (const any_trainer& trainer : {any_trainer{trainlm{}}, any_trainer{adam{.lr = 0.01, .batch_size = 8}}}) {
        const auto saved = [&](std::size_t threads, std::uint64_t seed) {
            const training_choices choices{
                .trainer = trainer, .settings = {"epochs=30"}, .restarts = 6, .threads = threads, .seed = seed};
            return format_json_model(fit(wave(80), {.training = choices}).trained);
        };
        CHECK(saved(1, 7) == saved(5, 7));
        CHECK(saved(1, 7) != saved(1, 8));
    }
}

TEST_CASE("a trainlm step solves the normal equations, for tables and matrices of many sizes") {
    // Each width of tile comes up, and the last matrix has several bands.
    constexpr std::size_t row_count = 139;
    constexpr double nudge = 1e-6;
    for (const std::size_t hidden : {1U, 2U, 3U, 4U, 5U, 6U, 7U, 8U, 9U, 10U, 11U, 12U, 13U, 27U}) {
        const std::size_t width = hidden == 27 ? 9 : 1 + hidden % 5;
        const std::array<layer_shape, 2> layers{{{width, hidden, activation::tansig}, {hidden, 1}}};
        const std::vector<double> inputs = random_values(width * row_count, 1);
        const std::vector<double> targets = random_values(row_count, 2);
        const std::vector<double> start = random_values(count_parameters(layers), 3);

        const trainlm trainer{.mu = 100, .mu_inc = 1, .performance = performance::sse};
        std::vector<double> step = start;
        train_parameters({layers, trainer, {.epochs = 1}, {inputs.data(), targets.data(), row_count}}, step);
        for (std::size_t i = 0; i < step.size(); ++i) step[i] -= start[i];

        const auto outputs_with = [&](std::size_t parameter, double change) {
            std::vector<double> parameters = start;
            parameters[parameter] += change;
            std::vector<double> outputs(row_count);
            run_network(layers, parameters, inputs, outputs);
            return outputs;
        };
        // The equations are mu * step + J^T (J * step - e) = 0. The misses are the term in brackets.
        std::vector<double> misses = outputs_with(0, 0);
        for (std::size_t r = 0; r < row_count; ++r) misses[r] -= targets[r];
        std::vector<std::vector<double>> jacobian;
        for (std::size_t i = 0; i < step.size(); ++i) {
            std::vector<double>& column = jacobian.emplace_back(outputs_with(i, nudge));
            const std::vector<double> below = outputs_with(i, -nudge);
            for (std::size_t r = 0; r < row_count; ++r) {
                column[r] = (column[r] - below[r]) / (2 * nudge);
                misses[r] += column[r] * step[i];
            }
        }
        for (std::size_t i = 0; i < step.size(); ++i) {
            const double residual =
                std::inner_product(misses.begin(), misses.end(), jacobian[i].begin(), trainer.mu * step[i]);
            CHECK(std::abs(residual) < 1e-5);
        }
    }
}

TEST_CASE("threads that share one run do not change it") {
    const std::array<layer_shape, 2> layers{{{6, 30, activation::tansig}, {30, 2}}};
    constexpr std::size_t row_count = 4999;  // enough for several parts, of unequal sizes
    const std::vector<double> inputs = random_values(6 * row_count, 1);
    const std::vector<double> targets = random_values(2 * row_count, 2);
    const sample_rows rows{inputs.data(), targets.data(), row_count};
    for (const any_trainer& trainer : {any_trainer{trainlm{}}, any_trainer{trainscg{}}}) {
        const auto trained = [&](std::size_t threads) {
            std::vector<double> parameters = random_values(count_parameters(layers), 3);
            const training_job job{
                .layers = layers, .trainer = trainer, .rules = {.epochs = 2}, .training = rows, .threads = threads};
            const training_summary run = train_parameters(job, parameters);
            CHECK(run.chosen_epoch > 0);
            CHECK(run.error == Approx(trainer_error(layers, parameters, rows, performance::mse)).epsilon(1e-12));
            return parameters;
        };
        CHECK(trained(1) == trained(3));
    }
}

TEST_CASE("the test rows never affect the network") {
    dataset data = wave(80);
    const fit_result before = fit(data);
    spoil_rows(data, before.split.test);
    const std::vector<double> probes{3, 40, 77};
    CHECK(evaluate(fit(data).trained.network, probes) == evaluate(before.trained.network, probes));
}

TEST_CASE("a validation table gives its share of the rows to training") {
    const dataset data = wave(80);
    const fit_result result = fit(data, {.validation = &data});
    CHECK(result.errors[0].errors.rows == 68);
    CHECK(result.errors[1].errors.rows == 80);
    CHECK(result.errors[2].errors.rows == 12);
}

TEST_CASE("a stop keeps the best state so far, even of a trainer that returns its last") {
    int epochs_left = 25;
    fit_options options{.training = {.trainer = online{.lr = 0.3}, .threads = 1}};
    options.control.should_stop = [&] { return --epochs_left <= 0; };
    const fit_result result = fit(wave(80), options);
    CHECK(result.chosen_run().stopped_by == stop_reason::interrupted);
    CHECK_FALSE(result.restarts.runs[1]);
    const double gain = to_layer_stack(result.trained.network).output_scaling->gain[0];
    const double lowest = *std::ranges::min(result.restarts.history, {}, &epoch_errors::validation).validation;
    CHECK(result.errors[1].errors.outputs[0].rmse == Approx(gain * std::sqrt(lowest)));
}

TEST_CASE("divergence is an error, also where another rule stops it before it overflows") {
    for (const any_trainer& trainer :
         std::array<any_trainer, 3>{traingd{.lr = 5}, trainbp{.lr = 5}, online{.lr = 50}}) {
        check_says(failure_of([&] { fit(wave(80), {.training = {.trainer = trainer}}); }), "diverged");
    }
}

TEST_CASE("a column that overflows when scaled is named") {
    dataset data = wave(80);
    data.inputs[0] = -1.7e308;
    data.inputs[1] = 1.7e308;
    check_says(failure_of([&] { fit(data, {.shares = {0, 0}}); }), R"(column "x" cannot be scaled)");
}

TEST_CASE("every activation trains") {
    const dataset data = wave(80);
    for (const activation kind : all_activations) {
        if (kind == activation::purelin || facts_of(kind).takes_whole_row) continue;
        INFO(std::string(facts_of(kind).name));
        const model start = untrained_model(data, std::array<std::size_t, 1>{8}, kind);
        const fit_result result = fit_model(start, data, {.training = {.restarts = 4}});
        CHECK(result.errors.back().errors.outputs[0].rmse < 40);  // the targets' own deviation is about 350
    }
}

TEST_CASE("a layer of sines finds a wave of few or of many periods") {
    for (const double periods : {1.0, 3.0, 8.0}) {
        CAPTURE(periods);
        dataset data = wave(200);
        for (std::size_t row = 0; row < data.rows; ++row) {
            data.targets[row] = std::sin(2 * std::numbers::pi * periods * data.inputs[row] / 200);
        }
        const model start = untrained_model(data, std::array<std::size_t, 1>{10}, activation::sine);
        const fit_result result = fit_model(start, data, {.training = {.settings = {"epochs=50"}, .restarts = 4}});
        CHECK(result.errors.back().errors.outputs[0].rmse < 0.01);
    }
}

TEST_CASE("resuming on rows far outside the model's scaling says why it may stall") {
    const model start = fit(wave(80)).trained;
    const auto notes_with_inputs_moved_by = [&](double distance) {
        dataset moved = wave(80);
        for (double& x : moved.inputs) x += distance;
        return fit_model(start, moved, {.resume = true}).notes;
    };
    CHECK(notes_with_inputs_moved_by(0).empty());
    CHECK(notes_with_inputs_moved_by(80).empty());
    check_says(notes_with_inputs_moved_by(10'000).at(0), R"(in 80 rows, column "x" is far from)");
    check_says(notes_with_inputs_moved_by(-10'000).at(0), "saturate");

    dataset with_one_stray = wave(80);
    with_one_stray.inputs[5] = 10'000;
    CHECK(fit_model(start, with_one_stray, {.resume = true}).notes.empty());
}

TEST_CASE("resuming says when the model's scaling erases an input") {
    dataset constant = wave(80);
    std::ranges::fill(constant.inputs, 3);
    const model start = fit(constant).trained;
    CHECK(fit_model(start, constant, {.resume = true}).notes.empty());
    check_says(fit_model(start, wave(80), {.resume = true}).notes.at(0), R"(column "x" varies here)");
}

TEST_CASE("the measures match figures worked by hand") {
    const model identity{to_graph({{{1, 1, activation::purelin, false}}, {1}})};
    const std::array inputs{1.0, 2.0, 3.0};
    const std::array targets{1.0, 5.0, 9.0};
    const output_errors errors = measure_errors(identity, {inputs.data(), targets.data(), 3}).outputs.at(0);
    CHECK(errors.rmse == Approx(std::sqrt(15.0)));
    CHECK(errors.mean_absolute == Approx(3));
    CHECK(errors.largest == 6);
    CHECK(*errors.r_squared == Approx(1 - 45.0 / 32));

    const model classifier{
        to_graph({{{1, 2, activation::softmax, false}}, {std::log(3.0), 0}}), {}, {{"c", {"a", "b"}}}};
    const std::array labels{1.0, 0.0, 0.0, 1.0};  // the outputs are 3/4, 1/4 and 9/10, 1/10
    const class_errors classes = *measure_errors(classifier, {inputs.data(), labels.data(), 2}).classes;
    CHECK(classes.accuracy == 0.5);
    CHECK(classes.cross_entropy == Approx(-(std::log(0.75) + std::log(0.1)) / 2));
}
