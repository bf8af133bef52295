/// Reports: their parts, their agreement with the terminal, awkward names and sizes, and fault tolerance.

#include <array>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "measure/faults.hpp"
#include "measure/influence.hpp"
#include "model/layer_stack.hpp"
#include "model/logarithms.hpp"
#include "report/confusion_matrix.hpp"
#include "report/markup.hpp"
#include "report/network_diagram.hpp"
#include "tool/picture_checks.hpp"

using namespace netbake;
using namespace netbake::generator;
using namespace netbake::testing;
using doctest::Approx;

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
    for (const char* file : {"a.html", "bare.html", "c.html"}) {
        check_says(user.read(file), "Inputs that matter");
        check_says(user.read(file), "Response of pressure_kpa to ");
    }
    CHECK_FALSE(contains(read_picture(user, "c.html"), "Error against epoch"));
    check_says(user.read("c.html"), "RMSE on 400 rows");
}

TEST_CASE("the report of a search plots its candidates in place of the epochs") {
    const session user;
    user.succeed("head -40 pump.csv > few.csv; netbake train few.csv --hidden auto --time 0.5 -o r.html -o r.svg");
    const std::string picture = read_picture(user, "r.svg");
    check_says(picture, "Error against cost");
    CHECK(contains(read_picture(user, "r.html"), picture));
    CHECK_FALSE(contains(user.read("r.html"), "Error against epoch"));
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

TEST_CASE("long names are wrapped, and lose nothing") {
    const std::string name = "Compressor_Discharge_Pressure_After_The_Second_Intercooler_Stage_kPa";
    const std::vector<std::string> lines = wrapped(name, 30);
    CHECK(lines.size() == 3);
    CHECK(fmt::to_string(fmt::join(lines, "")) == name);
    CHECK(wrapped("温度温度温", 4) == std::vector<std::string>{"温度", "温度", "温"});

    const session user;
    user.succeed(fmt::format("sed '1s/.*/a{0},<b>,c,{0}/' pump.csv > t.csv", name));
    user.succeed("netbake train t.csv --epochs 3 --restarts 1 -o r.html");
    const std::string page = read_picture(user, "r.html");
    CHECK_FALSE(contains(page, "…"));
    check_says(page, fmt::format("Response of {} to &lt;b&gt;", name));
}

TEST_CASE("importances and responses are those of a known function") {
    // y = 3 x + 0 idle + (0, 1 or 2 by kind)
    const model known{.network = to_graph({{{5, 1, activation::purelin, false}}, {0, 3, 0, 1, 2}}),
                      .inputs = {{"idle"}, {"x"}, {"kind", {"a", "b", "c"}}},
                      .input_ranges = {{0, 1}, {-1, 1}, {0, 1}, {0, 1}, {0, 1}}};
    const row_set rows = rows_within_ranges(known);
    const input_influence influence =
        measure_influence(known, {rows.inputs.data(), nullptr, rows.count}, std::array<std::size_t, 1>{});
    const target_influence& found = influence.targets.at(0);
    REQUIRE(found.importances.size() == 3);
    CHECK(found.importances[0].name == "x");
    CHECK(found.importances[0].rise == Approx(3 * std::sqrt(2.0 / 3)).epsilon(0.05));
    CHECK(found.importances[1].name == "kind");
    CHECK(found.importances[2].rise == 0);

    const std::vector<double>& along_x = found.responses.at(0).means.at(0);
    CHECK(along_x.back() - along_x.front() == Approx(6));
    const std::vector<double>& by_kind = found.responses.at(1).means.at(0);
    CHECK(by_kind.at(2) - by_kind.at(0) == Approx(2));

    // As the logarithm of a target, the same function gives the same importance, in decades.
    model logged = known;
    logged.network = with_logarithms(known.network, {.outputs = {0}});
    const input_influence in_decades =
        measure_influence(logged, {rows.inputs.data(), nullptr, rows.count}, std::array<std::size_t, 1>{});
    CHECK(in_decades.targets.at(0).importances.at(0).rise == Approx(found.importances[0].rise / std::numbers::ln10));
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
        std::vector<std::string> labels(count);
        for (std::size_t i = 0; i < count; ++i) labels[i] = fmt::format("k{}", i);

        // Seven rows of the last label are all taken for the first.
        evaluated_rows split{
            .count = 7, .targets = std::vector<double>(7 * count), .outputs = std::vector<double>(7 * count)};
        for (std::size_t row = 0; row < split.count; ++row) {
            split.targets[row * count + count - 1] = 1;
            split.outputs[row * count] = 1;
        }
        const std::string svg = draw_confusion(labels, split).svg();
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
    // The output, 10 * 1 + 100 * 2, reads the first layer. The two layers between lead nowhere.
    model branched{graph(1)};
    branched.network.append(dense_op{{1, 2}, {}}, 2);
    branched.network.append(dense_op{{5, 5}, {}}, 1);
    branched.network.append(dense_op{{7}, {}}, 1);
    branched.network.nodes.push_back({dense_op{{10, 100}, {}}, {1}, 1});
    const double input = 1;
    const double target = 210;
    const fault_tolerance faults = measure_fault_tolerance(branched, {&input, &target, 1});
    REQUIRE(faults.knockouts.size() == 3);
    CHECK(faults.knockouts[0].errors == std::vector{10.0});
    CHECK(faults.knockouts[1].errors == std::vector{200.0});
    CHECK(faults.knockouts[2].errors == std::vector{0.0});
    check_says(draw_network(branched).svg(), "feeds a later layer");
}
