/// The tool follows the reference traces in tests/traces, which give the weights after each classic trainer's run.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "formats.hpp"
#include "model/layer_stack.hpp"
#include "model/names.hpp"
#include "tool/session.hpp"

using namespace netbake;
using namespace netbake::generator;
using namespace netbake::testing;
using nlohmann::json;

namespace {

/// CSV with the columns x0, x1, ... and then y0, y1, ...
std::string table_of(const json& inputs, const json& targets) {
    std::vector<std::string> names;
    names.reserve(inputs[0].size() + targets[0].size());
    for (std::size_t i = 0; i < inputs[0].size(); ++i) names.push_back(fmt::format("x{}", i));
    for (std::size_t i = 0; i < targets[0].size(); ++i) names.push_back(fmt::format("y{}", i));
    std::string table = fmt::format("{}\n", fmt::join(names, ","));
    for (std::size_t row = 0; row < inputs.size(); ++row) {
        table += fmt::format("{},{}\n", fmt::join(inputs[row].get<std::vector<double>>(), ","),
                             fmt::join(targets[row].get<std::vector<double>>(), ","));
    }
    return table;
}

model starting_model(const json& trace) {
    layer_stack stack{.parameters = trace["initial_weights"]};
    for (std::size_t l = 0; l < trace["activations"].size(); ++l) {
        const activation function = choose(activation_names, trace["activations"][l].get<std::string>(), "trace");
        stack.layers.push_back({trace["sizes"][l], trace["sizes"][l + 1], function, trace.value("bias", true)});
    }
    return {to_graph(stack)};
}

/// Trains on the rows as they are, from start.json to end.json.
std::string command_for(const json& run) {
    std::string command = "netbake train rows.csv -o end.json --split 100,0,0 --scale none --init start.json";
    command += " --algorithm " + run["algorithm"].get<std::string>();
    for (const auto& each : run["params"].items())
        command += fmt::format(" --set {}={}", each.key(), each.value().dump());
    return run["use_validation"] ? command + " --validation validation.csv" : command;
}

void check_weights(const session& user, const std::vector<double>& weights, double tolerance) {
    const auto agrees = [&](double found, double expected) {
        return std::abs(found - expected) <= tolerance * std::max(1.0, std::abs(expected));
    };
    const layer_stack trained = to_layer_stack(load_model(user / "end.json").network);
    CHECK(std::ranges::equal(trained.parameters, weights, agrees));
}

}  // namespace

TEST_CASE("the tool reproduces every training trace") {
    for (const std::string name : {"curve_1_4_1.json", "mixed_3_5_4_2.json"}) {
        const json trace = json::parse(read_text(NETBAKE_SOURCE_DIR "/tests/traces/" + name));
        const session user;
        user.write("rows.csv", table_of(trace["inputs"], trace["targets"]));
        user.write("validation.csv", table_of(trace["validation_inputs"], trace["validation_targets"]));
        save(starting_model(trace), user / "start.json");

        REQUIRE_FALSE(trace["runs"].empty());
        for (const json& run : trace["runs"]) {
            INFO(name, " ", run["name"].dump());
            check_says(user.succeed(command_for(run)).out,
                       fmt::format("epoch {} of {} ", run["returned_epoch"].dump(), run["epochs_run"].dump()));
            check_weights(user, run["returned_weights"], trace["tolerance"]);
        }
    }
}

TEST_CASE("the tool takes the lecture's steps") {
    const json trace = json::parse(read_text(NETBAKE_SOURCE_DIR "/tests/traces/textbook_example.json"));
    const json run{
        {"algorithm", "online"}, {"params", {{"lr", trace["lr"]}, {"epochs", 1}}}, {"use_validation", false}};
    const session user;
    save(starting_model(trace), user / "start.json");
    std::string rows = "x,y\n";
    REQUIRE_FALSE(trace["steps"].empty());
    for (const json& step : trace["steps"]) {
        rows += fmt::format("{},{}\n", step["input"].dump(), step["target"].dump());
        user.write("rows.csv", rows);
        user.succeed(command_for(run));
        check_weights(user, step["weights_after"], trace["tolerance"]);
    }
}
