// What a tolerance trades away, and that the code which it gives stays safe.

#include <cmath>
#include <cstdint>
#include <set>

#include "model/dense_product.hpp"
#include "model/row_math.hpp"
#include "program/interpreter.hpp"
#include "quantise/error_feedback.hpp"
#include "support/header_collection.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

/// The bits of a dense step's weights in a call with VNNI.
int bits_at(const program& code, step_id id) {
    const auto& dense = std::get<dense_step>(code.steps.at(id).kind);
    const auto* const integers = std::get_if<dynamic_encoding>(&code.layers[dense.layer_on({})]->encoding);
    return integers == nullptr ? 32 : integers->bits;
}

/// The bits of the first layer, and whether its activation is rough.
std::pair<int, bool> first_layer_of(const program& code) {
    return {bits_at(code, 1), std::get<dense_step>(code.steps.at(1).kind).activation.is_rough};
}

const model wide = with_unit_ranges(with_random_layers(graph(101), {{130, activation::tansig}, {3}}));

}  // namespace

TEST_CASE("the looser the tolerance, the more is traded, and without one nothing is") {
    const auto first_layer = [](std::optional<double> tolerance) {
        const program code = compile_program(wide, {.tolerance = tolerance});
        const std::vector<double> x = random_values(101 * std::size_t{500}, 99);
        CHECK(largest_difference(run(code, x), reference_outputs(wide.network, x)) <= tolerance.value_or(1e-5));
        return first_layer_of(code);
    };
    CHECK(first_layer({}) == std::pair{32, false});
    CHECK(first_layer(1e-5) == std::pair{32, false});
    CHECK(first_layer(1e-2) == std::pair{16, true});
    CHECK(first_layer(0.1) == std::pair{8, true});
}

TEST_CASE("a looser tolerance never takes less, and a wide ReLU layer steps down through 16 bits") {
    const model source =
        with_unit_ranges(with_random_layers(graph(24), {{128, activation::relu}, {128, activation::relu}, {6}}));
    std::size_t bits_before = SIZE_MAX;
    std::set<int> widest_layer_bits;
    for (const double tolerance : {0.003, 0.01, 0.03, 0.3}) {
        const program code = compile_program(source, {.tolerance = tolerance});
        std::size_t bits = 0;
        for (step_id id = 1; id <= 3; ++id) {
            bits += code.steps[id - 1].width * code.steps[id].width * static_cast<std::size_t>(bits_at(code, id));
        }
        CAPTURE(tolerance);
        CHECK(bits <= bits_before);
        bits_before = bits;
        widest_layer_bits.insert(bits_at(code, 2));
    }
    CHECK(widest_layer_bits.contains(16));
    CHECK(widest_layer_bits.contains(8));
}

TEST_CASE("the error stated on the data holds where a target rounds inputs to other levels") {
    const model source =
        with_unit_ranges(with_random_layers(graph(24), {{64, activation::tansig}, {64, activation::tansig}, {6}}));
    const std::vector<double> x = random_values(24 * std::size_t{200}, 7);
    const compiled_model compiled = compile(source, {.tolerance = 1, .data = x});
    REQUIRE(bits_at(compiled.predict, 2) == 8);
    const std::vector<double> exact = reference_outputs(source.network, x);
    for (std::uint64_t seed = 100; seed < 140; ++seed) {
        CHECK(largest_difference(run(compiled.predict, x, {.rounding_seed = seed}), exact) <= compiled.error.on_data);
    }
}

TEST_CASE("rough activations stay within 0.003, and bounded ones within their bounds") {
    for (const activation function : netbake::all_activations) {
        if (facts_of(function).rough_formula.empty()) continue;
        std::vector<double> x{-1e10, 1e10};
        for (int k = -2000; k <= 2000; ++k) x.push_back(k / 100.0);
        graph alone(1);
        alone.append(dense_op{{1}, {}, function}, 1);
        const std::vector<double> exact = reference_outputs(alone, x);
        const std::vector<double> rough = row_math<double>::apply_roughly(function, x);
        CAPTURE(function);
        CHECK(largest_difference(rough, exact) < 0.003);
        if (exact[1] == 1) CHECK((exact[0] <= std::ranges::min(rough) && std::ranges::max(rough) <= 1));
    }
}

TEST_CASE("integer sums do not wrap, and inputs far outside the typical ones are not clamped") {
    constexpr std::size_t inputs = 1024;
    constexpr std::size_t neurons = 32;
    graph sums(inputs);
    sums.append(dense_op{std::vector(inputs * neurons, 1.0), {}}, neurons);
    const model source = with_unit_ranges(sums);
    header_collection headers;
    for (const auto& [name, tolerance] : {std::pair{"words", 0.2}, {"bytes", 10.0}}) {
        REQUIRE(first_layer_of(compile_program(source, {.tolerance = tolerance})).first == (tolerance < 1 ? 16 : 8));
        save(source, headers / (std::string(name) + ".hpp"), {.tolerance = tolerance});
        std::vector<double> x;
        std::vector<double> y;
        for (const double value : {1.0, -1.0, 1e6, -1e20}) {
            x.insert(x.end(), inputs, value);
            y.insert(y.end(), neurons, value * inputs);
        }
        headers.expect(name, inputs, x, y, tolerance < 1 ? 1e-3 : 1e-2);
    }
    CHECK(headers.fault({"g++", "-O1 -march=native"}) == "");
}

TEST_CASE("a layer keeps its floats for the instruction sets with which they are faster") {
    const model source =
        with_unit_ranges(with_random_layers(graph(10), {{96, activation::relu}, {96, activation::relu}, {1}}));
    const program code = compile_program(source, {.tolerance = 1});
    const auto& after_relu = std::get<dense_step>(code.steps.at(2).kind);
    const auto is_in_float = [&](instruction_choice where) {
        return std::holds_alternative<float_encoding>(code.layers[after_relu.layer_on(where)]->encoding);
    };
    CHECK(is_in_float({netbake::kernels::on_sse2}));
    CHECK(is_in_float({netbake::kernels::on_none}));
    CHECK_FALSE(is_in_float({netbake::kernels::on_vnni}));
}

TEST_CASE("inputs far from zero keep their digits in 8 bits, beside rows that stray") {
    constexpr std::size_t inputs = 40;
    model source{with_random_layers(graph(inputs), {{30}})};
    source.input_ranges.assign(inputs, {99, 101});
    constexpr double tolerance = 0.2;
    const program code = compile_program(source, {.tolerance = tolerance});
    REQUIRE(first_layer_of(code).first == 8);

    std::vector<double> x = random_values(inputs * 150, 5);
    for (double& value : x) value += 100;
    CHECK(largest_difference(run(code, x), reference_outputs(source.network, x)) <= tolerance);
    for (std::size_t row = 0; row < 150; row += 7) x[row * inputs + row % inputs] = row % 2 == 0 ? 102 : 98;
    header_collection headers;
    save(source, headers / "offset.hpp", {.tolerance = tolerance});
    headers.expect("offset", inputs, x, reference_outputs(source.network, x), tolerance);
    CHECK(headers.fault({"g++", "-O1 -march=native"}) == "");
}

TEST_CASE("where inputs move together, the errors of rounded weights cancel") {
    constexpr std::size_t width = 64;
    constexpr std::size_t rows = 500;
    const std::vector<double> x = dense_product(random_values(width * 4, 1), {}, 4, random_values(rows * 4, 2));
    const std::vector<double> weights = random_values(width, 3);
    const auto error_of = [&](const std::vector<double>& rounded) {
        return largest_difference(dense_product(rounded, {}, width, x), dense_product(weights, {}, width, x));
    };
    constexpr double unit = 1.0 / 127;
    std::vector<double> nearest = weights;
    for (double& weight : nearest) weight = unit * std::rint(weight / unit);
    const error_feedback feedback(x, std::vector(width, 50.0));
    CHECK(error_of(feedback.rounded(weights, unit, 127)) < error_of(nearest) / 2);
}

TEST_CASE("the tool says what it chose and what it measured, and the header says so too") {
    const session user;
    user.succeed("netbake train pump.csv --epochs 20 --restarts 1 -o pump.json");
    for (const auto& [option, where] :
         {std::pair{"", "within the input ranges"}, {"--data pump.csv", "on the data and near it"}}) {
        const command_result result =
            user.succeed(fmt::format("netbake generate pump.json --tolerance 9 -o p.hpp {}", option));
        for (const std::string& text : {result.out + result.err, user.read("p.hpp")}) {
            check_says(text, fmt::format("for a tolerance of 9 {}, takes a rough tansig in layer 1", where));
            check_says(text, "at the worst point found within the input ranges");
        }
    }
    check_says(user.shell("netbake generate pump.json --tolerance 1e-9 -o p.hpp").err,
               "rounding alone moves an output");
    check_says(user.shell("netbake generate pump.json --tolerance -1 -o p.hpp").err, "--tolerance");
    check_says(failure_of([] { compile_program({wide.network}, {.tolerance = 1}); }), "no training ranges");
}
