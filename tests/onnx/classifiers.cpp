/// A classifier gives the file's label, in float too, and its columns are called probabilities only if they are.

#include <cmath>

#include "formats.hpp"
#include "model/layer_stack.hpp"
#include "model/output_names.hpp"
#include "onnx/text_models.hpp"
#include "support/header_collection.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using values = std::vector<double>;

namespace {

const std::filesystem::path folder = onnx_fixtures / "classifiers";

/// A classifier of three classes whose inputs are its scores, and whose other output `p` the steps make.
model from_scores(const std::string& steps, const std::vector<std::string>& outputs = {}) {
    return imported(
        "(float[N,3] x) => (int64[] kind, float[] p) <int64[1] a = {1}, float one = {1}> "
        "{kind = ArgMax<axis = 1>(x) " +
            steps + "}",
        outputs);
}

}  // namespace

TEST_CASE("scikit-learn's linear classifiers agree with ONNX Runtime") {
    const session here;
    for (const std::string name : {"logistic_two", "logistic_three", "one_vs_rest_two", "one_vs_rest_three",
                                   "one_vs_rest_double", "sgd_hinge", "sgd_log_loss", "sgd_huber"}) {
        INFO(name);
        const std::string expected = read_text(folder / (name + ".csv"));
        const std::string class_columns = expected.substr(0, expected.find("label"));
        const std::string file = shell_word((folder / (name + ".onnx")).string());
        here.succeed(fmt::format("netbake generate {} -o saved.json -o saved.onnx", file));
        for (const std::string& form : {file, std::string("saved.json"), std::string("saved.onnx")}) {
            INFO(form);
            const std::string got =
                here.succeed(fmt::format("netbake predict {} {}", form, shell_word((folder / "inputs.csv").string())))
                    .out;
            CHECK(got.starts_with(class_columns));
            CHECK(largest_difference(numbers_in(got), numbers_in(expected)) < 1e-5);
        }
    }
}

TEST_CASE("a logistic regression becomes one softmax layer, which can be trained") {
    for (const auto& file :
         {folder / "logistic_two.onnx", folder / "logistic_three.onnx", folder / "one_vs_rest_two.onnx",
          onnx_fixtures / "hard_cases/logistic_double/model.onnx"}) {
        INFO(file.string());
        const layer_stack stack = to_layer_stack(load_model(file).network);
        REQUIRE(stack.layers.size() == 1);
        CHECK(stack.layers[0].function == netbake::activation::softmax);
    }
}

TEST_CASE("scores stay the outputs where a sigmoid would tie them") {
    const std::filesystem::path saturated = onnx_fixtures / "hard_cases/saturated_label";
    const model known = load_model(saturated / "model.onnx");
    const values scores = outputs_in_float(known.network, numbers_in(read_text(saturated / "inputs.csv")));
    CHECK(winners(scores, 3) == numbers_in(read_text(saturated / "expected.csv")));
    CHECK(class_column_prefix(known) == "score_");

    CHECK(outputs_in_float(from_scores("p = Sigmoid(x)").network, {20, 30, 0}) == values{20, 30, 0});
    CHECK(outputs_in_float(from_scores("p = Sigmoid(x)", {"p"}).network, {0, 0, 0}) == values{0.5, 0.5, 0.5});
}

TEST_CASE("normalised sigmoids stay probabilities, and keep the label however they saturate") {
    for (const std::string steps : {R"(s = Sigmoid(x) p = ai.onnx.ml.Normalizer<norm = "L1">(s))",
                                    "s = Sigmoid(x) t = ReduceSum(s, a) p = Div(s, t)"}) {
        const model known = from_scores(steps);
        CHECK(class_column_prefix(known) == "p_");
        for (const double size : {1.0, 30.0, 300.0}) {
            const values scores = random_values(600, 1, size);
            values expected;
            for (std::size_t k = 0; k < scores.size(); ++k) {
                const auto sigmoid = [&](std::size_t place) { return 1 / (1 + std::exp(-scores[place])); };
                const std::size_t first = k - k % 3;
                expected.push_back(sigmoid(k) / (sigmoid(first) + sigmoid(first + 1) + sigmoid(first + 2)));
            }
            const values got = outputs_in_float(known.network, scores);
            CHECK(winners(got, 3) == winners(scores, 3));
            CHECK(largest_difference(got, expected) < 1e-6);
        }
    }
}

TEST_CASE("their headers give the same values") {
    header_collection headers;
    headers.has_nan_rows = false;
    const auto add = [&](const std::string& name, const model& known, const values& x) {
        save(known, headers / (name + ".hpp"));
        headers.expect_with_slopes(name, known.network, x, reference_outputs(known.network, x), 1e-4);
    };
    for (const std::string name : {"one_vs_rest_three", "sgd_log_loss", "sgd_huber"})
        add(name, load_model(folder / (name + ".onnx")), random_values(60, 1, 3));
    add("normalised", from_scores("s = Sigmoid(x) t = ReduceSum(s, a) p = Div(s, t)"), random_values(60, 1, 40));
    CHECK(headers.fault({default_compiler(), "-O0"}) == "");
}

TEST_CASE("a division by a sum that may be negative does not choose the label") {
    const model known = from_scores("t = ReduceSum(x, a) p = Div(x, t)");
    CHECK(winners(evaluate(known.network, values{-1, -2, -3}), 3) == values{0});
    check_says(failure_of([] { from_scores("p = Neg(x)"); }), R"("kind" is a class)");
}

TEST_CASE("only what is proved to be probabilities counts as such") {
    const auto is_proved = [](const std::string& steps) {
        const std::string start =
            "(float[N,2] x) => (float[] p) <int64[1] a = {1}, float one = {1}, float two = {2}> {";
        return gives_probabilities(imported(start + steps + "}").network);
    };
    CHECK(is_proved("p = Softmax(x)"));
    CHECK(is_proved("l = LogSoftmax(x) p = Exp(l)"));
    CHECK(is_proved("e = Exp(x) t = ReduceSum(e, a) p = Div(e, t)"));
    CHECK(is_proved("m = ReduceMax(x, a) s = Sigmoid(m) r = Sub(one, s) p = Concat<axis = 1>(r, s)"));

    CHECK_FALSE(is_proved("p = Sigmoid(x)"));
    CHECK_FALSE(is_proved("p = LogSoftmax(x)"));
    CHECK_FALSE(is_proved("s = Softmax(x) p = Mul(s, two)"));
    CHECK_FALSE(is_proved("s = Softmax(x) p = Gather<axis = 1>(s, a)"));
    CHECK_FALSE(is_proved("t = ReduceSum(x, a) p = Div(x, t)"));
    CHECK_FALSE(is_proved("e = Exp(x) t = ReduceMean(e, a) p = Div(e, t)"));
    CHECK_FALSE(is_proved("r = Relu(x) p = LpNormalization<p = 1>(r)"));  // all 0 where no input is positive
    CHECK_FALSE(is_proved("m = ReduceMax(x, a) r = Sub(one, m) p = Concat<axis = 1>(r, m)"));
}

TEST_CASE("labels stay as they are, and a class's column can be chosen") {
    const std::string text = R"((float[N,3] x) => (int64[] kind, float[] p) <int32[3] classes = {3,7,9}>
        {p = Softmax(x) best = ArgMax<axis = 1>(p) kind = ai.onnx.ml.ArrayFeatureExtractor(classes, best)})";
    for (const model& known : {imported(text), imported(text, {"kind"})}) {
        CHECK(known.outputs.at(0).name == "kind");
        CHECK(known.outputs.at(0).categories == std::vector<std::string>{"3", "7", "9"});
    }
    CHECK(imported(text, {"p_7"}).outputs.at(0).name == "p_7");
    CHECK(evaluate(from_scores("p = Identity(x)", {"score_1"}).network, values{4, 5, 6}) == values{5});
}
