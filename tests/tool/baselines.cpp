/// What a result is judged by: baselines, recalls, relative errors, and figures that never round up to 1.

#include <array>
#include <cmath>
#include <cstddef>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <netbake/generator/text.hpp>

#include "fit/errors.hpp"
#include "fit/least_squares.hpp"
#include "fit/record.hpp"
#include "formats.hpp"
#include "measure/baselines.hpp"
#include "model/layer_stack.hpp"
#include "model/logarithms.hpp"
#include "tool/picture_checks.hpp"

using namespace netbake;
using namespace netbake::generator;
using namespace netbake::testing;
using doctest::Approx;

namespace {

model regression_of(std::size_t inputs) {
    return {to_graph({{{inputs, 1, activation::purelin, false}}, std::vector<double>(inputs, 1)})};
}

/// Noise for inputs and target, but the second input repeats the first, and the third is 0.
row_set degenerate_rows(std::size_t count, std::size_t width) {
    std::mt19937_64 random(width);
    std::normal_distribution<double> noise;
    row_set rows{count};
    for (std::size_t row = 0; row < count; ++row) {
        const double repeated = noise(random);
        rows.inputs.insert(rows.inputs.end(), {repeated, repeated, 0});
        for (std::size_t i = 3; i < width; ++i) rows.inputs.push_back(repeated + noise(random));
        rows.targets.push_back(noise(random));
    }
    return rows;
}

}  // namespace

TEST_CASE("least squares leaves residuals at right angles to every column, in tall and in wide tables") {
    for (const auto& [count, width] : {std::pair{300U, 8U}, {600U, 260U}, {20U, 50U}, {1U, 4U}}) {
        const row_set rows = degenerate_rows(count, width);
        const std::vector<double> weights = least_squares(rows);
        std::vector<double> gradient(width);
        for (std::size_t row = 0; row < count; ++row) {
            double residual = rows.targets[row];
            for (std::size_t i = 0; i < width; ++i) residual -= weights[i] * rows.inputs[row * width + i];
            for (std::size_t i = 0; i < width; ++i) gradient[i] += residual * rows.inputs[row * width + i] / count;
        }
        for (const double slope : gradient) CHECK(std::abs(slope) < 1e-5);
        CHECK(weights[0] == Approx(weights[1]));
        CHECK(weights[2] == 0);
    }
}

TEST_CASE("baselines learn from the training rows alone") {
    // The target is 2 x + 1 in training, and 3 more than that where it is judged. The other input is constant.
    const row_set training{3, {0, 7, 1, 7, 2, 7}, {1, 3, 5}};
    const row_set judged{2, {3, 7, 3, 8}, {10, 10}};
    const std::vector<baseline> baselines = measure_baselines(regression_of(2), training.view(), judged.view());
    REQUIRE(baselines.size() == 2);
    CHECK(baselines[0].errors.outputs[0].rmse == Approx(7));
    CHECK(baselines[1].errors.outputs[0].rmse == Approx(3));
}

TEST_CASE("a logarithmic target gets relative errors, a log-linear baseline and logarithmic axes") {
    // y = x^2, against targets that it overshoots by 0, 25% and 100%.
    const graph doubling = to_graph({{{1, 1, activation::purelin, false}}, {2}});
    const model square{.network = with_logarithms(doubling, {.inputs = {{0, 1e-9}}, .outputs = {0}}),
                       .input_ranges = {{1, 1000}}};
    const row_set rows{3, {1, 10, 1000}, {1, 80, 5e5}};
    const model_errors errors = measure_errors(square, rows.view());
    const relative_errors relative = errors.outputs[0].relative.value_or(relative_errors{});
    CHECK(relative.median == Approx(0.25));
    CHECK(relative.largest == Approx(1));
    check_says(describe_errors(errors), "median 25%, largest 100%");
    CHECK_FALSE(measure_errors(regression_of(1), rows.view()).outputs[0].relative);

    const row_set cubes{3, {1, 10, 100}, {5, 5e3, 5e6}};
    const row_set beyond{1, {1000}, {5e9}};
    const baseline power_law = measure_baselines(square, cubes.view(), beyond.view()).back();
    CHECK(power_law.name == "log-linear");
    CHECK(power_law.errors.outputs[0].largest < 1);

    const session user;
    save(square, user / "m.json");
    user.write("t.csv", "x,y\n1,1\n10,80\n1000,5e5\n");
    const nlohmann::json results = user.results_of("netbake generate m.json --data t.csv -o r.html");
    CHECK(results["errors"]["data"]["targets"][0]["median_relative"].get<double>() == Approx(0.25));
    for (const char* part : {"<td>25%</td><td>100%</td>", "% of actual", ">100<", ">10000<"}) {
        check_says(read_picture(user, "r.html"), part);
    }
}

TEST_CASE("R^2 and accuracy show as 1 only where no row is wrong") {
    const auto r_squared_shown = [](double error) {
        const row_set rows{3, {-1, error, 1}, {-1, 0, 1}};
        const std::array splits{split_errors{"test", measure_errors(regression_of(1), rows.view())}};
        return error_table({.output_count = 1}, splits, 0).back().back();
    };
    CHECK(r_squared_shown(0) == "1");
    CHECK(r_squared_shown(1) == "0.5");
    CHECK(r_squared_shown(std::sqrt(2.6e-7)) == "0.99999987");
    for (const double error : {1e-2, 1e-5, 1e-8, 1e-30}) CHECK(r_squared_shown(error).starts_with("0.9999"));

    CHECK(accuracy_text(1) == "1.0000");
    check_says(describe_errors({.rows = 1'000'000, .classes = class_errors{.accuracy = 0.999999}}),
               "accuracy 0.999999");
}

TEST_CASE("train prints its baselines, and says when the network does not beat one") {
    const session user;
    const std::string printed = user.succeed("netbake train pump.csv --epochs 30 --restarts 1 -o r.html").out;
    CHECK(printed_figure(printed, "baseline: linear", 0) == 60);
    CHECK(printed_figure(printed, "baseline: mean", 1) > printed_figure(printed, "baseline: linear", 1));
    CHECK_FALSE(contains(printed, "better than"));
    check_says(read_picture(user, "r.html"), "<td>baseline: linear</td><td>60</td>");

    // A network with no hidden layer is the linear model.
    const std::string linear = "netbake train pump.csv --hidden 0 --split 70,0,30 --restarts 1 -o r.html";
    const nlohmann::json results = user.results_of(linear);
    const nlohmann::json& baselines = results["baselines"];
    CHECK(baselines["split"] == "test");
    CHECK(baselines["linear"]["fitted_rows"] == results["errors"]["training"]["rows"]);
    CHECK(baselines["linear"]["targets"][0]["rmse"].get<double>() ==
          Approx(results["errors"]["test"]["targets"][0]["rmse"].get<double>()).epsilon(1e-4));
    check_says(baselines["warnings"].at(0).get<std::string>(), "better than a linear model");
    check_says(user.succeed(linear).out, "better than a linear model");
    check_says(user.read("r.html"), "better than a linear model");

    user.succeed("head -40 pump.csv > few.csv");
    CHECK(user.results_of("netbake train few.csv --hidden auto --time 0.3 -o m.json")["baselines"].contains("linear"));
}

TEST_CASE("a classifier's baselines, and the recall of each class") {
    const session user;
    user.succeed(R"(awk -F, 'NR == 1 { print "x,kind"; next }
        { print $1 "," (NR == 9 ? "rare" : $1 > 2700 ? "fast" : "slow") }' pump.csv > t.csv)");
    const std::string train = "netbake train t.csv --hidden 2 --epochs 30 --restarts 1 -o m.json -o r.html";
    const nlohmann::json results = user.results_of(train);
    CHECK(results["baselines"]["linear"]["accuracy"] > 0.9);
    CHECK(results["baselines"]["commonest"]["accuracy"] < 0.8);
    int found = 0;
    for (const nlohmann::json& label : results["errors"]["test"]["classes"]) found += label["found"].get<int>();
    const nlohmann::json& test = results["errors"]["test"];
    CHECK(found == Approx(test["accuracy"].get<double>() * test["rows"].get<double>()));

    // Whichever split the one rare row is in, the last column counts it.
    check_says(user.succeed(train + " | grep '^  rare'").out, " of 1\n");
    check_says(read_picture(user, "r.html"), " of 1</td></tr>");
    check_says(user.succeed("netbake inspect m.json --data t.csv | grep '^  rare'").out, " of 1\n");
}

TEST_CASE("of many classes, those with the lowest recall are listed") {
    const model_summary summary{.outputs = {{"kind", {"a", "b", "c", "absent"}}}};
    const class_errors classes{.recalls = {{4, 4}, {4, 3}, {2, 0}, {0, 0}}};
    const std::array splits{split_errors{"data", {.rows = 10, .classes = classes}}};
    const text_table expected{{"recall, lowest 2 of 4", "data"}, {"  c", "0 of 2"}, {"  b", "3 of 4"}};
    CHECK(recall_table(summary, splits, 2) == expected);
}
