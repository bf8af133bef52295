// What comes before training: scaling, splitting, settings by name, and the plan.
#include <algorithm>
#include <array>
#include <numeric>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "fit/plan.hpp"
#include "fit/scaling.hpp"
#include "fit/split.hpp"
#include "support/failure.hpp"

using namespace netbake;
using namespace netbake::generator;
using namespace netbake::testing;
using doctest::Approx;

namespace {

std::vector<double> scaled(const affine_op& map, std::vector<double> values) {
    apply_scaling(map, values);
    return values;
}

/// The plan for a network of one hidden layer and two outputs.
training_plan plan_for(std::size_t inputs, std::size_t hidden, std::size_t rows, activation last,
                       const training_choices& choices = {}, std::size_t memory = std::size_t{8} << 30U) {
    const std::array<layer_shape, 2> layers{{{inputs, hidden, activation::tansig}, {hidden, 2, last}}};
    return plan_training(layers, rows, choices, memory);
}

}  // namespace

TEST_CASE("minmax maps a range to -1...1, does not clamp, and maps back") {
    const std::vector<double> values{736787, 736795, 736789};
    CHECK(scaled(*input_scaling_for(scaling::minmax, values, 1), {736787, 736795, 736799}) ==
          std::vector{-1.0, 1.0, 2.0});
    CHECK(scaled(*output_scaling_for(scaling::minmax, values, 1), {-1, 1, -0.5}) == values);
    CHECK_FALSE(input_scaling_for(scaling::none, values, 1));
}

TEST_CASE("standard scaling gives mean 0 and deviation 1 at any magnitude") {
    for (const double unit : {1.0, 1e-200, 1e200}) {
        std::vector<double> values{2, 4, 4, 4, 5, 5, 7, 9};  // mean 5, deviation 2
        for (double& value : values) value *= unit;
        const std::vector<double> scores = scaled(*input_scaling_for(scaling::standard, values, 1), values);
        CHECK(scores.front() == Approx(-1.5));
        CHECK(scores.back() == Approx(2));
    }
}

TEST_CASE("a constant input maps to 0 whatever follows, and a constant target to itself") {
    for (const scaling kind : {scaling::minmax, scaling::standard}) {
        for (const double constant : {0.0, 0.1, 101325.0, 1.7e308}) {
            const std::vector values(3, constant);
            CHECK(scaled(*input_scaling_for(kind, values, 1), {constant, -5}) == std::vector{0.0, 0.0});
            CHECK(scaled(*output_scaling_for(kind, values, 1), {0, 0.3}) == std::vector{constant, constant});
        }
    }
}

TEST_CASE("a split has the toolbox's sizes, is sorted, and uses each row once") {
    using sizes = std::array<std::size_t, 3>;
    for (const sizes& expected : {sizes{56, 12, 12}, sizes{6, 2, 2}, sizes{1, 0, 0}}) {
        std::vector<std::size_t> rows(expected[0] + expected[1] + expected[2]);
        std::iota(rows.begin(), rows.end(), 0);
        const row_split split = split_rows(rows.size(), {}, 1);
        CHECK(sizes{split.training.size(), split.validation.size(), split.test.size()} == expected);
        std::vector<std::size_t> joined;
        for (const auto& part : {split.training, split.validation, split.test}) {
            CHECK(std::ranges::is_sorted(part));
            joined.insert(joined.end(), part.begin(), part.end());
        }
        CHECK(std::ranges::is_permutation(joined, rows));
        CHECK(split_rows(rows.size(), {0, 0}, 1).training == rows);
    }
    CHECK(split_rows(80, {}, 1).test != split_rows(80, {}, 2).test);
    check_says(failure_of([] { split_rows(2, {40, 40}, 1); }), "leaves none to train on");
}

TEST_CASE("every trainer takes back each setting that it describes") {
    REQUIRE(trainer_names().size() == 12);
    for (const std::string_view name : trainer_names()) {
        trainer_settings settings{trainer_named(name)};
        const std::string described = describe_settings(settings);
        std::istringstream words(described);
        for (std::string word; words >> word;) apply_setting(settings, word);
        CHECK(name_of(settings.trainer) == name);
        CHECK(describe_settings(settings) == described);
    }
}

TEST_CASE("settings reach their fields") {
    trainer_settings settings{adam{}};
    for (const char* each :
         {"beta1=0.5", "beta2=0.75", "epsilon=1e-3", "batch_size=7", "weight_decay=2", "seed=9", "epochs=1e4"}) {
        apply_setting(settings, each);
    }
    const adam& set = std::get<adam>(settings.trainer);
    CHECK(std::tuple{set.beta1, set.beta2, set.epsilon, set.batch_size, set.weight_decay, set.seed} ==
          std::tuple{0.5, 0.75, 1e-3, 7U, 2.0, 9U});
    CHECK(settings.rules.epochs == 10000U);
}

TEST_CASE("a setting that makes no sense is refused") {
    const auto refusal = [](const any_trainer& trainer, std::string_view assignment) {
        trainer_settings settings{trainer};
        return failure_of([&] { apply_setting(settings, assignment); });
    };
    check_says(refusal(trainlm{}, "lr=0.1"), R"(trainlm has no parameter "lr")");
    check_says(refusal(trainbr{}, "max_fail=3"), R"(trainbr has no parameter "max_fail")");
    check_says(refusal(trainlm{}, "mu_inc=1"), "must be a number above 1");
    check_says(refusal(trainlm{}, "mu=inf"), "must be a number above 0");
    check_says(refusal(trainlm{}, "mu=0,5"), "decimal point");
    check_says(refusal(trainlm{}, "mu"), "NAME=VALUE");
    check_says(refusal(trainlm{}, "epochs=-1"), "whole number");
    check_says(refusal(trainbp{}, "performance=mse"), "trainbp always uses sse");
    check_says(refusal(online{}, "criterion=rms"), "must be e_rme or e_max");
}

TEST_CASE("the default trainer follows the size and kind of the problem") {
    CHECK(name_of(plan_for(8, 10, 1000, activation::purelin).settings.trainer) == "trainlm");
    CHECK(name_of(plan_for(100, 100, 1000, activation::purelin).settings.trainer) == "trainscg");
    CHECK(std::get<trainlm>(plan_for(64, 10, 1000, activation::softmax).settings.trainer).weight_decay == 0.0005);
    CHECK(name_of(plan_for(784, 100, 60000, activation::softmax).settings.trainer) == "adam");
}

TEST_CASE("memory limits the threads, and then refuses the trainer") {
    const training_choices choices{.trainer = trainlm{}, .restarts = 64, .threads = 64};
    CHECK(plan_for(8, 10, 1000, activation::purelin, choices).threads == 64);
    CHECK(plan_for(100, 100, 1000, activation::purelin, choices).threads < 16);
    check_says(failure_of([&] { plan_for(1000, 1000, 1000, activation::purelin, choices); }), "TiB of memory");
    check_says(failure_of([] { plan_for(4, 4, 10, activation::softmax, {.trainer = trainbr{}}); }),
               "only for squared errors");
}
