#include <cmath>

#include "emit/preparation.hpp"
#include "model/names.hpp"
#include "support/header_collection.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

const shortcuts& shortcuts_of(const prepared_program& baked, node_id layer) {
    return std::get<dense_op>(baked.code.network.nodes[layer].op).cheap;
}

const model wide = with_unit_ranges(with_random_layers(graph(101), {{130, activation::tansig}, {3}}));

}  // namespace

TEST_CASE("the looser the tolerance, the more is traded, and without one nothing is") {
    const auto first_layer = [](std::optional<double> tolerance) {
        const prepared_program baked = prepare(wide, {.name = "m", .tolerance = tolerance});
        const std::vector<double> x = random_values(101 * std::size_t{500}, 99);
        CHECK(largest_difference(evaluate(baked.code.network, x, precision::f32), reference_outputs(wide.network, x)) <=
              tolerance.value_or(1e-5));
        return std::pair{shortcuts_of(baked, 1).terms, shortcuts_of(baked, 1).is_rough};
    };
    CHECK(first_layer({}) == std::pair<std::size_t, bool>{1, false});
    CHECK(first_layer(1e-5) == std::pair<std::size_t, bool>{1, false});
    CHECK(first_layer(5e-3) == std::pair<std::size_t, bool>{2, true});
    CHECK(first_layer(0.1) == std::pair<std::size_t, bool>{4, true});
}

TEST_CASE("rough activations stay within 0.003, and bounded ones within their bounds") {
    for (const activation function : all_activations) {
        if (!has_rough_form(function)) continue;
        std::vector<double> x{-1e10, 1e10};
        for (int k = -2000; k <= 2000; ++k) x.push_back(k / 100.0);
        graph alone(1);
        alone.append(dense_op{{1}, {}, function}, 1);
        const std::vector<double> exact = reference_outputs(alone, x);
        activate_roughly(function, x);
        CAPTURE(function);
        CHECK(largest_difference(x, exact) < 0.003);
        if (exact[1] == 1) CHECK((exact[0] <= std::ranges::min(x) && std::ranges::max(x) <= 1));
    }
}

TEST_CASE("integer sums do not wrap, and inputs far outside the typical ones are not clamped") {
    constexpr std::size_t inputs = 1024, neurons = 32;
    graph sums(inputs);
    sums.append(dense_op{std::vector(inputs * neurons, 1.0), {}}, neurons);
    header_collection headers;
    for (const auto& [name, tolerance] : {std::pair{"words", 0.1}, {"bytes", 10.0}}) {
        const emit_options options{.name = name, .tolerance = tolerance};
        REQUIRE(shortcuts_of(prepare(with_unit_ranges(sums), options), 1).terms == (tolerance < 1 ? 2 : 4));
        headers.write(std::string(name) + ".hpp", emit_cpp(with_unit_ranges(sums), options).text);
        std::vector<double> x, y;
        for (const double value : {1.0, -1.0, 1e6, -1e20}) {
            x.insert(x.end(), inputs, value);
            y.insert(y.end(), neurons, value * inputs);
        }
        headers.expect(name, inputs, x, y, tolerance < 1 ? 1e-3 : 1e-2);
    }
    CHECK(headers.fault({"g++", "-O1 -march=native"}) == "");
}

TEST_CASE("the tool says what it chose and what it measured, and the header says so too") {
    const session user;
    user.succeed("netbake train pump.csv --epochs 20 --restarts 1 -o pump.json");
    for (const char* rows : {"", "--data pump.csv"}) {
        const command_result result =
            user.succeed(fmt::format("netbake generate pump.json --tolerance 9 -o p.hpp {}", rows));
        for (const std::string& text : {result.out + result.err, user.read("p.hpp")}) {
            check_says(text, "for a tolerance of 9, takes a rough tansig in layer 1");
            check_says(text,
                       *rows == 0 ? "4000 typical rows that did not guide" : "200 typical rows that did not guide");
        }
    }
    check_says(user.shell("netbake generate pump.json --tolerance 1e-9 -o p.hpp").err,
               "rounding alone moves an output");
    check_says(user.shell("netbake generate pump.json --tolerance -1 -o p.hpp").err, "--tolerance");
    check_says(failure_of([] { prepare({wide.network}, {.name = "m", .tolerance = 1}); }), "no training ranges");
}
