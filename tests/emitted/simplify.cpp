/// Simplifying leaves fewer steps, and keeps the function and its digits.

#include "passes/simplify.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "compile.hpp"
#include "passes/recognise.hpp"
#include "program/interpreter.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using enum netbake::activation;

namespace {

/// Checks that simplifying keeps the function, and returns the widths that are left, with an s for a scaling.
std::string simplified_shape(const graph& network, double middle = 0) {
    const graph simple = simplify(network);
    std::vector<double> x = random_values(20 * network.input_count(), 1);
    for (double& value : x) value += middle;
    CHECK(largest_difference(reference_outputs(simple, x), reference_outputs(network, x)) < 1e-12);

    std::string shape = fmt::to_string(simple.input_count());
    for (const node& each : std::span(simple.nodes).subspan(1)) {
        shape += std::holds_alternative<affine_op>(each.op) ? "-s" : fmt::format("-{}", each.width);
    }
    return shape;
}

/// Appends a scaling with random gains and shifts.
graph scaled(graph network, double offset = 0.5) {
    const std::size_t width = network.output_count();
    network.append(affine_op{std::vector(width, offset), random_values(width, 3), random_values(width, 4)}, width);
    return network;
}

std::vector<double>& weights_of(graph& network, node_id id) { return std::get<dense_op>(network.nodes[id].op).weights; }

}  // namespace

TEST_CASE("scalings fold into the layers beside them, with or without a bias") {
    for (const bool bias : {true, false}) {
        const graph network = with_random_layers(scaled(graph(3)), {{5, tansig, bias}, {2, purelin, bias}});
        CHECK(simplified_shape(scaled(network)) == "3-5-2");
    }
}

TEST_CASE("a scaling stays after an activation, and a distant offset is still subtracted first") {
    CHECK(simplified_shape(scaled(with_random_layers(graph(3), {{2, tansig}}))) == "3-2-s");
    CHECK(simplified_shape(with_random_layers(scaled(graph(3), 736787.3), {{2, tansig}}), 736787) == "3-s-2");
}

TEST_CASE("linear layers merge, except a bottleneck") {
    CHECK(simplified_shape(with_random_layers(graph(3), {{8}, {6, purelin, false}, {4, relu, false}, {2}})) == "3-4-2");
    CHECK(simplified_shape(with_random_layers(graph(20), {{2}, {20, tansig}})) == "20-2-20");
}

TEST_CASE("constant and unread neurons are dropped, but never from a softmax") {
    for (const auto function : {logsig, softmax}) {
        graph network = with_random_layers(graph(2), {{5, function}, {1}});
        weights_of(network, 1)[2] = weights_of(network, 1)[3] = 0;
        weights_of(network, 2)[4] = 0;
        CHECK(simplified_shape(network) == (function == softmax ? "2-5-1" : "2-3-1"));
    }
}

TEST_CASE("one neuron stays in a layer that is all constant") {
    graph network = with_random_layers(graph(2), {{5, logsig}, {1}});
    std::ranges::fill(weights_of(network, 1), 0);
    CHECK(simplified_shape(network) == "2-1-1");
}

TEST_CASE("evaluating and simplifying keep every kind of step right") {
    const graph network = network_of_every_step();
    const std::vector<double> x = random_values(50, 3);
    const std::vector<double> expected = reference_outputs(network, x);
    for (const graph& form :
         {network, simplify(network), into_layers(network), recognise_functions(network, precision::f32)})
        CHECK(largest_difference(evaluate(form, x), expected) < 1e-13);
}

TEST_CASE("a scaling folds into a layer across a pick that leaves inputs out") {
    graph network = scaled(graph(3));
    network.append(pick_op{{0, 2}}, 2);
    CHECK(simplified_shape(with_random_layers(network, {{4, tansig}})) == "3-2-4");
}

TEST_CASE("an exact subtraction stays exact in float") {
    const auto error_in_float = [](const graph& network) {
        const std::vector<double> x{736787, 736790, 736795};
        const program in_float = compile_program({network}, {.number_type = precision::f32});
        return largest_difference(run(in_float, x), reference_outputs(network, x));
    };
    graph weights_do_the_scaling(1);
    weights_do_the_scaling.append(affine_op{{736791}, {1e-6}, {0}}, 1);
    weights_do_the_scaling.append(dense_op{{3e5}, {}, tansig}, 1);
    CHECK(error_in_float(weights_do_the_scaling) < 1e-6);

    graph constant_less_input(1);
    constant_less_input.append(affine_op::uniform(1, -1, 736791), 1);
    constant_less_input.append(affine_op::uniform(1, 0.3, 0), 1);
    CHECK(std::get<affine_op>(simplify(constant_less_input).nodes[1].op).offset[0] == 736791);
    CHECK(error_in_float(constant_less_input) < 1e-6);
}

TEST_CASE("steps stay apart where their product would leave the range of a float") {
    for (const double factor : {1e-25, 1e25}) {
        const std::vector<operation> steps{affine_op::uniform(1, factor, 0), dense_op{{factor}, {}}};
        for (const operation& first : steps) {
            for (const operation& second : steps) {
                graph network(1);
                network.append(first, 1);
                network.append(second, 1);
                CHECK(simplify(network).nodes.size() == 3);
            }
        }
    }
}
