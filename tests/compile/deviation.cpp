// The errors that netbake states, and the tolerances that it promises, against samples that guided nothing.

#include <cmath>

#include "accuracy/statement.hpp"
#include "compile.hpp"
#include "input_box.hpp"
#include "program/interpreter.hpp"
#include "support/failure.hpp"
#include "support/model_program.hpp"
#include "support/random_graph.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

using numbers = std::vector<double>;

double error_on(const model& source, const program& code, const numbers& rows) {
    return largest_distance(run(code, rows), evaluate(source.network, rows));
}

/// Uniform rows, and as many corners.
numbers rows_and_corners(const model& source, std::size_t count, std::uint64_t seed) {
    numbers rows = random_rows(source, count, seed);
    random_source random(seed);
    const input_box box = *input_box::of(source, {});
    for (std::size_t k = 0; k < count; ++k) std::ranges::copy(box.draw_corner(random), std::back_inserter(rows));
    return rows;
}

/// y = 50 (x1 - x2), as two ReLUs. Where the two inputs move together, it is small.
model difference_of_two() {
    graph network(2);
    network.append(dense_op{{50, -50, -50, 50}, {}, activation::relu}, 2);
    network.append(dense_op{{1, -1}, {}}, 1);
    return with_unit_ranges(network);
}

model seconds_since(double start, double length) {
    graph network(1);
    network.append(affine_op{{start}, {1 / length}, {0}}, 1);
    network.append(dense_op{{2}, {-1}, activation::tansig}, 1);
    return {.network = network, .input_ranges = {{start, start + length}}};
}

}  // namespace

TEST_CASE("the error within the ranges is at least what fresh samples and corners show") {
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        CAPTURE(seed);
        const model source = random_chain_model(seed);
        const integer_width width = seed % 2 == 0 ? integer_width::int8 : integer_width::int16;
        const compiled_model compiled = compile(source, {.integers = width, .calls = call_set{}});
        const double seen = error_on(source, compiled.predict, rows_and_corners(source, 2000, seed));
        CHECK(seen <= *compiled.error.in_range);
        CHECK(*compiled.error.in_range <= 4 * seen);
        CHECK_FALSE(compiled.error.on_data);
    }
}

TEST_CASE("the error on the data is that of every row, however long the table") {
    const model source = difference_of_two();
    numbers rows(2 * std::size_t{30'000}, 0.0);
    rows[2 * 12'345 + 1] = 0.123;
    const compiled_model compiled = compile(source, {.integers = integer_width::int8, .data = rows});
    CHECK(*compiled.error.on_data == error_on(source, compiled.predict, rows));
    CHECK(*compiled.error.on_data > error_on(source, compiled.predict, {0, 0}));
    CHECK(*compiled.error.in_range >= *compiled.error.on_data);
}

TEST_CASE("no integer saturates within the ranges, though the data lie along a line") {
    numbers rows;
    for (int k = -100; k <= 100; ++k) rows.insert(rows.end(), {k / 100.0, k / 100.0});
    model source = difference_of_two();
    for (const bool has_ranges : {true, false}) {
        if (!has_ranges) source.input_ranges.clear();
        CHECK(error_on(source, compile_program(source, {.integers = integer_width::int16, .data = rows}),
                       {1, -1, -1, 1}) < 0.02);
        CHECK(error_on(source, compile_program(source, {.integers = integer_width::int8, .data = rows}),
                       {1, -1, -1, 1}) < 1.5);
    }
}

TEST_CASE("nor does one at the corners that push a wide network furthest, which samples never meet") {
    // The output is highest at the corner that its gradient points to, or close to it.
    const model source =
        with_unit_ranges(with_random_layers(graph(60), {{30, activation::relu}, {30, activation::relu}, {1}}));
    const program code = compile_program(source, {.integers = integer_width::int16});
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        numbers x = random_rows(source, 1, seed);
        for (int step = 0; step < 10; ++step) {
            const numbers slopes = reference_slopes(source.network, x);
            for (std::size_t i = 0; i < x.size(); ++i) x[i] = (slopes[i] > 0) == (seed % 2 == 0) ? 1 : -1;
        }
        CHECK(error_on(source, code, x) < 0.01);
    }
}

TEST_CASE("a model that knows its ranges gets the same integers with any data from within them") {
    const model source = random_chain_model(3);
    const numbers rows = random_rows(source, 50, 1);
    CHECK(run(compile_program(source, {.integers = integer_width::int8, .data = rows}), rows) ==
          run(compile_program(source, {.integers = integer_width::int8}), rows));
}

TEST_CASE("a model with no ranges and no data states no error") {
    const compiled_model compiled = compile({with_random_layers(graph(2), {{3, activation::tansig}})}, {});
    CHECK_FALSE(compiled.error.on_data);
    CHECK_FALSE(compiled.error.in_range);
    check_says(compiled.accuracy.back(), "its error is unknown");
}

TEST_CASE("rounding the inputs counts, and where it spoils the outputs the default is double") {
    const model minute = seconds_since(1.7e9, 50);
    CHECK(default_precision_for(minute, {}) == precision::f64);
    CHECK(*compile(minute, {}).error.in_range < 1e-12);
    CHECK(*compile(minute, {.number_type = precision::f32}).error.in_range > 1);

    check_says(failure_of([&] { compile(minute, {.integers = integer_width::int16}); }),
               "cannot tell this model's values apart");

    const model days = seconds_since(736787, 8);
    CHECK(default_precision_for(days, {}) == precision::f32);
    CHECK(*compile(days, {}).error.in_range == doctest::Approx(2.0 / 8 / 32).epsilon(0.001));
}

TEST_CASE("the default is double too where a float cannot tell the outputs apart, or hold the inputs") {
    const auto with_outputs = [](double gain, double shift) {
        model source = with_unit_ranges(with_random_layers(graph(2), {{3, activation::tansig}, {1}}));
        source.network.append(affine_op::uniform(1, gain, shift), 1);
        return default_precision_for(source, {});
    };
    CHECK(with_outputs(10, 1.7e9) == precision::f64);
    CHECK(with_outputs(1e-48, 0) == precision::f64);
    CHECK(with_outputs(10, 1000) == precision::f32);
    CHECK(with_outputs(0, 1.7e9 + 1) == precision::f32);
    CHECK(default_precision_for(seconds_since(0, 1e-42), {}) == precision::f64);
}

TEST_CASE("one row of data does not change the precision") {
    const numbers row{1003.3};
    CHECK(default_precision_for(seconds_since(1000, 10), row) == precision::f32);
}

TEST_CASE("the error within the ranges is at least what a long climb finds in a dozen dimensions") {
    const model source =
        with_unit_ranges(with_random_layers(graph(12), {{24, activation::tansig}, {24, activation::tansig}, {1}}));
    const compiled_model compiled = compile(source, {.integers = integer_width::int8, .calls = call_set{}});
    random_source random(5);
    const input_box box = *input_box::of(source, {});
    numbers best = box.draw(1, random);
    double worst = 0;
    for (int step = 0; step < 5000; ++step) {
        numbers row = best;
        box.perturb(row, random);
        if (const double error = error_on(source, compiled.predict, row); error > worst) {
            worst = error;
            best = row;
        }
    }
    CHECK(worst <= *compiled.error.in_range);
}

TEST_CASE("integers take a function that is finite only over the layer's own net inputs") {
    graph network(1);
    network.append(dense_op{{1}, {3}}, 1);
    network.append(function_op{function::log}, 1);
    CHECK(*compile(with_unit_ranges(network), {.integers = integer_width::int16}).error.in_range < 2e-4);
}

TEST_CASE("code that would overflow on the data is refused") {
    graph network(1);
    network.append(function_op{function::exp}, 1);
    const numbers rows{1, 100};
    check_says(failure_and_hint_of([&] { compile({network}, {.data = rows}); }), "overflow on rows of the data");
    CHECK(std::isinf(*compile({.network = network, .input_ranges = {{1, 100}}}, {}).error.in_range));
}

TEST_CASE("a tolerance holds throughout the ranges, or with data on them and near them") {
    const model source =
        with_unit_ranges(with_random_layers(graph(30), {{60, activation::silu}, {40, activation::relu}, {2}}));
    numbers data = random_rows(source, 200, 1);
    for (double& value : data) value /= 4;
    numbers near = repeated(data, 10 * data.size());
    const numbers nudges = random_values(near.size(), 5, 0.1);
    for (std::size_t k = 0; k < near.size(); ++k) near[k] += nudges[k];

    for (const double tolerance : {0.003, 0.05}) {
        CAPTURE(tolerance);
        const program anywhere = compile_program(source, {.tolerance = tolerance});
        const program around_data = compile_program(source, {.tolerance = tolerance, .data = data});
        CHECK(error_on(source, anywhere, rows_and_corners(source, 1000, 2)) <= tolerance);
        CHECK(error_on(source, around_data, near) <= tolerance);
        CHECK(error_on(source, around_data, data) <= tolerance);
    }
}

TEST_CASE("integers that miss the tolerance on one row of the data are refused") {
    const model source = difference_of_two();
    const numbers rows = random_rows(source, 100, 1);
    const double error = error_on(source, compile_program(source, {.integers = integer_width::int8}), rows);
    const auto with = [&](double tolerance) {
        return failure_of(
            [&] { compile(source, {.integers = integer_width::int8, .tolerance = tolerance, .data = rows}); });
    };
    check_says(with(0.99 * error), "int8 moves an output by");
    CHECK(with(2 * error).empty());
}

TEST_CASE("a stated error is rounded up") {
    CHECK(rounded_up(0.01201) == "0.013");
    CHECK(rounded_up(0.012) == "0.012");
    CHECK(rounded_up(9.91) == "10");
    CHECK(rounded_up(101) == "110");
    CHECK(rounded_up(2.41e-7) == "2.5e-07");
    CHECK(rounded_up(0) == "0");
}
