/// `netbake errsurf`: its numbers against a reference trace, its paths, and what it refuses.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "tool/picture_checks.hpp"

using namespace netbake::testing;
using doctest::Approx;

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
            expected.push_back(trace["weight_values"][column].get<double>());
            expected.push_back(trace["bias_values"][row].get<double>());
            expected.push_back(trace["sse"][row][column].get<double>());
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
    // The output is 1 + x / 2 at y = 0, and 2 + x / 2 once y saturates the first neuron.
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
        {"t.csv --start 1", "two values with a comma between"},
        {"t.csv --weights w1.1.1,b1.1", "--weights needs --model"},
        {"t.csv --set lr=1", "--set needs --algorithm"},
        {"t.csv --model m.json --activation relu", "--activation is for one neuron"},
        {"t.csv --model m.json --weights w1.1.1", "must name two weights"},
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
