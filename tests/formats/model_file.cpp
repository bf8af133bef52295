/// Reading and writing the model file. tests/tool runs the files in version_1, which every release must open.

#include <algorithm>
#include <bit>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <locale>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "model/layer_stack.hpp"
#include "model/names.hpp"
#include "model_file/json_reader.hpp"
#include "model_file/json_writer.hpp"
#include "support/failure.hpp"
#include "support/reference.hpp"

using namespace netbake;
using namespace netbake::generator;
using namespace netbake::testing;

namespace {

const std::string smallest_file = R"({"format": "netbake", "version": 1,
 "layers": [{"weights": [[0.5, -1.0], [2.0, 0.25]], "bias": [0.0, 0.1], "activation": "tansig"},
            {"weights": [[1.0, -1.0]], "activation": "purelin"}]})";

/// As version 1 saves it. Every later version must still read this text.
const std::string full_file = R"({
  "format": "netbake",
  "version": 1,
  "precision": "f64",
  "inputs": [
    {"name": "größe \"x\"\n"},
    {"name": "site", "categories": ["north", "south"]}
  ],
  "outputs": [
    {"name": "state", "categories": ["ok", "worn"]}
  ],
  "training": {
    "seed": "1",
    "algorithm": "trainscg"
  },
  "input_ranges": [[0, 10.5], [0, 1], [0, 1]],
  "input_scaling": {
    "offset": [1, 0, 0],
    "gain": [0.2, 2, 2],
    "shift": [-1, -1, -1]
  },
  "output_scaling": {
    "offset": [0, 0],
    "gain": [1, 1],
    "shift": [0, 0]
  },
  "layers": [
    {
      "weights": [
        [1.5, -0.0, 1e-30],
        [21, 0, 1e+20]
      ],
      "bias": [0.25, -2],
      "activation": "softmax"
    }
  ]
}
)";

model parse(std::string_view text) { return parse_json_model(text, "m.json"); }
std::string refusal(std::string_view text) {
    return failure_of([&] { parse(text); });
}

model one_neuron(const std::vector<double>& weights) {
    return {to_graph({{{weights.size(), 1, activation::purelin, false}}, weights})};
}

}  // namespace

TEST_CASE("the smallest file gives its layers in the order of the flat parameters") {
    const layer_stack stack = to_layer_stack(parse(smallest_file).network);
    CHECK(layer_sizes(stack.layers) == "2-2-1");
    CHECK(stack.parameters == std::vector{0.5, -1.0, 2.0, 0.25, 0.0, 0.1, 1.0, -1.0});
    CHECK(stack.layers[0].function == activation::tansig);
    CHECK_FALSE(stack.layers[1].has_bias);
}

TEST_CASE("a file with every key is read whole and saved unchanged") {
    const model full = parse(full_file);
    CHECK(full.is_classifier());
    CHECK(full.inputs[0].name == "größe \"x\"\n");
    CHECK(full.default_precision == precision::f64);
    CHECK(format_json_model(full) == full_file);
}

TEST_CASE("a byte-order mark, CRLF and aliases change nothing") {
    const std::string saved =
        "\xEF\xBB\xBF" + with_edit(with_edit(smallest_file, "\n", "\r\n"), "tansig", "Tanh") + "\r\n";
    CHECK(format_json_model(parse(with_edit(saved, "purelin", "linear"))) == format_json_model(parse(smallest_file)));
}

TEST_CASE("every finite double survives a round trip, bit for bit") {
    using limits = std::numeric_limits<double>;
    std::vector weights{0.0,    -0.0,   21.0,        1e15,          -0x1p53,
                        0x1p63, 0x1p64, 1 + 0x1p-23, limits::max(), limits::denorm_min()};
    std::mt19937_64 random(1);
    while (weights.size() < 5000) {
        const auto value = std::bit_cast<double>(random());
        if (std::isfinite(value)) weights.push_back(value);
    }
    const std::vector<double> read = to_layer_stack(parse(format_json_model(one_neuron(weights))).network).parameters;
    const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
    CHECK(std::ranges::equal(read, weights, {}, bits, bits));
}

TEST_CASE("a decimal-comma locale changes neither reading nor writing") {
    const scratch_folder folder;
    REQUIRE(run(folder, "localedef -i de_DE -f ISO-8859-1 ./de_DE").succeeded());
    ::setenv("LOCPATH", folder.path().c_str(), 1);
    REQUIRE(std::setlocale(LC_NUMERIC, "de_DE") != nullptr);
    const std::string decimal_point = std::localeconv()->decimal_point;
    const std::string saved = format_json_model(parse(full_file));
    std::setlocale(LC_NUMERIC, "C");
    ::unsetenv("LOCPATH");
    CHECK(decimal_point == ",");
    CHECK(saved == full_file);
}

TEST_CASE("a weight that is not finite is not saved") {
    for (const double weight : {std::nan(""), -HUGE_VAL}) {
        check_says(failure_of([&] { format_json_model(one_neuron({weight})); }), "layer 1 holds");
    }
}

TEST_CASE("nor is a step with any other number that is not finite") {
    for (const operation& op : {operation{activation_op{activation::elu, HUGE_VAL}}, operation{norm_op{std::nan("")}},
                                operation{function_op{function::clip, HUGE_VAL, HUGE_VAL}}}) {
        graph network(1);
        network.append(op, 1);
        check_says(failure_of([&] { format_json_model({network}); }), "step 1 holds");
    }
}

TEST_CASE("a file cut off anywhere says so") {
    check_says(refusal(""), "m.json: the file is empty");
    for (std::size_t length = 1; length < smallest_file.size(); ++length) {
        check_says(refusal(smallest_file.substr(0, length)), "cut off");
    }
}

TEST_CASE("a fault is named with its place") {
    struct fault {
        const std::string& file;
        std::string_view from;
        std::string_view to;
        std::string_view message;
    };
    const fault faults[] = {
        {smallest_file, "[1.0,", "[NaN,", "m.json:3: layer 2: a value is NaN or infinite"},
        {smallest_file, "[1.0,", "[nan,", "m.json:3: layer 2: a value is NaN or infinite"},
        {smallest_file, "0.25", "-Infinity", "m.json:2: layer 1: a value is NaN or infinite"},
        {smallest_file, "0.25", "1e999", R"(m.json:2: layer 1: "1e999" is too large)"},
        {smallest_file, "0.25", "null", R"(m.json: layer 1: "weights" row 2 value 2 is null)"},
        {smallest_file, "0.25", R"("0.25")", R"(row 2 value 2 is the text "0.25")"},
        {smallest_file, "0.25]", "0.25,]", "m.json:2: layer 1: this is not valid JSON"},
        {smallest_file, "0.25", "0.25, 3", "row 2 has 3 numbers, but row 1 has 2"},
        {smallest_file, "[1.0, -1.0]", "[1.0]", R"(layer 2: "weights" row 1 has 1 number, but layer 1 has 2 neurons)"},
        {smallest_file, "[[1.0, -1.0]]", "[1.0, -1.0]", "row 1 is 1.0, but must be a list of numbers"},
        {smallest_file, "[[1.0, -1.0]]", "[]", "is an empty list"},
        {smallest_file, "[0.0, 0.1]", "[0.0]", R"("bias" has 1 number, but the weights have 2 rows)"},
        {smallest_file, "bias", "biases", R"(m.json: layer 1 has the unknown key "biases")"},
        {smallest_file, "bias", "weights", R"(layer 1: the key "weights" appears twice)"},
        {smallest_file, R"(, "activation": "purelin")", "", R"(layer 2 lacks the key "activation")"},
        {smallest_file, "tansig", "swish\\u001b", R"(layer 1: "activation" is "swish\x1b", but must be purelin,)"},
        {smallest_file, "tansig", "softmax", "layer 1 has softmax, which only the last layer may have"},
        {smallest_file, "1,", R"(3, "new": 0,)", R"("version" is 3, but this netbake reads up to version 2)"},
        {smallest_file, "1,", "1.5,", R"("version" is 1.5, but must be a whole number from 1 to 2)"},
        {smallest_file, "1,", R"(1, "input_names_are_optional": 1,)", "is 1, but must be true or false"},
        {smallest_file, "netbake", "keras", "is not a netbake model"},
        {full_file, "input_scaling", "input_scale", R"(unknown key "input_scale")"},
        {full_file, "[0.2, 2, 2]", "[0.2]", R"("gain" has 1 number, but the network has 3 inputs)"},
        {full_file, R"("north", )", "", R"("inputs" stands for 2 values, but the network has 3 inputs)"},
        {full_file, "worn", "ok", R"(holds "ok" twice)"},
        {full_file, "[0, 10.5]", "[11, 10.5]", "range 1 has its low end above its high end"},
        {full_file, "f64", "f16", "must be f32 or f64"},
    };
    for (const auto& [file, from, to, message] : faults) check_says(refusal(with_edit(file, from, to)), message);
}

TEST_CASE("files past a limit or in another encoding are refused") {
    check_says(refusal(std::string(1'000'000, '[')), "nested deeper than the limit of 16");
    check_says(refusal(std::string_view("\xFF\xFE{\0", 4)), "UTF-16");
    std::string many_keys = "{";
    for (int key = 0; key < 2000; ++key) many_keys += fmt::format("\"{}\": 0,", key);
    check_says(refusal(many_keys), "more than the limit of 1000 keys");
}

TEST_CASE("a graph with every kind of step survives a round trip") {
    const graph network = network_of_every_step();
    const std::string text = format_json_model({network});
    const model again = parse_json_model(text, "m.json");
    CHECK(format_json_model(again) == text);
    CHECK(evaluate(again.network, random_values(15, 1)) == evaluate(network, random_values(15, 1)));
}

TEST_CASE("every pairing is a step, and only those that version 1 lacks raise the version") {
    for (const auto& [name, kind] : pairing_names) {
        graph network(1);
        const node_id three = network.add(constant_op{{3}}, {}, 1);
        network.add(pairwise_op{kind}, {0, three}, 1);
        const std::string text = format_json_model({network});
        const bool is_old = kind == pairing::add || kind == pairing::multiply;
        check_says(text, is_old ? R"("version": 1)" : R"("version": 2)");
        const std::vector inputs{2.0, 3.0, 4.0};
        CHECK(evaluate(parse(text).network, inputs) == evaluate(network, inputs));
    }
}

TEST_CASE("every activation survives a round trip, and only those that version 1 lacks raise the version") {
    for (const activation kind : all_activations) {
        const std::string text = format_json_model({to_graph({{{1, 1, kind, false}}, {1.0}})});
        CHECK(to_layer_stack(parse(text).network).layers[0].function == kind);
        check_says(text, kind == activation::sine ? R"("version": 2)" : R"("version": 1)");
    }
}

TEST_CASE("optional input names stay optional, in a model file and in ONNX metadata") {
    model named = parse(full_file);
    CHECK_FALSE(named.input_names_are_optional);
    named.input_names_are_optional = true;

    const std::string text = format_json_model(named);
    CHECK(parse(text).input_names_are_optional);
    check_says(text, R"("version": 2)");

    model imported{named.network};
    parse_json_columns(format_json_columns(named), "metadata", imported);
    CHECK(imported.input_names_are_optional);
    parse_json_columns(format_json_columns(parse(full_file)), "metadata", imported);
    CHECK_FALSE(imported.input_names_are_optional);
}

TEST_CASE("a network with no steps is saved as one that changes nothing") {
    const std::vector inputs{3.0, -4.0};
    CHECK(evaluate(parse(format_json_model({graph(2)})).network, inputs) == inputs);
}

TEST_CASE("a small file cannot ask for a vast row") {
    std::string steps = R"({"step": "join", "of": [0, 0]})";
    for (int k = 1; k < 60; ++k) steps += fmt::format(R"(, {{"step": "join", "of": [{0}, {0}]}})", k);
    check_says(refusal(R"({"format": "netbake", "version": 1, "input_count": 1, "steps": [)" + steps + "]}"),
               "step 23 passes the limit of 10000000 values");
}

TEST_CASE("a step that does not fit is refused with its place") {
    for (const auto& [step, message] : {
             std::pair{R"({"step": "add", "of": [0, 2]})",
                       "step 2: \"of\" operand 2 is 2, but must be a whole number from 0 to 1"},
             {R"({"step": "add", "of": [0, 1]})", "have 2 and 1 values"},
             {R"({"step": "exp", "of": [0, 1]})", "has 2 operands"},
             {R"({"step": "pick", "of": [0], "positions": [2]})", "from 0 to 1"},
             {R"({"step": "exp", "of": [0], "low": 1})", "unknown key"},
             {R"({"step": "sine", "of": [0]})", "is \"sine\", which is no kind of step"},
             {R"({"step": "rms_norm", "of": [0], "epsilon": -1})", "must be 0 or more"},
             {R"({"step": "constant", "values": [NaN]})", "m.json:1: step 2: a value is NaN"},
             {"7", "step 2 is 7, but must be an object"},
         }) {
        const std::string text = fmt::format(
            R"({{"format": "netbake", "version": 1, "input_count": 2, "steps": [{{"step": "constant", "values": [1]}}, {}]}})",
            step);
        check_says(failure_of([&] { parse_json_model(text, "m.json"); }), message);
    }
}
