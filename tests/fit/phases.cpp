// Default training on a long table, which takes growing samples.
#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include <doctest/doctest.h>

#include "fit/fit.hpp"
#include "fit/phases.hpp"
#include "fit/tables.hpp"
#include "model_file/json_writer.hpp"

using namespace netbake;
using namespace netbake::generator;
using namespace netbake::testing;

namespace {

using counts = std::vector<std::size_t>;

std::vector<training_phase> phases_for(std::size_t inputs, std::size_t rows, const training_choices& choices = {}) {
    const std::array<layer_shape, 2> layers{{{inputs, 10, activation::tansig}, {10, 1}}};
    return plan_phases(layers, rows, choices, std::size_t{8} << 30U);
}

counts rows_of(const std::vector<training_phase>& phases) {
    counts rows;
    rows.reserve(phases.size());
    for (const training_phase& phase : phases) rows.push_back(phase.rows);
    return rows;
}

fit_result fit(const dataset& data, const fit_options& options) {
    return fit_model(untrained_model(data, std::array<std::size_t, 1>{3}, activation::tansig), data, options);
}

std::string recorded_phases(const fit_result& result) {
    for (const auto& [name, text] : result.trained.training) {
        if (name == "phases") return text;
    }
    return {};
}

}  // namespace

TEST_CASE("only a long table is sampled, and only with the trainer left open") {
    CHECK(rows_of(phases_for(20, 65'536)) == counts{65'536});
    CHECK(rows_of(phases_for(20, 65'537)) == counts{8192, 65'537});
    CHECK(rows_of(phases_for(20, 700'000)) == counts{8192, 65'536, 700'000});
    CHECK(rows_of(phases_for(20, 700'000, {.trainer = trainlm{}})) == counts{700'000});

    const auto with_epochs = phases_for(20, 700'000, {.settings = {"epochs=500"}});
    CHECK(rows_of(with_epochs) == counts{700'000});
    CHECK(with_epochs[0].plan.settings.rules.epochs == 500);
}

TEST_CASE("the restarts are in the first phase, and dearer epochs are fewer") {
    const auto phases = phases_for(20, 700'000, {.restarts = 5, .threads = 2});
    CHECK(phases[0].plan.restarts == 5);
    CHECK(phases[2].plan.restarts == 1);
    CHECK(phases[2].plan.threads_in_run == 2);
    CHECK(phases[2].plan.settings.rules.epochs < phases[1].plan.settings.rules.epochs);
    CHECK(phases_for(20, 1'000'000'000).back().plan.settings.rules.epochs == 2);

    const auto wide = phases_for(300, 655'360);
    REQUIRE(wide.size() == 1);
    CHECK(std::holds_alternative<adam>(wide[0].plan.settings.trainer));
    CHECK(wide[0].plan.settings.rules.epochs == 100);
}

TEST_CASE("a long, sorted table is fitted down to its noise, and alike on any number of threads") {
    const dataset data = wave(100'000);
    const fit_result result = fit(data, {.training = {.restarts = 2, .threads = 1}});
    CHECK(recorded_phases(result) == "8192, then 70000 rows");
    CHECK(result.errors[2].errors.outputs[0].rmse < 7.5);

    const training_summary& run = result.chosen_run();
    REQUIRE(result.restarts.history.size() == run.epochs + 1);
    CHECK(result.restarts.history[run.chosen_epoch].validation == run.validation_error);

    const fit_result on_more_threads = fit(data, {.training = {.restarts = 2, .threads = 3}});
    CHECK(format_json_model(on_more_threads.trained) == format_json_model(result.trained));
}

TEST_CASE("an interrupted fit starts no later phase") {
    const fit_result result = fit(wave(100'000), {.control = {.should_stop = [] { return true; }}});
    CHECK(result.chosen_run().stopped_by == stop_reason::interrupted);
    CHECK(result.chosen_run().epochs == 1);
    CHECK(recorded_phases(result) == "8192 of the 70000 rows");
}

TEST_CASE("a sample has the rare values of every column, and is otherwise fair") {
    // The inputs are the row's number and a flag that is seldom low. The target is a rare class.
    row_set table{.count = 100'000};
    for (std::size_t row = 0; row < table.count; ++row) {
        table.inputs.push_back(static_cast<double>(row));
        table.inputs.push_back(row % 5000 == 77 ? -1 : 1);
        table.targets.push_back(row % 10'000 == 99 ? 1 : 0);
    }
    const row_set sample = draw_sample(table.view(), {2, 1}, 8192, 1);
    REQUIRE(sample.count == 8192);
    CHECK(std::ranges::count(sample.inputs, -1) == 20);
    CHECK(std::ranges::count(sample.targets, 1) == 10);
    const auto in_upper_half = std::ranges::count_if(sample.inputs, [](double value) { return value >= 50'000; });
    CHECK(in_upper_half == doctest::Approx(4096).epsilon(0.04));
}
