/// Nothing that a user has is lost: old model files, a model that has just been trained, or a file being replaced.

#include <csignal>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "tool/session.hpp"

using namespace netbake::testing;

namespace {

std::vector<std::string> cells_of(std::string csv) {
    std::ranges::replace(csv, ',', ' ');
    std::istringstream text(csv);
    std::vector<std::string> cells;
    for (std::string cell; text >> cell;) cells.push_back(cell);
    return cells;
}

}  // namespace

TEST_CASE("version 1 model files load, and give the outputs that they always gave") {
    const session user;
    user.succeed("cp " + shell_word(NETBAKE_SOURCE_DIR "/tests/formats/version_1") + "/* .");
    for (const std::string kind : {"layers", "regression", "classifier", "steps", "f64"}) {
        INFO(kind);
        const auto got = cells_of(user.succeed(fmt::format("netbake predict {0}.json {0}.csv", kind)).out);
        const auto expected = cells_of(user.read(kind + ".expected.csv"));
        REQUIRE(got.size() == expected.size());
        for (std::size_t i = 0; i < got.size(); ++i) {
            // Names and labels must be the same text, but a number may differ in its last digits.
            if (got[i] == expected[i]) continue;
            CHECK(std::stod(got[i]) == doctest::Approx(std::stod(expected[i])).epsilon(1e-12));
        }
    }
    user.succeed("netbake generate f64.json -o needs_double.hpp");
}

TEST_CASE("a trained model outlives an output that fails") {
    const session user;
    const std::string train = "netbake train pump.csv --epochs 3 --restarts 1 ";
    user.succeed(train + "-o expected.json");
    user.write("m.h", "old");
    const std::pair<std::string, std::string> cases[] = {
        {train + "-o m.json -o m.h --precision int8 --tolerance 1e-9", "m.json"},
        {train + "-o m.h --precision int8 --tolerance 1e-9", "m.rescued.json"},
        {"ulimit -f 8; " + train + "-o m.h -o m.hpp", "m.rescued-2.json"},
    };
    for (const auto& each : cases) {
        const command_result result = user.shell(each.first);
        CHECK(result.status == 1);
        check_says(result.err, "saved, in " + each.second);
        CHECK(user.read(each.second) == user.read("expected.json"));
        CHECK(user.read("m.h") == "old");
    }
}

TEST_CASE("train saves the same files whatever becomes of its standard streams") {
    const session user;
    const std::string train = "netbake train pump.csv --epochs 3 --restarts 1 -o m.json -o m.h ";
    user.succeed(train + "; mkdir expected; mv m.json m.h expected");
    const std::string closed_pipe = "exec 3> >(true); wait $!; ";
    const std::pair<std::string, int> commands_and_statuses[] = {
        {train + ">&-", 0},
        {train + "2>&-", 0},
        {train + "<&- >&- 2>&-", 0},
        {train + "--json >&-", 0},
        {closed_pipe + train + ">&3 2>&3", 0},
        {train + "2> /dev/full", 0},
        {train + "> /dev/full", 1},
        {train + "--json > /dev/full", 1},
    };
    for (const auto& each : commands_and_statuses) {
        INFO(each.first);
        CHECK(user.shell(each.first).status == each.second);
        user.succeed("cmp m.json expected/m.json && cmp m.h expected/m.h && rm m.json m.h");
    }
    check_says(user.shell(train + "> /dev/full").err, "standard output cannot be written: No space left");
    CHECK(user.shell(closed_pipe + "netbake predict m.json pump.csv >&3").err.empty());
}

TEST_CASE("a kill leaves the old file") {
    const session user;
    user.write("m.json", "old");
    const command_result result = user.shell(
        "mkfifo lines; netbake train pump.csv --restarts 100000 -o m.json > lines & "
        "read -r first < lines; kill -KILL $!; wait $!");
    CHECK(result.status == 128 + SIGKILL);
    CHECK(user.read("m.json") == "old");
    CHECK(user.names() == std::vector<std::string>{"lines", "m.json", "pump.csv"});
}

TEST_CASE("an ONNX model's side file is never an output") {
    const session user;
    user.succeed("cp " + shell_word(NETBAKE_SOURCE_DIR "/tests/onnx/cases/dynamo_default") + "/model.onnx* .");
    user.succeed("ln -s model.onnx.data alias.json");
    check_says(user.shell("netbake generate model.onnx -o alias.json").err, "replace the input model.onnx.data");
}

TEST_CASE("a million rows train in less memory than their Jacobian's 488 MB") {
    const session user;
    const std::string cap = "ulimit -v 400000; ";
    if (!user.shell(cap + "netbake --version").succeeded()) {
        MESSAGE("skipped: a sanitizer needs more address space than the cap");
        return;
    }
    const command_result result = user.succeed(cap + R"(
        awk 'BEGIN { print "a,b,c,d,y"; for (i = 0; i < 1e6; i++) print i%7 "," i%11 "," i%13 "," i%17 "," i%7+i%11 }' |
        netbake train - --algorithm trainlm --epochs 1 --restarts 1 --threads 1 --split 100,0,0 -o m.json)");
    CHECK(printed_figure(result.out, "training", 0) == 1e6);
}

TEST_CASE("--json prints one document, and tables come from standard input") {
    const session user;
    const std::string trained = user.succeed("netbake train - --epochs 3 --restarts 1 -o m.json --json < pump.csv").out;
    CHECK(trained.starts_with("{\n  \"input_count\": 3,"));
    check_says(trained, R"("targets": [{"name": "pressure_kpa", "rmse": )");
    CHECK(trained.ends_with("\"files\": [\"m.json\"]\n}\n"));
    check_says(user.succeed("netbake generate m.json -o m.h --json").out, R"("parameters": 51,)");
    check_says(user.succeed("netbake inspect m.json --data - --json < pump.csv").out, R"("knockouts": [{"layer": 1,)");

    user.write("c.json", R"({"format": "netbake", "version": 1, "outputs": [{"name": "y", "categories": ["a\"", "b"]}],
                             "layers": [{"weights": [[0], [0]], "activation": "softmax"}]})");
    CHECK(user.succeed(R"(printf 'x\n1\nNA\n2\n' | netbake predict c.json - --json)").out ==
          R"({"columns": ["p_a\"","p_b","y"], "rows": [
[0.5,0.5,"a\""],
[null,null,null],
[0.5,0.5,"a\""]
]}
)");
}

TEST_CASE("a classifier records no squared error, and one with scaled probabilities says why it cannot train") {
    const session user;
    user.write("t.csv", "x,kind\n1,a\n2,a\n3,b\n4,b\n");
    user.succeed("netbake train t.csv --split 100,0,0 --restarts 1 -o m.json");
    CHECK_FALSE(contains(user.read("m.json"), "performance"));
    user.succeed(R"(sed -i '1a "output_scaling": {"offset": [-1, -1], "gain": [0.5, 0.5], "shift": [0, 0]},' m.json)");
    check_says(user.shell("netbake train t.csv --init m.json -o n.json").err, "scales its outputs after softmax");
}
