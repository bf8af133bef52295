// The search for a design: merging runs, folds, goals, and stopping early.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <set>
#include <vector>

#include "fit/tables.hpp"
#include "model/layer_stack.hpp"
#include "model_file/json_writer.hpp"
#include "search/converge.hpp"
#include "search/cross_validator.hpp"
#include "search/folds.hpp"
#include "search/search.hpp"
#include "support/failure.hpp"

using namespace netbake;
using namespace netbake::generator;
using doctest::Approx;
using netbake::testing::spoil_rows;
using netbake::testing::wave;

namespace {

constexpr double little_work = 2e9;  // a twentieth of a second

search_result search(const dataset& data, const fit_options& fitting = {}, std::optional<double> goal = {}) {
    return search_model(data, fitting, {.goal = goal, .work = little_work});
}

/// A smooth curve with no noise.
dataset simulated(std::size_t rows) {
    dataset data{{{"x"}}, {{"y"}}, rows, {}, {}, {}};
    for (std::size_t row = 0; row < rows; ++row) {
        const double x = 2 * std::fmod(0.6180339887 * static_cast<double>(row), 1.0) - 1;
        data.inputs.push_back(x);
        data.targets.push_back(std::sin(3 * x) * std::exp(-x * x));
    }
    return data;
}

/// The same with noise of RMS 0.07.
dataset noisy(std::size_t rows) {
    dataset data = simulated(rows);
    for (std::size_t row = 0; row < rows; ++row) data.targets[row] += 0.1 * std::sin(static_cast<double>(row * row));
    return data;
}

std::vector<double> parameters_of(const model& trained) { return to_layer_stack(trained.network).parameters; }

}  // namespace

TEST_CASE("a merged network gives the mean of its members") {
    const std::vector<double> inputs{0.3, -0.7, 0.9, 0.1};
    for (const std::vector<layer_shape>& layers : std::vector<std::vector<layer_shape>>{
             {{2, 2}},
             {{2, 3, activation::silu}, {3, 2}},
             {{2, 3, activation::tansig}, {3, 4, activation::tansig}, {4, 1, activation::tansig}, {1, 2}}}) {
        std::vector members(3, std::vector<double>(count_parameters(layers)));
        std::vector<double> mean(4);
        std::vector<double> outputs(4);
        for (std::size_t k = 0; k < members.size(); ++k) {
            randomize(layers, {}, k, members[k]);
            run_network(layers, members[k], inputs, outputs);
            for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += outputs[i] / 3;
        }
        run_network(merged_layers(layers, 3), merged_parameters(layers, members), inputs, outputs);
        for (std::size_t i = 0; i < mean.size(); ++i) CHECK(outputs[i] == Approx(mean[i]).epsilon(1e-12));
    }
}

TEST_CASE("each fold trains on exactly the rows that it does not hold out") {
    for (const std::size_t count : {5U, 13U, 60U, 4001U}) {
        std::vector<double> numbers(count);
        std::iota(numbers.begin(), numbers.end(), 0.0);
        const fold_set folds({.inputs = 1, .neurons = 1}, {numbers.data(), numbers.data(), count}, {});
        std::set<double> ever_held_out;
        for (std::size_t k = 0; k < folds.size(); ++k) {
            const auto& [training, held_out] = folds[k];
            std::vector<double> seen(held_out.inputs, held_out.inputs + held_out.count);
            ever_held_out.insert(seen.begin(), seen.end());
            seen.insert(seen.end(), training.inputs, training.inputs + training.count);
            std::ranges::sort(seen);
            CHECK(seen == numbers);
        }
        CHECK(ever_held_out.size() == folds.held_out_rows());
    }
}

TEST_CASE("a search fits the table, whatever the threads and the test rows") {
    dataset data = wave(60);
    const search_result result = search(data, {.training = {.threads = 1}});
    CHECK(result.candidates.size() > 3);
    CHECK(result.errors.back().errors.outputs[0].rmse < 20);

    spoil_rows(data, result.split.test);
    const search_result again = search(data, {.training = {.threads = 3}});
    CHECK(to_layer_stack(again.trained.network).parameters == to_layer_stack(result.trained.network).parameters);
}

TEST_CASE("rows without noise get one converged network, whatever the threads") {
    const search_result result = search(simulated(100), {.training = {.threads = 1}});
    CHECK(result.outcome == search_outcome::converged);
    CHECK(result.chosen.members == 1);
    CHECK(result.errors.back().errors.outputs[0].rmse < 1e-4);
    CHECK(format_json_model(result.trained).find("next to no noise") != std::string::npos);

    const search_result again = search(simulated(100), {.training = {.threads = 3}});
    CHECK(parameters_of(again.trained) == parameters_of(result.trained));
}

TEST_CASE("noisy rows get no long run") {
    const search_result result = search(noisy(100), {.training = {.threads = 1}});
    CHECK(result.outcome == search_outcome::merged);
    CHECK(format_json_model(result.trained).find("noticed") == std::string::npos);
    CHECK(parameters_of(search(noisy(100), {.training = {.threads = 3}}).trained) == parameters_of(result.trained));
}

TEST_CASE("the widest network that the work allows fits a long table down to its noise") {
    const dataset data = noisy(21'000);
    const layer_shape ends{.inputs = 1, .neurons = 1};
    search_budget budget(little_work, 1, {}, {});
    const std::optional<converging_network> wide =
        converge_widest({.ends = ends,
                         .training = part_of(all_rows(data), ends, 1000, 20'000),
                         .held_out = part_of(all_rows(data), ends, 0, 1000),
                         .work = little_work,
                         .cost_limit = merged_cost_limit},
                        all_rows(data), budget);
    CHECK(wide.value_or(converging_network{{.bias = 1}}).tried.error() < 0.0055);  // the noise alone gives 0.005
    CHECK(budget.left() > -0.1 * little_work);
}

TEST_CASE("fewer runs are merged only where that lets each train on every row of a long table") {
    const auto members_for = [](std::size_t rows) {
        const dataset data = noisy(rows);
        search_budget budget(little_work / 4, 1, {}, {});
        const cross_validator validator({.inputs = 1, .neurons = 1}, all_rows(data), {}, {}, budget);
        return validator.members_to_finish({.hidden = {8}}, 16);
    };
    CHECK(members_for(3000) == 16);
    CHECK(members_for(10'000) < 8);
}

TEST_CASE("converging keeps to its limits on work and cost, and to the activation that it is given") {
    const dataset data = simulated(100);
    const layer_shape ends{.inputs = 1, .neurons = 1};
    convergence_task task{.ends = ends,
                          .training = part_of(all_rows(data), ends, 0, 80),
                          .held_out = part_of(all_rows(data), ends, 80, 20),
                          .work = little_work / 4,
                          .cost_limit = 15,
                          .function = activation::gelu};
    search_budget budget(little_work, 1, {}, {});
    const std::vector<converging_network> networks = converge(task, budget);
    REQUIRE(networks.size() > 1);
    CHECK(networks.front().tried.error() < 1e-5);
    CHECK(little_work - budget.left() < 1.1 * task.work);
    for (const converging_network& each : networks) {
        CHECK(each.tried.cost() <= task.cost_limit);
        CHECK(each.tried.design.function == activation::gelu);
    }

    task.cost_limit = 1;
    CHECK(converge(task, budget).empty());
}

TEST_CASE("a search that does clearly worse than the default network gives that network") {
    const dataset data = simulated(100);
    const search_result starved = search_model(data, {}, {.work = 1e5});
    CHECK(starved.outcome == search_outcome::plain);
    const model blank = untrained_model(data, std::vector{default_hidden_size}, activation::tansig);
    CHECK(parameters_of(starved.trained) == parameters_of(fit_model(blank, data, {}).trained));
}

TEST_CASE("a goal gives the cheapest candidate that meets it") {
    const search_result loose = search(wave(60), {}, 0.01);
    CHECK(!loose.misses_goal());
    CHECK(loose.chosen.cost() < loose.candidates.front().cost());
    for (const candidate& each : loose.candidates)
        CHECK((!each.is_complete || each.error() > 0.01 || each.cost() >= loose.chosen.cost()));

    const search_result tight = search(wave(60), {}, 1e-9);
    CHECK(tight.misses_goal());
    CHECK(format_json_model(tight.trained).find("not met") != std::string::npos);
}

TEST_CASE("a validation table scores the candidates, and is not trained on") {
    dataset shifted = wave(60);
    for (double& target : shifted.targets) target += 100;
    const search_result result = search(wave(60), {.validation = &shifted});
    CHECK(result.chosen.error() > 0.02);
    CHECK(result.errors[1].errors.outputs[0].rmse > 80);
}

TEST_CASE("a search classifies with either trainer, in the activation and the runs that it is given") {
    dataset data{{{"x"}}, {{"side", {"inner", "outer"}}}, 60, {}, {}, {}};
    for (int x = -30; x < 30; ++x) {
        const double is_outer = std::abs(x) > 15 ? 1 : 0;
        data.inputs.push_back(x);
        data.targets.insert(data.targets.end(), {1 - is_outer, is_outer});
    }
    for (const any_trainer& trainer : {any_trainer{trainlm{}}, any_trainer{adam{}}}) {
        const search_result result = search_model(data, {.training = {.trainer = trainer, .restarts = 1}},
                                                  {.function = activation::elu, .work = little_work});
        CHECK(result.errors.front().errors.classes.value_or(class_errors{}).accuracy > 0.9);
        CHECK(result.settings.trainer.index() == trainer.index());
        for (const candidate& each : result.candidates)
            CHECK((each.members == 1 && each.design.function == activation::elu));
    }
}

TEST_CASE("an interrupted search keeps its best so far") {
    std::atomic<bool> is_interrupted = false;
    const search_control control{.is_interrupted = [&] { return is_interrupted.load(); },
                                 .on_progress = [&](const search_progress& now) { is_interrupted = now.tried >= 2; }};
    const search_result result = search_model(noisy(60), {}, {.control = control});
    CHECK(result.candidates.size() == 2);
    CHECK(result.errors.back().errors.outputs[0].rmse < 0.15);

    // This table has so little noise that the interruption comes once networks have converged.
    is_interrupted = false;
    const search_result converging = search_model(wave(60), {}, {.control = control});
    CHECK(converging.errors.back().errors.outputs[0].rmse < 50);
}

TEST_CASE("a search needs a row for each fold") {
    CHECK_THROWS_WITH(search(wave(4), {.shares = {0, 0}}), doctest::Contains("needs 5 rows"));
    CHECK(std::isfinite(search(wave(5), {.shares = {0, 0}}).chosen.error()));
}
