/// The commands in ordinary use: from a table to a header, going on from a model, stopping early, and the help.

#include <cmath>

#include "tool/session.hpp"

using namespace netbake::testing;
using doctest::Approx;

namespace {

const std::string shared_data = NETBAKE_SOURCE_DIR "/../shared/data/";

/// Reads rows of inputs followed by one target, and prints the header's predictions.
constexpr std::string_view predicting_program = R"(
#include <cstdio>
#include "m.hpp"
int main() {
    std::FILE* const table = std::fopen("table.csv", "r");
    if (!m::self_test() || std::fscanf(table, "%*[^\n]") != 0) return 1;
    std::puts("y");
    while (true) {
        m::scalar row[m::input_count + 1];
        for (m::scalar& cell : row) {
            double number = 0;
            if (std::fscanf(table, "%lf,", &number) != 1) return 0;
            cell = static_cast<m::scalar>(number);
        }
        m::scalar y[1];
        m::predict(row, y);
        std::printf("%.9g\n", y[0]);
    }
})";

/// Trains on table.csv, and returns what `train` printed.
std::string check_header_agrees_with_predict(const session& user, const std::string& options, double tolerance) {
    std::string printed = user.succeed("netbake train table.csv -o m.json -o m.hpp " + options).out;
    const std::vector<double> expected = numbers_in(user.succeed("netbake predict m.json table.csv").out);
    const command_result program = compile_and_run(user, predicting_program, "-std=c++17 -O1");
    INFO(program.err);
    REQUIRE(program.succeeded());
    // The validation rows are as many as the test rows.
    CHECK(expected.size() == printed_figure(printed, "training", 0) + 2 * printed_figure(printed, "test", 0));
    CHECK(std::ranges::equal(numbers_in(program.out), expected,
                             [&](double a, double b) { return std::abs(a - b) < tolerance; }));
    return printed;
}

}  // namespace

TEST_CASE("a table becomes a header that predicts as the tool does") {
    const session user;
    user.succeed("cp pump.csv table.csv");
    const std::string printed = check_header_agrees_with_predict(user, "--epochs 50 --restarts 2", 1e-3);
    for (const char* part : {"pressure_kpa", "regress", "3-10-1", "trainlm"}) check_says(printed, part);
    CHECK(printed_figure(printed, "test", 1) < 1);

    // The saved model gives the same header, but for the stamp, which names the table or the model file.
    user.succeed("mv m.hpp trained.hpp; netbake generate m.json --data table.csv -o m.hpp -o copy.json");
    user.succeed("diff <(grep -v -e table.csv -e CRC trained.hpp) <(grep -v -e m.json -e CRC m.hpp) >&2");
    CHECK(user.read("copy.json") == user.read("m.json"));
}

TEST_CASE("concrete.csv trains with the defaults" * doctest::skip(!std::filesystem::exists(shared_data))) {
    const session user;
    std::filesystem::copy(shared_data + "concrete.csv", user / "table.csv");
    CHECK(printed_figure(check_header_agrees_with_predict(user, "", 1e-3), "test", 1) < 7.5);
}

TEST_CASE("an input far from zero costs the float header no accuracy") {
    const session user;
    std::string table = "day,level\n";
    for (int row = 0; row <= 64; ++row) table += fmt::format("{},{}\n", 736787 + row / 8.0, std::sin(row / 16.0));
    user.write("table.csv", table);
    CHECK(printed_figure(check_header_agrees_with_predict(user, "--hidden 4 --epochs 50", 1e-5), "test", 1) < 0.01);
}

TEST_CASE("inputs that a float cannot tell apart make every output double, unless float is asked for") {
    const session user;
    std::string table = "unix_time,level\n";
    for (int row = 0; row < 100; ++row) table += fmt::format("{},{}\n", 1.7e9 + row / 2.0, std::sin(row / 16.0));
    user.write("table.csv", table);
    const std::string options = "--hidden 4 --epochs 50 --restarts 2 ";
    check_header_agrees_with_predict(user, options, 1e-6);
    CHECK(nlohmann::json::parse(user.read("m.json"))["precision"] == "f64");

    const std::string train = "netbake train table.csv " + options;
    check_says(user.succeed(train + "-o chosen.onnx").err, "a float cannot tell this model's values apart");
    user.succeed(train + "--precision f64 -o asked.onnx; cmp chosen.onnx asked.onnx");
    check_says(user.shell(train + "--precision int16 -o m.h").err, "an integer header takes and gives floats");

    const auto in_float = user.results_of(train + "--precision f32 -o m.hpp");
    CHECK(in_float["deviation"]["on_data"] > 0.5);
    CHECK(in_float["errors"]["test"]["targets"][0]["rmse"] > 0.3);
}

TEST_CASE("--calls and --plain choose what a header holds") {
    const session user;
    user.succeed("netbake train pump.csv --epochs 3 --restarts 1 -o m.json -o few.hpp --calls predict,in_range");
    check_says(user.read("few.hpp"), "in_range(");
    for (const char* call : {"predict_batch(", "jacobian(", "self_test("})
        CHECK_FALSE(contains(user.read("few.hpp"), call));

    user.succeed(
        "netbake generate m.json --plain -o plain.h; netbake generate m.json --plain --calls self_test -o more.h");
    CHECK(std::ranges::count(user.read("plain.h"), '\n') < 150);
    CHECK_FALSE(contains(user.read("plain.h"), "self_test"));
    check_says(user.read("more.h"), "more_self_test(");
}

TEST_CASE("predict and inspect work in the user's units") {
    const session user;
    user.write("m.json", R"({"format": "netbake", "version": 1,
        "input_scaling": {"offset": [0], "gain": [0.2], "shift": [-1]},
        "output_scaling": {"offset": [-1], "gain": [50], "shift": [100]},
        "layers": [{"weights": [[1]], "activation": "linear"}]})");
    user.write("x.csv", "x\n2.5\n");
    user.write("xy.csv", "x,y\n2.5,128\n");
    CHECK(numbers_in(user.succeed("netbake predict m.json x.csv").out) == std::vector{125.0});
    const std::string printed = user.succeed("netbake inspect m.json --data xy.csv").out;
    for (const char* part : {"purelin, no bias", "parameters     1\n", "multiply-adds", "flash", "RAM"})
        check_says(printed, part);
    CHECK(printed_figure(printed, "xy.csv", 1) == 3);
}

TEST_CASE("text targets are classified, and constant columns do no harm") {
    const session user;
    std::string table = "x,ambient,size\n";
    for (int row = 0; row < 90; ++row) {
        const int group = row / 30;
        const int x = row + 10 * group;  // leaves a gap between the groups
        table += fmt::format("{},1e300,{}\n", x, "SML"[group]);
    }
    user.write("sizes.csv", table);
    const std::string printed = user.succeed("netbake train sizes.csv -o m.json").out;
    for (const char* part : {"classify", "cross-entropy"}) check_says(printed, part);
    CHECK(printed_figure(printed, "test", 1) == 1);
}

TEST_CASE("several targets are named in a list, where a comma in brackets belongs to a name") {
    const session user;
    user.write("t.csv", "\"a (m, dry)\",b,x\n0,1,0\n2,0,1\n4,-1,2\n");
    user.succeed("netbake train t.csv --target 'a (m, dry), b' --hidden 0 --split 1,0,0 -o m.json");
    const std::vector<double> predicted = numbers_in(user.succeed("netbake predict m.json t.csv").out);
    CHECK(predicted.at(4) == Approx(4));
    CHECK(predicted.at(5) == Approx(-1));
}

TEST_CASE("--init keeps the weights and scaling, and goes on from them, in place too") {
    const session user;
    const std::string first =
        user.succeed("netbake train pump.csv --hidden 3 --epochs 3 --scale standard -o a.json").out;
    user.succeed("head -50 pump.csv > few.csv; netbake train few.csv --init a.json --epochs 0 -o b.json");
    CHECK(user.succeed("netbake predict a.json pump.csv").out == user.succeed("netbake predict b.json pump.csv").out);
    const std::string second = user.succeed("netbake train pump.csv --init a.json --epochs 20 -o c.json").out;
    check_says(second, "1 run\n");
    CHECK(printed_figure(second, "training", 1) < printed_figure(first, "training", 1));

    user.succeed("netbake train pump.csv --init a.json --epochs 20 -o a.json");
    CHECK(user.read("a.json") == user.read("c.json"));
}

TEST_CASE("a softmax model without names takes the table's labels and steps down the cross-entropy") {
    const session user;
    user.write("m.json", R"({"format": "netbake", "version": 1,
        "layers": [{"weights": [[0], [0]], "activation": "softmax"}]})");
    user.write("t.csv", "x,kind\n1,3\n-1,7\n");
    user.succeed("netbake train t.csv --init m.json --split 1,0,0 --algorithm traingd --set lr=1 --epochs 1 -o n.json");
    const std::string predicted = user.succeed("netbake predict n.json t.csv").out;
    CHECK(predicted.starts_with("p_3,p_7,kind\n"));
    CHECK(numbers_in(predicted).at(0) == Approx(1 / (1 + std::exp(-1.0))));  // the weights are now 0.5 and -0.5
}

TEST_CASE("a decimal-comma locale gives the same files") {
    const session user;
    const std::string train = "netbake train ../pump.csv --epochs 5 --set mu=0.5 -o m.json -o m.hpp";
    user.succeed("localedef -i de_DE -f ISO-8859-1 ./de_DE; mkdir plain comma; cd plain;" + train);
    user.succeed("export LOCPATH=$PWD; export LC_ALL=de_DE; [ $(locale decimal_point) = , ] && cd comma &&" + train);
    user.succeed("diff -r plain comma");
}

TEST_CASE("Ctrl-C and --time keep the best model so far") {
    const std::string endless = "netbake train pump.csv --algorithm online --epochs 1e9 -o m.json";
    const session user;
    SUBCASE("--time") { check_says(user.succeed(endless + " --time 0.2").err, "time is up"); }
    SUBCASE("Ctrl-C") {
        // The first line of output shows that training has begun.
        check_says(user.succeed("mkfifo out; " + endless + " > out & read -r < out; kill -INT $!; wait $!").err,
                   "interrupted");
    }
    CHECK(printed_figure(user.succeed("netbake inspect m.json --data pump.csv").out, "pump.csv", 1) < 50);
}

TEST_CASE("the progress bar appears on a terminal only") {
    const session user;
    const std::string train = "netbake train pump.csv --epochs 5 -o m.json";
    CHECK_FALSE(contains(user.succeed(train).err, "\r"));
    check_says(user.succeed("script -qec '" + train + "' /dev/null").out, "\r[");
}

TEST_CASE("there is a version, and help with an example for each command") {
    const session user;
    CHECK(user.succeed("netbake --version").out.starts_with("netbake 0.3."));
    for (const std::string command : {"train", "predict", "generate", "inspect", "errsurf"}) {
        check_says(user.succeed("netbake --help").out, command);
        check_says(user.succeed("netbake " + command + " --help").out, "Example:\n  netbake " + command);
    }
}

TEST_CASE("the pump table is what its formula gives") {
    const session user;
    CHECK(user.succeed(shell_word(NETBAKE_SOURCE_DIR "/examples/pump/make_table")).out == user.read("pump.csv"));
}

TEST_CASE("a truth table trains on all its rows by default") {
    const session user;
    user.write("xor.csv", "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n");
    const std::vector<double> y =
        numbers_in(user.succeed("netbake train xor.csv -o m.json >&2 && netbake predict m.json xor.csv").out);
    REQUIRE(y.size() == 4);
    CHECK(std::abs(y[0]) + std::abs(y[1] - 1) + std::abs(y[2] - 1) + std::abs(y[3]) < 1e-3);
}
