/// Operators, shapes, functions and outputs, in small models.

#include <iterator>
#include <sstream>

#include <fmt/format.h>

#include "model/layer_stack.hpp"
#include "onnx/text_models.hpp"
#include "support/failure.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using values = std::vector<double>;

namespace {

values outputs_at(const values& x, const std::string& text, const std::vector<std::string>& outputs = {}) {
    return evaluate(imported(text, outputs).network, x);
}

}  // namespace

TEST_CASE("operators agree with ONNX Runtime") {
    std::istringstream lines(read_text(onnx_fixtures / "operators.txt"));
    std::size_t count = 0;
    // The file's first line says how it is laid out, and which row the results are for.
    for (std::string text; std::getline(lines, text);) {
        if (text.starts_with('#')) continue;
        std::string results;
        std::getline(lines, results);
        INFO(text);
        std::istringstream numbers(results);
        const values expected{std::istream_iterator<double>(numbers), {}};
        const std::string bytes = onnx_bytes(text.substr(text.find(' ')), std::stoi(text));
        const std::string refusal = failure_of([&] {
            const graph network = imported_bytes(bytes).network;
            values x(network.input_count());
            for (std::size_t k = 0; k < x.size(); ++k) x[k] = static_cast<double>((7 * k + 2) % 13) * 0.75 - 4.5;
            CHECK(largest_difference(evaluate(network, x), expected) < 1e-5);
        });
        CHECK_MESSAGE(refusal.empty(), refusal);
        ++count;
    }
    CHECK(count > 50);
}

TEST_CASE("Gemm's attributes and biases, and Transpose with and without perm") {
    const std::string zeros = "(float[N,2] x) => (float[] y) <float[2,3] w = {0,0,0,0,0,0}, ";
    const std::string gemm = "> {y = Gemm(x, w, c)}";
    CHECK(outputs_at({1, 2}, zeros + "float[3] c = {1,2,3}" + gemm) == values{1, 2, 3});
    CHECK(outputs_at({1, 2}, zeros + "float[1,3] c = {1,2,3}" + gemm) == values{1, 2, 3});
    CHECK(outputs_at({1, 2}, zeros + "float c = {5}" + gemm) == values{5, 5, 5});
    CHECK(to_layer_stack(imported(zeros + "float c = {0}" + gemm).network).layers[0].has_bias);

    const std::string start = "(float[N,2] x) => (float[] y) <float[2,2] b = {1,2,3,4}, float[2] c = {10,20}> ";
    CHECK(outputs_at({1, 2}, start + "{y = Gemm<alpha = 2.0, beta = 0.5, transB = 1>(x, b, c)}") == values{15, 32});
    CHECK(outputs_at({1, 2}, start + "{y = Gemm<alpha = 2.0, beta = 0.5>(x, b, c)}") == values{19, 30});
    CHECK(outputs_at({1, 2}, start + "{t = Transpose<perm = [0,1]>(b) y = MatMul(x, t)}") == values{7, 10});
    CHECK(outputs_at({1, 2}, start + "{t = Transpose(b) y = MatMul(x, t)}") == values{5, 11});
}

TEST_CASE("a batch axis may be named, unnamed, fixed or absent") {
    for (const std::string shape : {"N,3", "?,3", "1,3", "32,3", "3"})
        CHECK(outputs_at({1, 2, 3}, "(float[" + shape + "] x) => (float[] y) <float c = {2}> {y = Mul(x, c)}") ==
              values{2, 4, 6});
    CHECK(imported("(float[8,2,2] x) => (float[] y) <int64[2] s = {8,-1}> {y = Reshape(x, s)}").network.input_count() ==
          4);
    CHECK(outputs_at({1, 2, 3, 4}, "(float[2,2] x) => (float[] y) {y = ReduceSum(x)}") == values{10});
}

TEST_CASE("functions are inlined, with their attributes") {
    const model known = imported(R"((float[N,2] x) => (float[] y) <float[2,2] w = {1,2,3,-4}>
        {h = local.layer<slope = 0.5>(x, w) y = local.layer<slope = 0.25>(h, w)}
        <domain: "local", opset_import: ["": 18]>
        layer <slope> (x, w) => (y) {h = MatMul(x, w) y = LeakyRelu<alpha: float = @slope>(h)})");
    CHECK(evaluate(known.network, values{1, 2}) == values{-0.5, 26});
    CHECK(known.network.nodes.size() == 3);
}

TEST_CASE("outputs are chosen before their branches are read") {
    const std::string policy =
        R"((float[N,2] obs, float[N,1] state) => (float[] sample, float[] mean, float[] state, float[] version)
        <float[1] version = {3}> {mean = Neg(obs) noise = RandomNormalLike(mean) sample = Add(mean, noise)})";
    check_says(failure_of([&] { imported(policy); }), "RandomNormalLike");
    CHECK(outputs_at({1, 2, 5}, policy, {"version", "mean", "state"}) == values{3, -1, -2, 5});
    CHECK(outputs_at({1, 2, 5}, policy, {"mean_1", "state", "mean_0"}) == values{-2, 5, -1});
    CHECK(outputs_at({1, 2, 5}, policy, {"version"}) == values{3});
    check_says(failure_of([&] { imported(policy, {"maen"}); }), R"(no output "maen")");
}
