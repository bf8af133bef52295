/// The figures that the tool states are those of the code that it wrote. Each is checked against that code's own
/// predictions, which `predict --precision` gives.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "tool/session.hpp"

using namespace netbake::testing;
using doctest::Approx;
using nlohmann::json;

namespace {

using numbers = std::vector<double>;

/// On every row, so that the training errors are those of the whole table.
const std::string train = "netbake train pump.csv --epochs 40 --restarts 1 --split 100,0,0 ";

numbers predictions(const session& user, const std::string& options = "") {
    return numbers_in(user.succeed("netbake predict m.json pump.csv " + options).out);
}

double largest_difference(const numbers& a, const numbers& b) {
    REQUIRE(a.size() == b.size());
    double largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
    return largest;
}

double rmse_on_pump(const session& user, const numbers& predicted) {
    const numbers targets = numbers_in(user.succeed("cut -d, -f4 pump.csv").out);
    REQUIRE(targets.size() == predicted.size());
    double sum = 0;
    for (std::size_t i = 0; i < targets.size(); ++i) sum += std::pow(targets[i] - predicted[i], 2);
    return std::sqrt(sum / static_cast<double>(targets.size()));
}

double rmse_in(const json& results, const std::string& split) { return results["errors"][split]["targets"][0]["rmse"]; }

}  // namespace

TEST_CASE("every stated error is that of the precision that was asked for") {
    for (const std::string precision : {"int8", "int16", "f32"}) {
        INFO(precision);
        const session user;
        const std::string option = " --precision " + precision;
        const std::string train_as_asked = train + option;
        const json trained = user.results_of(train_as_asked + " -o m.json -o m.hpp -o m.html");
        const numbers exact = predictions(user);
        const numbers baked = predictions(user, option);
        const double rmse = rmse_on_pump(user, baked);
        const Approx expected = Approx(rmse).epsilon(1e-12);
        REQUIRE(rmse_on_pump(user, exact) != expected);

        CHECK(rmse_in(trained, "training") == expected);
        CHECK(rmse_in(user.results_of("netbake inspect m.json --data pump.csv" + option), "data") == expected);
        CHECK(rmse_in(user.results_of("netbake generate m.json --data pump.csv -o g.hpp" + option), "data") ==
              expected);
        CHECK(printed_figure(user.succeed(train_as_asked + " -o p.hpp").out, "training", 1) ==
              Approx(rmse).epsilon(1e-4));
        check_says(user.read("m.html"), fmt::format("<td>training</td><td>400</td><td>{:.5g}</td>", rmse));
        check_says(user.read("m.hpp"), fmt::format("RMSE {:.4g} on 400 rows, by the {} code", rmse, precision));

        // A float header's sums may round otherwise than the interpreter's, which its deviation allows for.
        const double on_data = trained["deviation"]["on_data"];
        CHECK(on_data >= largest_difference(baked, exact) * (1 - 1e-9));
        if (precision != "f32") CHECK(on_data == Approx(largest_difference(baked, exact)));
        CHECK(trained["deviation"]["in_range"] >= on_data);
        // In int8, a neuron is dropped if its weight to the output rounds to 0.
        const int multiply_adds = trained["multiply_adds"];
        if (precision != "int8") CHECK(multiply_adds == 40);
        if (multiply_adds != 40)
            check_says(user.read("m.hpp"), fmt::format("has 3 inputs and {} neurons", multiply_adds / 4));
    }
}

TEST_CASE("a model file keeps the exact model's record, and a header says whose errors it shows") {
    const session user;
    user.succeed(train + "-o m.json -o m.h --precision int8;" + train + "-o exact.json; cmp m.json exact.json");
    const std::string record = fmt::format("RMSE {:.4g} on 400 rows", rmse_on_pump(user, predictions(user)));
    CHECK(json::parse(user.read("m.json"))["training"]["training"] == record);

    const std::string labelled = record + ", by the exact model and not by the int8 code";
    CHECK(user.results_of("netbake generate m.json -o g.h --precision int8")["training"]["training"] == labelled);
    check_says(user.read("g.h"), labelled);
    check_says(user.succeed("netbake inspect m.json --precision int8").out, labelled);
}

TEST_CASE("a tolerance holds on the table, and the errors are those of the code that takes it") {
    const session user;
    const json exact = user.results_of(train + "-o m.hpp");
    const json tolerant = user.results_of(train + "-o m.hpp --tolerance 20");
    const double deviation = tolerant["deviation"]["on_data"];
    CHECK((deviation > exact["deviation"]["on_data"].get<double>() && deviation <= 20));
    CHECK(rmse_in(tolerant, "training") != rmse_in(exact, "training"));
    CHECK(std::abs(rmse_in(tolerant, "training") - rmse_in(exact, "training")) <= deviation);
}

TEST_CASE("of several headers the largest deviation is given") {
    const session user;
    user.succeed(train + "-o m.json");
    const std::string generate = "netbake generate m.json --data pump.csv --tolerance 20 ";
    const json cpp = user.results_of(generate + "-o m.hpp")["deviation"];
    const json c = user.results_of(generate + "-o m.h")["deviation"];
    const json both = user.results_of(generate + "-o m.h -o m.hpp")["deviation"];
    for (const char* key : {"on_data", "in_range"}) CHECK(both[key] == std::max(cpp[key], c[key]));
}

TEST_CASE("a deviation is null where there is nothing to measure on, and otherwise printed too") {
    const session user;
    const json nothing{{"on_data", nullptr}, {"in_range", nullptr}};
    const json no_header = user.results_of(train + "-o m.json");
    CHECK(no_header["deviation"] == nothing);
    CHECK(no_header["multiply_adds"] == 40);

    user.write("bare.json",
               R"({"format": "netbake", "version": 1, "layers": [{"weights": [[0.1]], "activation": "tanh"}]})");
    CHECK(user.results_of("netbake generate bare.json -o m.hpp")["deviation"] == nothing);

    const json no_data = user.results_of("netbake generate m.json -o m.hpp")["deviation"];
    CHECK(no_data["on_data"].is_null());
    const std::string printed = user.succeed("netbake generate m.json -o m.hpp").out;
    CHECK(printed_figure('\n' + printed, "multiply-adds", 0) == 40);
    CHECK(printed_figure(printed, "deviation", 0) == Approx(no_data["in_range"].get<double>()).scale(0).epsilon(0.01));
}

TEST_CASE("inspect gives the stack of each call, as the header states it") {
    const session user;
    user.succeed(train + "-o m.json -o m.hpp");
    const json sizes = user.results_of("netbake inspect m.json")["sizes"];
    REQUIRE(sizes.size() == 6);
    REQUIRE(sizes[0]["form"] == "C++ f32");
    const json& stack = sizes[0]["stack_bytes"];
    CHECK(stack["predict"] >= sizes[0]["buffer_bytes"]);
    CHECK(stack["batch"] > stack["predict"]);

    const numbers row = numbers_after(user.succeed("netbake inspect m.json").out, "C++ f32");
    CHECK(json(row) == json{sizes[0]["weight_bytes"], stack["predict"], stack["batch"], stack["jacobian"]});
    const std::string comment = user.succeed("grep '^//' m.hpp").out;
    for (const char* call : {"predict", "batch", "jacobian"}) check_says(comment, stack[call].dump());
}

TEST_CASE("a header is stamped with the name and the CRC-32 of its source") {
    const session user;
    // gzip ends its output with the CRC-32 and the length of its input, four bytes each.
    const auto crc_of = [&](const std::string& file) {
        return user.succeed("gzip -c " + file + " | tail -c 8 | od -An -N4 -tx4 | tr -d ' \\n'").out;
    };
    user.succeed(
        "netbake train \"$PWD/pump.csv\" --epochs 1 -o m.json -o trained.h; netbake generate ./m.json -o baked.hpp");
    check_says(user.read("trained.h"), crc_of("pump.csv"));
    check_says(user.read("trained.h"), "pump.csv");
    CHECK_FALSE(contains(user.read("trained.h"), user.path().string()));
    check_says(user.read("baked.hpp"), crc_of("m.json"));
    check_says(user.read("baked.hpp"), "m.json");

    user.succeed("netbake train - --epochs 1 -o piped.h < pump.csv");
    check_says(user.read("piped.h"), crc_of("pump.csv"));
}
