/// The run-time API as a program uses it, through the public header alone.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include <netbake/generator.hpp>

#include "tool/session.hpp"

namespace api = netbake::generator::api;
using namespace netbake::testing;
using doctest::Approx;

namespace {

using numbers = std::vector<double>;
using words = std::vector<std::string>;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

/// y = 2 x + 1
api::table line() { return api::table_of({{"x", numbers{0, 1, 2, 3}}, {"y", numbers{1, 3, 5, 7}}}); }

/// Goes on until it is stopped.
api::train_options endless() { return {.trainer = {.algorithm = "online", .epochs = 1'000'000'000}, .threads = 3}; }

}  // namespace

TEST_CASE("the API gives the same files and predictions as the tool") {
    const session user;
    user.succeed(
        "mkdir tool; netbake train pump.csv --hidden 4,3 --epochs 5 --seed 7 --precision int16 "
        "-o tool/m.json -o tool/m.h -o tool/m.html");
    const api::table pump{user / "pump.csv"};
    const api::training_result result =
        api::train(pump, {.hidden = {4, 3},
                          .trainer = {.epochs = 5},
                          .seed = 7,
                          .output = {.files = {user / "m.json", user / "m.h", user / "m.html"}, .precision = "int16"}});
    for (const std::string file : {"m.json", "m.h", "m.html"}) CHECK(user.read(file) == user.read("tool/" + file));
    CHECK(result.computed_by == "the int16 code");
    CHECK(result.multiply_adds == 3 * 4 + 4 * 3 + 3);

    CHECK(api::predict_table(result.model, pump) == numbers_in(user.succeed("netbake predict m.json pump.csv").out));
    CHECK(api::predict_table(api::load(user / "m.json"), pump, {.precision = "int16"}) ==
          numbers_in(user.succeed("netbake predict m.json pump.csv --precision int16").out));
}

TEST_CASE("a table in memory trains as the same numbers in a file do") {
    const session user;
    numbers x;
    numbers y;
    std::string csv = "x,y\n";
    for (int row = 0; row < 40; ++row) {
        x.push_back(std::exp(row / 7.0) * 1e-7);
        y.push_back(std::sin(row / 7.0));
        csv += fmt::format("{:.17g},{:.17g}\n", x.back(), y.back());
    }
    const api::train_options options{.hidden = {3}, .trainer = {.epochs = 5}, .restarts = 2};
    const api::model from_memory = api::train(api::table_of({{"x", x}, {"y", y}}), options).model;
    const api::model from_file = api::train({user.write("t.csv", csv)}, options).model;
    CHECK(api::predict(from_memory, x) == api::predict(from_file, x));
}

TEST_CASE("a table in memory may hold categories, awkward names and missing values") {
    const words sizes{"a, \"small\" one", "a, \"small\" one", "large", "large", "large"};
    words notes;
    const api::training_result result =
        api::train(api::table_of({{"mass; kg", numbers{1, 2, 8, 9, missing}}, {"size", sizes}}, "parcels"),
                   {.callbacks = {.on_note = [&](const std::string& note) { notes.push_back(note); }}});
    const api::model_summary& summary = result.model.summary();
    CHECK(summary.inputs.at(0).name == "mass; kg");
    CHECK(summary.outputs.at(0).categories == words{sizes.front(), sizes.back()});
    CHECK(result.errors.at(0).errors.rows == 4);
    check_says(notes.at(0), "1 row");

    const numbers p = api::predict_table(result.model, api::table_of({{"mass; kg", numbers{1, missing, 9}}}));
    REQUIRE(p.size() == 6);
    CHECK(p[0] > 0.9);
    CHECK(std::isnan(p[2]));
    CHECK(p[5] > 0.9);
}

TEST_CASE("a model in memory can be trained further, saved, inspected and surveyed") {
    const scratch_folder folder;
    const api::model rough = api::train(line(), {.hidden = {0}, .trainer = {.epochs = 0}}).model;
    const api::model fitted = api::train(line(), {.init = rough}).model;
    CHECK(api::predict(fitted, numbers{10}).at(0) == Approx(21));
    CHECK(api::predict(rough, numbers{10}).at(0) != Approx(21));

    const api::save_result saved =
        api::save(fitted, {.files = {folder / "m.hpp", folder / "m.onnx"}}, {.data = line()});
    CHECK(saved.deviation.on_data.value() < 1e-5);
    CHECK(saved.errors.at(0).name == "data");
    CHECK(api::predict(api::load(folder / "m.onnx"), numbers{2}).at(0) == Approx(5));

    const api::inspection found = api::inspect(fitted, {.data = line()});
    CHECK(found.summary.parameters == 2);
    CHECK(found.sizes.size() == 6);
    CHECK(found.errors->outputs.at(0).rmse < 1e-6);

    const api::error_surface surface =
        api::measure_error_surface(line(), {.x_range = {{0, 4}}, .y_range = {{0, 4}}, .points = {5}});
    CHECK(surface.lowest.x == 2);
    CHECK(surface.lowest.y == 1);
    CHECK(surface.at(0, 0) == Approx(1 + 9 + 25 + 49));
}

TEST_CASE("callbacks come one at a time, tell the progress, and can stop training") {
    const api::table pump{NETBAKE_SOURCE_DIR "/examples/pump/pump.csv"};
    api::train_options options = endless();
    SUBCASE("a fit") {}
    SUBCASE("a search") { options = {.hidden = {api::automatic}, .threads = 3, .time = 1000}; }

    // The callbacks share plain variables, as they may, so only their overlap needs to be atomic.
    std::atomic<int> callers = 0;
    std::atomic<bool> overlapped = false;
    const auto count_caller = [&](const auto& work) {
        if (++callers > 1) overlapped = true;
        work();
        --callers;
    };
    api::fact_list facts;
    std::vector<api::progress> reports;
    words notes;
    options.callbacks = {
        .on_start = [&](const api::fact_list& given) { facts = given; },
        .on_progress = [&](const api::progress& now) { count_caller([&] { reports.push_back(now); }); },
        .should_stop =
            [&] {
                bool has_seen_enough = false;
                count_caller([&] { has_seen_enough = reports.size() >= 2; });
                return has_seen_enough;
            },
        .on_note = [&](const std::string& note) { count_caller([&] { notes.push_back(note); }); }};

    const api::training_result result = api::train(pump, options);
    CHECK_FALSE(overlapped);
    CHECK(facts.at(1).second == "pressure_kpa");
    CHECK((reports.at(1).share_done > 0 && reports.at(1).share_done < 1));
    check_says(notes.back(), "interrupted");
    CHECK(result.errors.back().errors.outputs.at(0).r_squared > 0.5);
}

TEST_CASE("what a callback throws ends training, saves nothing and reaches the caller") {
    const scratch_folder folder;
    api::train_options options = endless();
    options.output.files = {folder / "m.json"};
    options.callbacks.on_progress = [](const api::progress&) { throw std::domain_error("enough"); };
    CHECK_THROWS_AS(api::train(line(), options), std::domain_error);
    CHECK(folder.names().empty());
}

TEST_CASE("errors name an option as the API has it, and never as a flag") {
    const scratch_folder folder;
    const api::model fitted = api::train(line(), {.hidden = {0}}).model;
    const auto training_says = [](const api::train_options& options, std::string_view part) {
        const std::string message = failure_and_hint_of([&] { api::train(line(), options); });
        check_says(message, part);
        CHECK_FALSE(contains(message, "--"));
    };
    training_says({.columns = {.target = {"z"}}}, "\"z\"");
    training_says({.hidden = {3, 0}}, "`hidden`");
    training_says({.hidden = {api::automatic}}, "`hidden = auto`");
    training_says({.trainer = {.algorithm = "sgd"}}, "`algorithm`");
    training_says({.trainer = {.set = {"lr=1"}}}, "trainlm has no parameter");
    training_says({.hidden = {2}, .init = fitted}, "`hidden = 2` contradicts the model");
    training_says({.split = {50, 50}}, "`split`");
    training_says({.restarts = 0}, "`restarts`");
    training_says({.time = missing}, "`time`");
    training_says({.output = {.precision = "int8"}}, "`precision = int8` is for headers");

    check_says(failure_of([] { api::table_of({{"x", numbers{1, 2}}, {"y", numbers{1}}}); }), "\"y\" has 1 cell");
    const api::model of_three = api::train({NETBAKE_SOURCE_DIR "/examples/pump/pump.csv"}, {.hidden = {0}}).model;
    check_says(failure_of([&] { api::predict(of_three, numbers{1, 2}); }), "rows of 3 values, but was given 2");
}

TEST_CASE("a model with only some of its file's outputs does not replace that file") {
    const scratch_folder folder;
    const api::table rows = api::table_of({{"x", numbers{0, 1, 2}}, {"a", numbers{0, 2, 4}}, {"b", numbers{3, 2, 1}}});
    const api::output_options output{.files = {folder / "m.json"}};
    api::train(rows, {.columns = {.target = {"a", "b"}}, .hidden = {0}, .output = output});
    const api::model part = api::load(folder / "m.json", {.outputs = {"a"}});
    check_says(failure_of([&] { api::train(rows, {.init = part, .output = output}); }), "would replace the input");
    CHECK(api::load(folder / "m.json").summary().output_count == 2);
}
