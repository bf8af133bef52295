// Emitted C++ against the reference: awkward shapes, extreme values, NaN, and every kind of step.

#include <cmath>
#include <limits>
#include <netbake/generator.hpp>
#include <netbake/netbake.hpp>

#include "model/names.hpp"
#include "support/header_collection.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

using numbers = std::vector<double>;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double largest_float = std::numeric_limits<float>::max();

graph identity_into(activation function, std::size_t width = 1) {
    numbers weights(width * width);
    for (std::size_t n = 0; n < width; ++n) weights[n * width + n] = 1;
    graph network(width);
    network.append(dense_op{weights, {}, function}, width);
    return network;
}

bool batches_by_columns(const graph& network) {
    return compile({network}, {.calls = call_set{.batch = true}}).predict.batches_by_columns;
}

/// Widths that fill no vector, in both precisions and both kinds of batch.
void add_awkward_shapes(header_collection& headers) {
    using enum activation;
    const graph narrow = with_random_layers(graph(3), {{7, tansig}, {17, relu, false}, {9, logsig}, {1}});
    const graph wide = with_random_layers(graph(9), {{163, bipolar}, {3, elu}, {17, softmax}});
    REQUIRE(batches_by_columns(narrow));
    REQUIRE_FALSE(batches_by_columns(wide));
    headers.add("narrow", narrow);
    headers.add("wide", wide);
    headers.add("narrow_double", with_random_layers(graph(7), {{9, tansig}, {3, softmax}}), precision::f64);
    headers.add("wide_double", with_random_layers(graph(67), {{17, gelu}, {1, softplus}}), precision::f64);
}

void add_activations(header_collection& headers, const numbers& x) {
    for (const activation function : all_activations) {
        if (facts_of(function).takes_whole_row) continue;
        // A periodic function has no limits, and tests/library/functions.cpp follows it as far as it is accurate.
        if (facts_of(function).is_periodic) continue;
        const std::string name = fmt::format("only_{}", facts_of(function).name);
        headers.bake(name, identity_into(function));
        headers.expect(name, 1, x, reference_outputs(identity_into(function), x), 1e-6, x.size());
    }
    headers.bake("shares", identity_into(activation::softmax, 3));
    headers.expect("shares", 3, {1000, 1001, 1002, -1002, -1001, -1000}, repeated({0.090031, 0.244728, 0.665241}, 6),
                   1e-6, 2);
}

}  // namespace

TEST_CASE("every call matches the reference on unaligned arrays, and a NaN stays in its row") {
    header_collection headers;
    add_awkward_shapes(headers);
    CHECK(headers.fault({"g++", "-O0 -fsanitize=address,undefined -fno-sanitize-recover=all"}) == "");
    CHECK(headers.fault({"clang++-19", "-O3 -march=native"}) == "");
}

TEST_CASE("activations reach their limits, and softmax takes large inputs") {
    header_collection headers;
    numbers x{0.5, 0, -3, 1e10, -1e10, largest_float, -largest_float};
    SUBCASE("with infinities") {
        x.insert(x.end(), {infinity, -infinity});
        add_activations(headers, x);
        CHECK(headers.fault({"g++", "-O1 -DNETBAKE_NO_DISPATCH"}) == "");
    }
    SUBCASE("under -ffast-math") {
        add_activations(headers, x);
        CHECK(headers.fault({"g++", "-O2 -ffast-math -march=native"}) == "");
        CHECK(headers.fault({"clang++-19", "-O2 -ffast-math"}) == "");
    }
}

TEST_CASE("headers from the tool and from write work in the user's units") {
    header_collection headers;
    REQUIRE(run_tool(headers, "train " + shell_word(NETBAKE_SOURCE_DIR "/examples/pump/pump.csv") +
                                  " --epochs 20 --restarts 1 -o pump.json -o pump.hpp")
                .succeeded());
    headers.expect_reference("pump", load_model(headers / "pump.json"), 1e-4, 1e-4);

    using gate = netbake::network<double, netbake::input<2>, netbake::dense<4, netbake::tansig>,
                                  netbake::dense<1, netbake::logsig, netbake::no_bias>>;
    for (const char* file : {"gate.hpp", "gate.json"}) netbake::write(gate::random(1), headers / file);
    headers.expect_reference("gate", load_model(headers / "gate.json"), 1e-13);

    headers.bake("last_layer", identity_into(activation::tansig));
    headers.expect("last_layer", 1, {0.5}, {0.462117}, 1e-6);

    for (const double low : {0, 736787}) {
        graph network(1);
        network.append(affine_op{{low}, {0.2}, {-1}}, 1);
        network.append(dense_op{{1}, {}}, 1);
        network.append(affine_op{{-1}, {50}, {100}}, 1);
        const std::string name = fmt::format("from_{}", low);
        headers.bake(name, network);
        headers.expect(name, 1, {low + 2.5, low + 7.0625}, {125, 170.625}, 2e-7);
    }
    CHECK(headers.fault({"g++", "-O2"}) == "");
    CHECK(headers.fault({"clang++-19", "-O0"}) == "");
}

TEST_CASE("every kind of step matches the reference, with its Jacobian") {
    header_collection headers;
    headers.add("steps", network_of_every_step());
    headers.add("steps_double", network_of_every_step(), precision::f64);
    graph residual = with_random_layers(graph(3), {{7, activation::tansig}, {3}});
    residual.add(pairwise_op{pairing::add}, {residual.output(), 0}, 3);
    residual.append(function_op{function::clip, 0}, 3);
    REQUIRE(batches_by_columns(residual));
    headers.add("residual", residual);
    CHECK(headers.fault({"g++", "-O2 -march=native"}) == "");
    CHECK(headers.fault({"clang++-19", "-O0"}) == "");
}
