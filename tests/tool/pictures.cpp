#include <cmath>

#include <nlohmann/json.hpp>

#include "report/diagrams.hpp"
#include "report/faults.hpp"
#include "tool/session.hpp"

using namespace netbake;
using namespace netbake::generator;
using namespace netbake::testing;
using doctest::Approx;

namespace {

/// The file draws only finite numbers, runs nothing and fetches nothing.
std::string read_picture(const session& user, const std::string& name) {
    std::string text = user.read(name);
    for (const char* part :
         {"<script", "<img", "src=", "href=", "url(", "nan ", "nan\"", "inf ", "inf\"", ">nan", ">inf"}) {
        INFO(name, " holds ", std::string(part));
        CHECK_FALSE(contains(text, part));
    }
    return text;
}

/// The numbers that follow some words, up to the next word.
std::vector<double> numbers_after(const std::string& text, const std::string& words) {
    REQUIRE(contains(text, words));
    return numbers_in('\n' + text.substr(text.rfind(words) + words.size()));
}

/// y = 2 logsig(0) + 3 logsig(0), whatever the input.
constexpr std::string_view constant_model = R"({"format": "netbake", "version": 1, "layers": [
    {"weights": [[0], [0]], "bias": [0, 0], "activation": "logsig"}, {"weights": [[2, 3]], "activation": "linear"}]})";

}  // namespace

TEST_CASE("a report has every part, agrees with the terminal, and depends on neither the run nor the threads") {
    const session user;
    const std::string train = "netbake train pump.csv --epochs 8 --restarts 3 ";
    const std::string printed = user.succeed(train + "--threads 1 -o a.html -o a.svg -o a.json").out;
    user.succeed(train + "--threads 3 -o b.html; cmp a.html b.html; " + train + "-o b.json; cmp a.json b.json");
    const std::string page = read_picture(user, "a.html");
    for (const char* part :
         {"Spread over restarts", "Predicted against actual", "Residuals", "10 tansig", "knocked out", "Weight noise"})
        check_says(page, part);
    check_says(page, fmt::format("<td>test</td><td>60</td><td>{}</td>", printed_figure(printed, "test", 1)));

    const std::string history = read_picture(user, "a.svg");
    CHECK(contains(page, history));
    for (const char* part : {">training<", ">validation<", ">test<"}) check_says(history, part);
    check_says(history, fmt::format("chosen: epoch {}<", numbers_after(printed, ", epoch").at(0)));

    user.succeed("netbake generate a.json -o bare.html -o net.svg; netbake generate a.json --data pump.csv -o c.html");
    CHECK(contains(read_picture(user, "bare.html"), read_picture(user, "net.svg")));
    CHECK_FALSE(contains(user.read("bare.html"), "Residuals"));
    CHECK_FALSE(contains(read_picture(user, "c.html"), "Error against epoch"));
    check_says(user.read("c.html"), "RMSE on 400 rows");
}

TEST_CASE("names stay text") {
    const session user;
    user.write("<img>\xff.csv",
               "<script>x</script>,\"a&b \"\"@title@\"\"\"\n1,<img>\n2,<img>\n3,温度\uffff\n4,温度\uffff\n");
    user.succeed("netbake train '<img>'*.csv --split 1,0,0 --epochs 5 --name '<script>' -o r.html");
    const std::string page = read_picture(user, "r.html");
    for (const char* part : {"&lt;script&gt;x&lt;/script&gt;", "a&amp;b &quot;@title@&quot;", "温度\ufffd",
                             "&lt;img&gt;\ufffd.csv", "Confusion matrix", "Fitted curve"})
        check_says(page, part);
    CHECK(shortened("温度温度", 5) == "温度…");
}

TEST_CASE("many rows and epochs are thinned, and the pictures say so") {
    const session user;
    user.succeed(
        "awk 'BEGIN { print \"x,y\"; for (i = 0; i < 20000; i++) print i \",\" (i == 777 ? 9000 : i % 7) }' > t.csv");
    user.succeed("netbake train t.csv --hidden 0 --epochs 1 --restarts 1 -o r.html");
    const std::string page = read_picture(user, "r.html");
    CHECK(page.size() < 250'000);
    check_says(page, "of 20000 rows");
    check_says(page, ">8000<");  // the axis reaches the one outlier

    user.write("few.csv", "x,y\n0,0\n1,1\n2,0\n");
    user.succeed("netbake train few.csv --split 1,0,0 --algorithm online --epochs 9000 --restarts 1 -o e.svg");
    CHECK(read_picture(user, "e.svg").size() < 20'000);
    check_says(user.read("e.svg"), "stretches");
}

TEST_CASE("one row, a constant target and an exact fit can be drawn") {
    const session user;
    for (const char* table : {"x,y\n1,2\n", "x,y\n1,1e300\n2,1e300\n", "x,y\n0,0\n1,1e-200\n2,2e-200\n"}) {
        user.write("t.csv", table);
        user.succeed("netbake train t.csv --split 1,0,0 --hidden 0 --restarts 1 -o r.html");
        check_says(read_picture(user, "r.html"), "Fitted curve");
    }
}

TEST_CASE("a confusion matrix has a row for each actual label, and pools the labels past its limit") {
    for (const std::size_t count : {3U, 50U}) {
        model classifier{graph(count), {}, {{"kind"}}};
        for (std::size_t i = 0; i < count; ++i) classifier.outputs[0].categories.push_back(fmt::format("k{}", i));
        predicted_rows split;
        split.rows.count = 7;
        split.rows.targets = split.outputs = std::vector<double>(7 * count);
        for (std::size_t row = 0; row < 7; ++row)
            split.rows.targets[row * count + count - 1] = split.outputs[row * count] = 1;
        const std::string svg = draw_confusion(classifier, split).svg();
        CHECK(svg.find(">7<") > svg.find(">k1<"));  // a row's counts come before its label
        CHECK(svg.find(">7<") < svg.find(fmt::format(">k{}<", count - 1)));
        CHECK(contains(svg, "(31 others)") == (count == 50));
        check_says(svg, "0 of 7 right");
    }
}

TEST_CASE("inspect knocks out each hidden neuron, and noise stays within its share") {
    const session user;
    user.write("m.json", constant_model);
    user.write("t.csv", "x,y\n0,2.5\n1,2.5\n");
    const std::string printed = user.succeed("netbake inspect m.json --data t.csv").out;
    CHECK(numbers_after(printed, "\nnone").at(0) == Approx(0));
    CHECK(numbers_after(printed, "layer 1, neuron 1 knocked out").at(0) == 1);
    CHECK(numbers_after(printed, "layer 1, neuron 2 knocked out").at(0) == 1.5);
    CHECK_FALSE(contains(printed, "layer 2, neuron"));
    const double worst = numbers_after(printed, "noise 10%, worst of 20").at(0);
    CHECK((worst > 0.1 && worst <= 0.25));
    CHECK(numbers_after(printed, "noise 1%, worst of 20").at(0) == Approx(worst / 10).epsilon(1e-4));
}

TEST_CASE("faults and the diagram follow a graph that is no chain") {
    model branched{graph(1)};
    branched.network.append(dense_op{{1, 2}, {}}, 2);
    branched.network.append(dense_op{{5, 5}, {}}, 1);
    branched.network.append(dense_op{{7}, {}}, 1);
    branched.network.nodes.push_back({dense_op{{10, 100}, {}}, {1}, 1});
    const double input = 1, target = 210;
    const fault_tolerance faults = measure_fault_tolerance(branched, {&input, &target, 1});
    REQUIRE(faults.knockouts.size() == 3);
    CHECK(faults.knockouts[0].errors == std::vector{10.0});
    CHECK(faults.knockouts[1].errors == std::vector{200.0});
    CHECK(faults.knockouts[2].errors == std::vector{0.0});
    check_says(draw_network(branched).svg(), "feeds a later layer");
}

TEST_CASE("errsurf reproduces its trace") {
    const auto trace = nlohmann::json::parse(read_text(NETBAKE_SOURCE_DIR "/tests/traces/errsurf.json"));
    const session user;
    std::string table = "p,t\n";
    for (std::size_t i = 0; i < trace["inputs"].size(); ++i)
        table += fmt::format("{},{}\n", trace["inputs"][i].dump(), trace["targets"][i].dump());
    user.write("t.csv", table);
    user.succeed("netbake errsurf t.csv --x-range -3,3 --y-range -4,4 --points 13,9 -o s.csv -o s.svg -o s.html");
    CHECK(contains(read_picture(user, "s.html"), read_picture(user, "s.svg")));
    check_says(user.read("s.svg"), trace["activation"].get<std::string>());

    std::vector<double> expected;
    for (std::size_t row = 0; row < 9; ++row) {
        for (std::size_t column = 0; column < 13; ++column) {
            for (const auto* const value :
                 {&trace["weight_values"][column], &trace["bias_values"][row], &trace["sse"][row][column]})
                expected.push_back(value->get<double>());
        }
    }
    const double tolerance = trace["tolerance"];
    CHECK(std::ranges::equal(numbers_in(user.read("s.csv")), expected, [&](double found, double wanted) {
        return std::abs(found - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
    }));
}

TEST_CASE("a path ends in the minimum, and any two weights of a model can vary") {
    const session user;
    user.write("t.csv", "x,y\n-1,-1\n0,2\n1,5\n");
    for (const std::string how : {"--path", "--algorithm trainlm --start 9,-9"}) {
        const std::string printed = user.succeed("netbake errsurf t.csv -o s.svg " + how).out;
        CHECK(numbers_after(printed, "to weight").at(0) == Approx(3).epsilon(1e-3));
        CHECK(numbers_after(printed, ", bias").at(0) == Approx(2).epsilon(1e-3));
        check_says(read_picture(user, "s.svg"), ">path<");
    }
    user.succeed("netbake errsurf t.csv --algorithm traingd --set lr=50 -o s.svg");
    check_says(read_picture(user, "s.svg"), "outside these ranges");

    user.write("m.json", constant_model);
    user.succeed(
        "netbake errsurf t.csv --model m.json --weights w2.1.2,b1.1 --x-range 0,2 --y-range 0,99 --points 2 -o s.csv");
    const std::vector<double> expected{0, 0, 21, 2, 0, 18, 0, 99, 18, 2, 99, 21};
    CHECK(std::ranges::equal(numbers_in(user.read("s.csv")), expected,
                             [](double a, double b) { return a == Approx(b); }));
}

TEST_CASE("errsurf refuses what it cannot draw") {
    const session user;
    user.write("m.json", constant_model);
    user.write("t.csv", "x,y\n-1,-1\n0,2\n");
    user.write("huge.csv", "x,y\n0,1e300\n1,1e300\n");
    const std::pair<std::string, std::string_view> cases[] = {
        {"pump.csv", "one input and one target"},
        {"t.csv -o t.csv", "would replace the input"},
        {"t.csv -o s.png", "must be .svg, .html or .csv"},
        {"t.csv --x-range 2,2", "--x-range"},
        {"huge.csv", "too narrow to draw"},
        {"t.csv --points 1", "--points"},
        {"t.csv --model m.json --weights w1.3.1,b1.1", "the neuron of w1.3.1"},
        {"t.csv --model m.json --weights w1.1.1,b2.1", "layer 2 has no biases"},
        {"t.csv --model m.json --weights b1.1,b1.1", "twice"},
        {"t.csv --model m.json --weights ,1", "names no weight"},
    };
    for (const auto& [arguments, message] : cases) {
        const command_result result = user.shell("netbake errsurf -o s.svg " + arguments);
        CHECK(result.status == 1);
        check_says(result.err, message);
        CHECK_FALSE(std::filesystem::exists(user / "s.svg"));
    }
}
