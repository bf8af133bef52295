/// The reader of the .m files that genFunction writes.

#include <cmath>
#include <limits>
#include <map>
#include <string>
#include <string_view>

#include "compile.hpp"
#include "formats/matlab_checks.hpp"
#include "program/interpreter.hpp"
#include "support/failure.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using std::string;

namespace {

string refusal(const string& text) {
    return failure_and_hint_of([&] { from_m(text); });
}

/// A network that hands its two inputs as n to a helper, whose body sets a. The body is on line 5.
string one_layer(const string& body) {
    return "function y = f(x)\nW = [1 0;0 1];\ny = g(W*x);\nfunction a = g(n,~)\n" + body;
}

const string elliotsig = "a = n./(1+abs(n));";
const string elliot2sig = "s = n.*n; a = sign(n).*s./(1+s);";
const string radbas = "a = exp(-(n.*n));";
const string radbasn = "m = min(abs(n),[],1); e = exp(-n.*n+m.*m); s = sum(e,1); a = e./s; a(:,s==0) = 0;";
const string softmax_body = "e = exp(n-max(n,[],1)); s = sum(e,1); s(s==0) = 1; a = e./s;";

}  // namespace

TEST_CASE("the matrix form is read, and ignores whatever a removed input holds") {
    check_is_sample_network(from_m(matlab_fixture("matrix_form.m")));
}

TEST_CASE("the cell form takes several inputs, outputs and paths") {
    check_gives(from_m(matlab_fixture("cell_form.m")), {1, 2, 3}, {372, 36});
}

TEST_CASE("a byte-order mark, CRLF, block comments and continued lines are passed over") {
    const string text =
        "\xEF\xBB\xBF"
        "function y = f(x)\r\n"
        "% x = 3xQ matrix, input #1\r\n"
        "keep = [1 3]; W = [1 1];\r\n"
        "%{\r\n"
        "W = [5 5];\r\n"
        "%}\r\n"
        "y = W* ...\r\n"
        "x(keep,:);\r\n";
    check_gives(from_m(text), {1, 99, 2}, {3});
}

TEST_CASE("mapminmax gives the input ranges, and another scaling does not") {
    const string nothing_removed = with_edit(matlab_fixture("matrix_form.m"), "choose(x1,pick)", "x1");
    const model read = from_m(nothing_removed);
    REQUIRE(read.input_ranges.size() == 2);
    CHECK(read.input_ranges[1].low == 10);
    CHECK(read.input_ranges[1].high == 14);

    const string standardised = with_edit(with_edit(nothing_removed, "mapminmax", "mapstd"), "mapminmax", "mapstd");
    CHECK(from_m(standardised).input_ranges.empty());
}

TEST_CASE("a transfer function is known by its formula") {
    const double far = std::exp(-4);
    const double near = std::exp(-0.25);
    const double odds = std::exp(2.5);
    const std::map<string, numbers> results_by_body{
        {"a = n;", {-2, 0.5}},
        {"a = tanh(n);", {std::tanh(-2), std::tanh(0.5)}},
        {"a = 1./(1+exp(-n));", {1 / (1 + std::exp(2)), 1 / (1 + std::exp(-0.5))}},
        {"a = max(0,n); a(isnan(n)) = nan;", {0, 0.5}},
        {"a = max(0,min(1,n));", {0, 0.5}},
        {"a = max(-1,min(1,n));", {-1, 0.5}},
        {"a = max(0,1-abs(n));", {0, 0.5}},
        {elliotsig, {-2.0 / 3, 1.0 / 3}},
        {elliot2sig, {-0.8, 0.2}},
        {radbas, {far, near}},
        {radbasn, {far / (far + near), near / (far + near)}},
        {softmax_body, {1 / (1 + odds), odds / (1 + odds)}},
    };
    for (const auto& [body, expected] : results_by_body) check_gives(from_m(one_layer(body)), {-2, 0.5}, expected);
}

TEST_CASE("transfer functions reach their limits in float and in double") {
    const std::map<string, numbers> limits_by_body{
        {elliotsig, {-1, 1}}, {elliot2sig, {-1, 1}}, {radbas, {0, 0}}, {radbasn, {0, 1}}};
    for (const auto& [body, limits] : limits_by_body) {
        const model read = from_m(one_layer(body));
        const auto in_float = compile_program(read, {.number_type = precision::f32});
        for (const double large : {3e18, 1e30, double{std::numeric_limits<float>::max()}}) {
            const numbers inputs{-large, 0.75 * large};
            CHECK(run(in_float, inputs) == limits);
            CHECK(evaluate(read.network, inputs) == limits);
        }
    }
}

TEST_CASE("radbasn finds the nearest neuron wherever it is in the layer") {
    const string five_neurons =
        with_edit(one_layer(radbasn), "[1 0;0 1]", "[1 0 0 0 0;0 1 0 0 0;0 0 1 0 0;0 0 0 1 0;0 0 0 0 1]");
    const model read = from_m(five_neurons);
    for (std::size_t nearest = 0; nearest < 5; ++nearest) {
        numbers inputs(5, 3e20);
        numbers expected(5, 0.0);
        inputs[nearest] = -2e20;
        expected[nearest] = 1;
        check_gives(read, inputs, expected);
    }
}

TEST_CASE("a constant output is put back, and the network stays a plain chain") {
    const model read =
        from_m(one_layer("Q = size(n,2); a = nan(3,Q,'like',n); a([1 3],:) = n; a(2,:) = repmat(7,1,Q);"));
    check_gives(read, {-2, 0.5}, {-2, 7, 0.5});
    CHECK(layer_sizes(to_layer_stack(read.network).layers) == "2-3");
}

TEST_CASE("a helper is taken for what it computes, whatever it is called") {
    const string text = "function y = f(x)\ny = tansig_apply(2*x);\nfunction a = tansig_apply(n,~)\na = max(0,n);";
    check_gives(from_m(text), {3}, {6});

    // Nor is a built-in function's name enough, where a helper has taken it.
    check_gives(from_m(one_layer("a = tanh(n);\nfunction a = tanh(n)\na = max(0,n);")), {-2, 3}, {0, 3});
}

TEST_CASE("a formula that is only close to a known one is refused") {
    for (const string& body : {
             string("a = 2./(1+exp(-2.0000001*n))-1;"),
             string("a = max(0,min(2000,n));"),
             string("a = max(0,n); a(isnan(a)) = 0;"),
             with_edit(elliotsig, "abs(n)", "abs(2*n)"),
             with_edit(softmax_body, "sum(e,1)", "sum(e,2)"),
             with_edit(softmax_body, "s(s==0) = 1", "s(s==1) = 2"),
             with_edit(radbasn, "min(", "max("),
         }) {
        check_says(refusal(one_layer(body)), "n.m:5: g has been edited");
    }
}

TEST_CASE("a helper may not change the meaning of an operator or a handle") {
    const string text = matlab_fixture("matrix_form.m") + "function c = times(a,b), c = a; end\n";
    check_says(refusal(text), "n.m:18: the helper function times takes the place of MATLAB's own");
}

TEST_CASE("a parameter and an item of the input cell are never taken for one input") {
    const string text = with_edit(matlab_fixture("cell_form.m"), "f(X,~)", "f(X,Z)");
    check_says(refusal(with_edit(text, "100*X{2,t}", "100*Z")), "n.m:7: the statement");
}

TEST_CASE("code that is not understood is refused by line") {
    const auto after_edit = [](std::string_view from, std::string_view to) {
        return refusal(with_edit(matlab_fixture("matrix_form.m"), from, to));
    };
    check_says(after_edit("exp(-2*u)", "exp(-3*u)"), "n.m:16: squash has been edited");
    check_says(after_edit("x1 = x1';", "x1 = log(x1');"), "n.m:8: the statement \"x1 = log(x1');\"");
    check_says(after_edit("x1 = x1';", "load more"), "n.m:8: the statement");
    check_says(after_edit("[2 -1]", "[2 - 1]"), "n.m:6: the statement");
    check_says(after_edit("[2 -1]", "[2 -1 3]"), "n.m:11: the weights are 1x3, but must be 1x2");
    check_says(after_edit("[2 -1]", "[2 NaN]"), "n.m:11: a matrix of weights holds nan");
    check_says(after_edit("[1 3]", "[1 4]"), "n.m:3: the row numbers");
    check_says(after_edit("Qx3", "Qx99999999999"), "more than the limit");
    check_says(after_edit("% x = Qx3", "%"), "only in the help comment");
    check_says(after_edit("IW*p", "IW*tapdelay1"), "has delays (NARX");
    check_says(refusal(""), "does not begin with a function");
}

TEST_CASE("endless recursion and deep nesting are refused") {
    check_says(refusal(one_layer("a = g(n);")), "n.m:5");
    check_says(refusal(one_layer("a = " + string(100000, '('))), "past the limits");
}

TEST_CASE("a function that is cut off anywhere is refused") {
    const string whole = matlab_fixture("matrix_form.m");
    const std::size_t within_last_statement = whole.rfind("set;");
    for (std::size_t size = 0; size < within_last_statement; size += 3) CHECK(!refusal(whole.substr(0, size)).empty());
}
