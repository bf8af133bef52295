// A classifier's defaults: its weight decay, its trainer and the size of its hidden layer.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "fit/classifier.hpp"
#include "fit/fit.hpp"
#include "fit/record.hpp"
#include "fit/rows.hpp"
#include "fit/tables.hpp"

using namespace netbake;
using namespace netbake::generator;

namespace {

using labeller = std::function<std::size_t(const std::vector<double>&)>;

/// Rows that are uniform between -1 and 1, each with the class that `label_of` gives it.
dataset classified(std::size_t rows, std::size_t inputs, std::size_t classes, const labeller& label_of,
                   std::uint64_t seed = 1) {
    dataset data;
    data.rows = rows;
    for (std::size_t i = 0; i < inputs; ++i) data.input_columns.push_back({"x" + std::to_string(i)});
    data.target_columns.push_back({"y"});
    for (std::size_t c = 0; c < classes; ++c) data.target_columns[0].categories.push_back(std::to_string(c));

    std::mt19937_64 random(seed);
    std::vector<double> x(inputs);
    data.targets.resize(rows * classes);
    for (std::size_t row = 0; row < rows; ++row) {
        for (double& value : x) value = static_cast<double>(random() % 20'001) / 10'000 - 1;
        data.inputs.insert(data.inputs.end(), x.begin(), x.end());
        data.targets[row * classes + label_of(x)] = 1;
    }
    return data;
}

/// About 3% of the rows.
std::size_t is_in_small_disc(const std::vector<double>& x) { return std::hypot(x[0] - 0.4, x[1] + 0.3) < 0.2 ? 1 : 0; }

/// The sign of the first input, but wrong for one row in five.
std::size_t noisy_sign(const std::vector<double>& x) {
    const bool is_flipped = std::lround(x[1] * 10'000) % 5 == 0;
    return (x[0] > 0) != is_flipped ? 1 : 0;
}

fit_result fit(const dataset& data, const fit_options& options = {}) {
    return fit_model(untrained_model(data, std::array<std::size_t, 1>{10}, activation::tansig), data, options);
}

/// The share of new rows inside the disc that the model finds.
double recall_of_disc(const model& trained) {
    const dataset fresh = classified(10'000, 3, 2, is_in_small_disc, 2);
    std::vector<std::size_t> inside;
    for (std::size_t row = 0; row < fresh.rows; ++row) {
        if (fresh.targets[2 * row + 1] == 1) inside.push_back(row);
    }
    CHECK(measure_errors(trained, all_rows(fresh)).classes->accuracy > 0.98);
    return measure_errors(trained, select_rows(fresh, inside).view()).classes->accuracy;
}

std::vector<training_phase> phases_for(std::size_t classes, std::size_t rows, const training_choices& choices = {}) {
    const std::array<layer_shape, 2> layers{{{8, 10, activation::tansig}, {10, classes, activation::softmax}}};
    return plan_phases(layers, rows, choices, std::size_t{8} << 30U);
}

}  // namespace

TEST_CASE("a classifier finds a rare class under a weaker decay, whatever the threads") {
    const dataset data = classified(1200, 3, 2, is_in_small_disc);
    const fit_result result = fit(data, {.training = {.threads = 1}});
    CHECK(result.restarts.decay_share < 1);
    CHECK(recall_of_disc(result.trained) > 0.85);
    CHECK(describe_decay(result)->ends_with("chosen on the validation rows"));
    CHECK(result.restarts.history.size() == result.chosen_run().epochs + 1);
    CHECK(fit(data, {.training = {.threads = 3}}).restarts.parameters == result.restarts.parameters);

    const fit_result on_all_rows = fit(data, {.shares = {0, 0}});
    CHECK(recall_of_disc(on_all_rows.trained) > 0.85);
    CHECK(describe_decay(on_all_rows)->ends_with("chosen on the training rows"));
}

TEST_CASE("a classifier keeps the strong decay on noisy labels") {
    const dataset data = classified(400, 6, 2, noisy_sign);
    CHECK(fit(data).restarts.decay_share == 1);
    CHECK(fit(data, {.shares = {0, 0}}).restarts.decay_share == 1);
}

TEST_CASE("a classifier's decay is chosen only if the trainer and its settings are left open") {
    CHECK(phases_for(3, 1000).front().plan.chooses_decay);
    CHECK_FALSE(phases_for(3, 1000, {.trainer = trainlm{}}).front().plan.chooses_decay);
    CHECK_FALSE(phases_for(3, 1000, {.settings = {"weight_decay=0.1"}}).front().plan.chooses_decay);
    CHECK_FALSE(describe_decay(fit(testing::wave(40))));

    const auto on_long_table = phases_for(3, 700'000);
    CHECK(on_long_table.front().plan.chooses_decay);
    CHECK_FALSE(on_long_table.back().plan.chooses_decay);
}

TEST_CASE("a classifier of many classes takes trainscg, and as many neurons as they need") {
    CHECK(name_of(phases_for(10, 2000).front().plan.settings.trainer) == "trainlm");

    const auto cell_of_grid = [](const std::vector<double>& x) {
        const auto band = [](double value) { return static_cast<std::size_t>((value + 1) * 2.999); };
        return 6 * band(x[0]) + band(x[1]);
    };
    const fit_result result = fit(classified(1000, 2, 36, cell_of_grid), {.training = {.restarts = 1}});
    CHECK(name_of(result.plan.settings.trainer) == "trainscg");
    CHECK(result.errors.back().errors.classes->accuracy > 0.8);

    const auto first_class = [](const std::vector<double>&) { return std::size_t{0}; };
    CHECK(neurons_for_classes(classified(1, 20, 300, first_class)) == 20);
    CHECK(neurons_for_classes(classified(1, 64, 10, first_class)) == 9);
    CHECK(neurons_for_classes(classified(1, 500, 300, first_class)) == 64);
    CHECK(neurons_for_classes(testing::wave(40)) == 0);
}
