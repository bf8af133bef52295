/// Operators are computed as what they are, also where an identity for them would cancel, underflow or wrap around.

#include <cmath>

#include "formats.hpp"
#include "onnx/text_models.hpp"
#include "support/header_collection.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using values = std::vector<double>;

namespace {

std::filesystem::path file_of(const std::string& name, const char* file = "model.onnx") {
    return onnx_fixtures / "hard_cases" / name / file;
}

values table_of(const std::string& name, const char* file) { return numbers_in(read_text(file_of(name, file))); }

/// A model from a row of three floats, given from its constants on.
graph of_three(const std::string& body) { return imported("(float[N,3] x) => (float[] y) " + body).network; }

void check_relatively_near(const values& got, const values& expected) {
    REQUIRE(got.size() == expected.size());
    for (std::size_t k = 0; k < got.size(); ++k) CHECK(std::abs(got[k] - expected[k]) <= 1e-6 * std::abs(expected[k]));
}

}  // namespace

TEST_CASE("the hard cases come out right in double, in float and in a header") {
    header_collection headers;
    headers.has_nan_rows = false;
    for (const std::string name : {"soft_limiter", "masked_max", "tiny_norm", "logistic_double", "sine"}) {
        INFO(name);
        const model known = load_model(file_of(name));
        const values x = table_of(name, "inputs.csv");
        const values expected = table_of(name, "expected.csv");
        CHECK(largest_difference(evaluate(known.network, x), expected) < 1e-6);
        CHECK(largest_difference(outputs_in_float(known.network, x), expected) < 2e-6);
        save(known, headers / (name + ".hpp"));
        headers.expect(name, known.network.input_count(), x, expected, 1e-5);
    }
    CHECK(headers.fault({default_compiler(), "-O0"}) == "");
}

TEST_CASE("named inputs find their columns in a table") {
    const session here;
    const std::string predict = "netbake predict " + shell_word(file_of("named_inputs").string());
    const std::string table = shell_word(file_of("named_inputs", "inputs.csv").string());
    const values got = numbers_in(here.succeed(predict + " " + table).out);
    CHECK(largest_difference(got, table_of("named_inputs", "expected.csv")) < 1e-6);

    // A table that has none of the names goes by position.
    here.write("other.csv", "a,b,c,d\n0.34558418,0.82161814,0.33043706,-1.3031572\n");
    CHECK(numbers_in(here.succeed(predict + " other.csv").out).at(0) == doctest::Approx(got.at(0)));
}

TEST_CASE("a graph's inputs name the columns, unless their names say nothing about a table") {
    const auto names_for = [](const std::string& inputs, const std::string& first) {
        const model known = imported(fmt::format("({}) => (float[] y) {{y = Neg({})}}", inputs, first));
        CHECK(known.input_names_are_optional == !known.inputs.empty());
        return value_names(known.inputs);
    };
    using names = std::vector<std::string>;
    CHECK(names_for("float[N,1] speed, float[N] load", "speed") == names{"speed", "load"});
    CHECK(names_for("float[N,2] obs, float[N,1] gear", "obs") == names{"obs_0", "obs_1", "gear"});
    CHECK(names_for("float[N,1] speed", "speed") == names{"speed"});
    CHECK(names_for("float[N,4] obs", "obs").empty());
    CHECK(names_for("float[N,1] float_input", "float_input").empty());
    CHECK(names_for("float[N,2] a, float[N,1] a_1", "a").empty());
}

TEST_CASE("the largest and the smallest of values that are far apart are exact") {
    const values x{0.5, -0x1p100, 0x1p-100};
    CHECK(outputs_in_float(of_three("<int64[1] a = {1}> {y = ReduceMax(x, a)}"), x) == values{0.5});
    CHECK(outputs_in_float(of_three("<int64[1] a = {1}> {n = Neg(x) y = ReduceMin(n, a)}"), x) == values{-0.5});
    CHECK(outputs_in_float(of_three("<float[3] c = {-3e38, -2, -1e30}> {y = Max(x, c)}"), x) ==
          values{0.5, -2, 0x1p-100});
    CHECK(outputs_in_float(of_three("<int64[1] a = {1}> {y = ReduceLogSumExp(x, a)}"), {-3e38, 0.5, -1e9}) ==
          values{0.5});
}

TEST_CASE("among bounds, an infinite one bounds nothing") {
    const std::string bounds = "<float[3] top = {1,1,4}, float[3] bottom = {1,0,2}> {c = Div(top, bottom) ";
    CHECK(outputs_in_float(of_three(bounds + "y = Min(x, c)}"), {9, 0x1p127, 9}) == values{1, 0x1p127, 2});
}

TEST_CASE("norms keep their digits for every size of float") {
    const graph length = of_three("<int64[1] a = {1}> {y = ReduceL2(x, a)}");
    const graph unit_l2 = of_three("{y = LpNormalization(x)}");
    const graph unit_l1 = of_three("{y = LpNormalization<p = 1>(x)}");
    for (int exponent = -140; exponent <= 124; exponent += 4) {
        INFO(exponent);
        const double unit = std::ldexp(1.0, exponent);
        const values x{3 * unit, 0, -4 * unit};
        check_relatively_near(outputs_in_float(length, x), {5 * unit});
        check_relatively_near(outputs_in_float(unit_l2, x), {0.6, 0, -0.8});
        check_relatively_near(outputs_in_float(unit_l1, x), {3.0 / 7, 0, -4.0 / 7});
    }
    CHECK(outputs_in_float(length, {0, 0, 0}) == values{0});
    CHECK(outputs_in_float(unit_l2, {0, 0, 0}) == values{0, 0, 0});
    CHECK(outputs_in_float(unit_l1, {0, 0, 0}) == values{0, 0, 0});
    check_relatively_near(evaluate(unit_l2, values{3e-300, 0, 4e-300}), {0.6, 0, 0.8});
}

TEST_CASE("a quotient is right where the reciprocal of its divisor is no float") {
    CHECK(outputs_in_float(of_three("{a = Abs(x) y = Div(x, a)}"), {0x1p-140, -0x1p127, 3}) == values{1, -1, 1});
    const graph by_tiny = of_three("<float a = {1e-20}> {c = Mul(a, a) y = Div(x, c)}");
    CHECK(outputs_in_float(by_tiny, {1e-30, 0, 0}).at(0) == doctest::Approx(1e10).epsilon(1e-4));
}

TEST_CASE("the cosine of a large angle is as accurate as that of a small one") {
    const values got = outputs_in_float(of_three("{y = Cos(x)}"), {0, 2, 5000});
    CHECK(largest_difference(got, values{1, std::cos(2.0), std::cos(5000.0)}) < 1e-6);
}

TEST_CASE("a table's number equals the threshold that it rounds to") {
    const values x{0.0999999, 0.1, 0.1000001};
    for (const auto& [comparison, expected] : {std::pair{"Greater", values{0, 0, 1}},
                                               {"GreaterOrEqual", {0, 1, 1}},
                                               {"Less", {1, 0, 0}},
                                               {"LessOrEqual", {1, 1, 0}}}) {
        INFO(std::string(comparison));
        const graph test =
            of_three(fmt::format("<float c = {{0.1}}> {{b = {}(x, c) y = Cast<to = 1>(b)}}", comparison));
        CHECK(evaluate(test, x) == expected);
        CHECK(outputs_in_float(test, x) == expected);
    }
    CHECK(evaluate(of_three("{b = Cast<to = 9>(x) n = Not(b) y = Cast<to = 1>(n)}"), values{-1e-300, 0, NAN}) ==
          values{0, 1, 0});
}

TEST_CASE("integers are computed as integers, or refused") {
    check_says(failure_of([] { load_model(file_of("unsigned_subtraction")); }), "(Sub): it computes with integers");
    const auto on_integers = [](const std::string& type, const std::string& step) {
        return imported(
            fmt::format("({0}[N,2] x) => (float[] y) <{0} c = {{3}}, {0}[2] w = {{1,2}}, int64[1] a = {{1}}> "
                        "{{i = {1} y = Cast<to = 1>(i)}}",
                        type, step));
    };
    for (const std::string step : {"Add(x, c)", "Mul(x, x)", "Neg(x)", "Abs(x)", "MatMul(x, w)", "ReduceSum(x, a)"}) {
        INFO(step);
        check_says(failure_of([&] { on_integers("int32", step); }), "may wrap around");
        CHECK(on_integers("int64", step).default_precision == precision::f64);
    }
    for (const std::string step : {"Div(x, c)", "ReduceMean(x, a)", "ReduceL2(x, a)", "Erf(x)", "Pow(x, c)"})
        check_says(failure_of([&] { on_integers("int64", step); }), "integers");
    CHECK(evaluate(on_integers("int64", "Sub(x, c)").network, values{1700000001, 0}) == values{1699999998, -3});
    CHECK(evaluate(on_integers("uint8", "Max(x, c)").network, values{200, 1}) == values{200, 3});
}
