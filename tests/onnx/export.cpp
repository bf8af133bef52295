/// Whatever a graph can hold is written as ONNX that computes the same.

#include <doctest/doctest.h>

#include "model/names.hpp"
#include "onnx/text_models.hpp"
#include "onnx_file/writer.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

namespace {

void check_comes_back(const graph& network) {
    std::vector<double> x = random_values(40 * network.input_count(), 1, 3);
    x[1] = x[0];  // for the comparisons, which differ only on equal values
    const std::vector<double> expected = reference_outputs(network, x);
    for (const precision number_type : {precision::f32, precision::f64}) {
        const model again = imported_bytes(format_onnx_model({network}, number_type));
        CHECK(again.default_precision == number_type);
        CHECK(largest_difference(evaluate(again.network, x), expected) <
              (number_type == precision::f32 ? 1e-5 : 1e-11));
    }
}

}  // namespace

TEST_CASE("every activation is exported and read back") {
    for (const netbake::activation kind : netbake::all_activations) {
        INFO(facts_of(kind).name);
        check_comes_back(with_random_layers(graph(3), {{4, kind}}));
    }
}

TEST_CASE("every function is") {
    for (const function kind : all_functions) {
        INFO(facts_of(kind).name);
        graph network(3);
        network.append(affine_op::uniform(3, 0.5, 2), 3);  // positive, for the logarithm and the root
        network.append(function_op{kind, 1, 2}, 3);
        check_comes_back(network);
    }
}

TEST_CASE("every pairing is") {
    for (const auto& pair : pairing_names) {
        INFO(pair.name);
        graph network(2);
        network.append(pick_op{{1, 0}}, 2);
        network.add(pairwise_op{pair.value}, {0, 1}, 2);
        check_comes_back(network);
    }
}

TEST_CASE("a graph with every kind of step is") { check_comes_back(network_of_every_step()); }

TEST_CASE("the names of the inputs come back as they were, and are not those of the file's tensor") {
    const model unnamed{with_random_layers(graph(1), {{1}})};
    CHECK(imported_bytes(format_onnx_model(unnamed, precision::f32)).inputs.empty());

    const model named = imported("(float[N,1] speed, float[N,1] load) => (float[] y) {y = Mul(speed, load)}");
    const model again = imported_bytes(format_onnx_model(named, precision::f32));
    CHECK(value_names(again.inputs) == std::vector<std::string>{"speed", "load"});
    CHECK(again.input_names_are_optional);
}
