// Blocks of zero weights are neither stored nor run, in any style, and the results stay the same.

#include <algorithm>
#include <cstdint>
#include <vector>

#include <doctest/doctest.h>

#include "compile.hpp"
#include "program/differentiate.hpp"
#include "program/interpreter.hpp"
#include "program/lower.hpp"
#include "program/split_layers.hpp"
#include "quantise/quantise.hpp"
#include "random_source.hpp"
#include "support/model_program.hpp"
#include "support/random_graph.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using enum netbake::activation;

namespace {

/// Clears a layer's weights, but for those that `is_kept(neuron, input)` names.
template <class Test>
void prune(graph& network, node_id layer, Test is_kept) {
    std::vector<double>& weights = std::get<dense_op>(network.nodes[layer].op).weights;
    const std::size_t inputs = network.nodes[layer - 1].width;
    for (std::size_t k = 0; k < weights.size(); ++k) {
        if (!is_kept(k / inputs, k % inputs)) weights[k] = 0;
    }
}

/// Three members of 5-32-32-2, whose neurons are interleaved.
model shuffled_ensemble() {
    graph network = with_random_layers(graph(5), {{96, tansig}, {96, tansig}, {2}});
    prune(network, 2, [](std::size_t n, std::size_t i) { return n % 3 == i / 2 % 3; });
    return with_unit_ranges(network);
}

/// Each layer's neurons and inputs fall into random groups, and most pairs of groups have no weights.
model randomly_pruned(std::uint64_t seed) {
    random_source random(seed);
    const auto width = [&] { return 30 + random.below(60); };
    const netbake::activation last = seed % 3 == 0 ? softmax : purelin;
    graph network = with_random_layers(graph(width()), {{width(), relu}, {width(), tansig}, {width(), last}});
    constexpr std::size_t groups = 3;
    const auto draw = [&](std::size_t count) {
        std::vector<std::size_t> drawn(count);
        std::ranges::generate(drawn, [&] { return random.below(groups); });
        return drawn;
    };
    for (node_id layer = 1; layer < network.nodes.size(); ++layer) {
        const std::vector<std::size_t> of_input = draw(network.nodes[layer - 1].width);
        const std::vector<std::size_t> of_neuron = draw(network.nodes[layer].width);
        const std::vector<std::size_t> pairs = draw(groups * groups);
        prune(network, layer,
              [&](std::size_t n, std::size_t i) { return pairs[of_neuron[n] * groups + of_input[i]] == 0; });
    }
    return with_unit_ranges(network);
}

std::vector<compile_options> every_form() {
    return {{},
            {.plain = true},
            {.written_in = language::c},
            {.written_in = language::c, .integers = integer_width::int8},
            {.written_in = language::c, .integers = integer_width::int16},
            {.written_in = language::c, .plain = true, .integers = integer_width::int16}};
}

}  // namespace

TEST_CASE("an ensemble costs what its members do") {
    const model dense = with_unit_ranges(with_random_layers(graph(5), {{96, tansig}, {96, tansig}, {2}}));
    for (const compile_options& options : every_form()) {
        const footprint cost = footprint_of(shuffled_ensemble(), options);
        CHECK(cost.multiply_adds == 3 * (5 * 32 + 32 * 32 + 32 * 2));
        CHECK(cost.weight_bytes < footprint_of(dense, options).weight_bytes * 3 / 5);
    }
}

TEST_CASE("unused inputs cost nothing, and scattered zeros leave a layer whole") {
    graph unused = with_random_layers(graph(60), {{64, tansig}, {2}});
    prune(unused, 1, [](std::size_t, std::size_t i) { return i % 3 == 0; });
    graph scattered = with_random_layers(graph(60), {{64, tansig}, {2}});
    random_source random(1);
    prune(scattered, 1, [&](std::size_t, std::size_t) { return random.happens(0.6); });
    for (const compile_options& options : every_form()) {
        CHECK(footprint_of(with_unit_ranges(unused), options).multiply_adds == 20 * 64 + 64 * 2);
        CHECK_FALSE(compile_program(with_unit_ranges(scattered), options).has_split_layers);
    }
}

TEST_CASE("splitting keeps a program's values and derivatives, and an integer program's bits") {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        CAPTURE(seed);
        const model source = randomly_pruned(seed);
        const std::vector<double> rows = random_rows(source, 2, seed);
        const program whole =
            lower(source.network, precision::f64, seed % 2 == 0 ? code_style::vector : code_style::tiled);
        const program split = without_zero_blocks(whole);
        CHECK(largest_difference(run(split, rows), run(whole, rows)) < 1e-13);
        CHECK(largest_difference(run_jacobian(differentiate(split), rows), run_jacobian(differentiate(whole), rows)) <
              1e-13);
        if (seed > 3) continue;
        const program integers = quantise(whole, integer_width::int8, input_box::made_up_for(source), rows);
        CHECK(run(without_zero_blocks(integers), rows) == run(integers, rows));
    }
}

TEST_CASE("split layers run right in every style") {
    model_program in_cpp(language::cpp);
    model_program in_c(language::c);
    for (const model& source : {shuffled_ensemble(), randomly_pruned(1)}) {
        for (const compile_options& options : every_form()) {
            REQUIRE(compile_program(source, options).has_split_layers);
            (options.written_in == language::c ? in_c : in_cpp).add(source, options, random_rows(source, 87, 1));
        }
    }
    const auto check = [](const std::vector<model_program::entry>& entries) {
        for (const model_program::entry& each : entries) {
            const std::vector<double> expected = run(each.compiled.predict, each.rows);
            CHECK(each.passes_self_test);
            CHECK(largest_difference(each.outputs, expected) < 5e-6);
            CHECK(largest_difference(each.batch_outputs, expected) < 5e-6);
            if (!each.compiled.jacobian) continue;
            CHECK(largest_difference(each.jacobians, run_jacobian(*each.compiled.jacobian, each.rows)) < 2e-5);
        }
    };
    check(in_cpp.run({"clang++-19", "-O1 -march=native -DNETBAKE_NO_DISPATCH"}));
    check(in_c.run({"gcc", "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all"}));
}
