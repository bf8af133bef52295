/// A formula that is spelled out becomes one step however it is spelled, and one that only resembles it does not.

#include <doctest/doctest.h>

#include "onnx/reader.hpp"
#include "onnx/text_models.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

namespace {

const std::string start = R"((float[N,4] x) => (float[] y)
    <int64[1] a = {1}, float half = {0.5}, float one = {1}, float two = {2}, float three = {3}, float four = {4},
     float root = {1.4142135}, float rough_root = {1.414}, float scale = {0.7978846}, float cubic = {0.044715},
     float eps = {1e-5}, float big = {4e12}, float tiny = {1e-12}, float[4] uneven = {1e-5,1e-5,1e-5,2e-5}> {)";

/// Checks that tidying keeps the function for small and large inputs, and returns the tidied graph.
graph tidied(const std::string& steps) {
    const std::string bytes = onnx_bytes(start + steps + "}");
    const graph literal = parse_onnx_model(bytes, "m.onnx").translated.network;
    graph tidy = imported_bytes(bytes).network;
    for (const double size : {1e-3, 3.0, 1e7}) {
        const std::vector<double> x = random_values(200, 1, size);
        CHECK(largest_difference(reference_outputs(tidy, x), reference_outputs(literal, x)) < 1e-6);
    }
    return tidy;
}

/// What the first step is, if it is one that can be recognised and nothing but a scaling follows it. Or else "".
std::string recognised_as(const std::string& steps) {
    INFO(steps);
    const graph network = tidied(steps);
    const std::size_t scalings = std::holds_alternative<affine_op>(network.nodes.back().op) ? 1 : 0;
    if (network.nodes.size() != 2 + scalings) return "";
    const operation& op = network.nodes[1].op;
    if (const auto* const norm = std::get_if<norm_op>(&op)) return norm->centres ? "layer norm" : "RMS norm";
    if (const auto* const formula = std::get_if<function_op>(&op)) return std::string(facts_of(formula->kind).name);
    return std::string(facts_of(std::get<activation_op>(op).function).name);
}

}  // namespace

TEST_CASE("GELU and SiLU are found in any order of their products") {
    const std::string erf = "s = Div(x, root) e = Erf(s) ";
    CHECK(recognised_as(erf + "g = Add(e, one) p = Mul(x, g) y = Mul(p, half)") == "gelu");
    CHECK(recognised_as(erf + "g = Add(one, e) h = Mul(half, x) y = Mul(g, h)") == "gelu");
    CHECK(recognised_as(erf + "h = Div(x, two) p = Mul(h, e) y = Add(p, h)") == "gelu");
    CHECK(recognised_as(erf + "g = Add(e, one) y = Mul(x, g)") == "gelu");

    const std::string gate = " t = Tanh(s) g = Add(t, one) h = Mul(x, half) y = Mul(h, g)";
    CHECK(recognised_as("c = Pow(x, three) k = Mul(c, cubic) u = Add(x, k) s = Mul(u, scale)" + gate) == "gelu_tanh");
    CHECK(recognised_as("s = Mul(x, half)" + gate) == "silu");
    CHECK(recognised_as("s = Sigmoid(x) y = Mul(s, x)") == "silu");
    CHECK(recognised_as("n = Neg(x) e = Exp(n) d = Add(e, one) y = Reciprocal(d)") == "logsig");
}

TEST_CASE("norms are found however their variance is written") {
    const std::string centred = "m = ReduceMean(x, a) d = Sub(x, m) ";
    const std::string deviation = " w = Add(v, eps) r = Sqrt(w) ";
    const std::string variance = centred + "q = Pow(d, two) v = ReduceMean(q, a)" + deviation;
    CHECK(recognised_as(variance + "y = Div(d, r)") == "layer norm");
    CHECK(recognised_as(variance + "i = Reciprocal(r) p = Mul(x, i) o = Mul(m, i) y = Sub(p, o)") == "layer norm");
    CHECK(recognised_as(centred + "t = ReduceSumSquare(d, a) v = Div(t, three)" + deviation + "y = Div(d, r)") ==
          "layer norm");
    CHECK(recognised_as(centred + "q = Mul(x, x) t = ReduceMean(q, a) n = Mul(m, m) v = Sub(t, n)" + deviation +
                        "y = Div(d, r)") == "layer norm");
    CHECK(recognised_as("q = Mul(x, x) v = ReduceMean(q, a)" + deviation + "y = Div(x, r)") == "RMS norm");
}

TEST_CASE("what only resembles a formula is left as it is") {
    const std::string mean_square = "q = Mul(x, x) v = ReduceMean(q, a) ";
    for (const std::string& steps : std::vector<std::string>{
             "s = Div(x, rough_root) e = Erf(s) g = Add(e, one) y = Mul(x, g)",
             "s = Div(x, root) e = Erf(s) g = Add(e, two) y = Mul(x, g)",
             "q = Mul(x, x) k = Mul(q, tiny) u = Add(x, k) s = Sigmoid(u) y = Mul(x, s)",
             "s = Sigmoid(x) q = Mul(x, x) k = Mul(q, tiny) u = Add(x, k) y = Mul(u, s)",
             "s = Tanh(x) y = Mul(s, x)",
             "e = Exp(x) d = Add(e, two) y = Reciprocal(d)",
             "q = Mul(x, x) w = Add(q, big) r = Sqrt(w) y = Div(x, r)",
             mean_square + "w = Add(v, uneven) r = Sqrt(w) y = Div(x, r)",
             mean_square + "w = Add(v, big) r = Sqrt(w) m = ReduceMean(x, a) d = Sub(x, m) y = Div(d, r)",
             "q = Mul(x, x) v = ReduceMax(q, a) w = Add(v, big) r = Sqrt(w) y = Div(x, r)",
         })
        CHECK(recognised_as(steps) == "");
}
