// `write` and `read`: what a typed network's files hold, and which files are refused.

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <netbake/generator.hpp>
#include <netbake/netbake.hpp>

#include "formats.hpp"
#include "support/failure.hpp"

using namespace netbake;
using namespace netbake::testing;

namespace {

/// One neuron of weight 1, between an input of `low`...`low` + 10 and an output of 100...200.
std::filesystem::path write_scaled(const scratch_folder& folder, const std::string& low, const std::string& layer) {
    constexpr std::string_view model = R"({{"format": "netbake", "version": 1,
        "input_scaling": {{"offset": [{}], "gain": [0.2], "shift": [-1]}},
        "output_scaling": {{"offset": [-1], "gain": [50], "shift": [100]}},
        "layers": [{{"weights": [[1]], {}}}]}})";
    return folder.write("scaled.json", fmt::format(model, low, layer));
}

const std::string linear_layer = R"("bias": [0], "activation": "purelin")";

template <class Network>
std::string refusal(const std::filesystem::path& file) {
    return failure_of([&] { read<Network>(file); });
}

}  // namespace

TEST_CASE_TEMPLATE("a typed network comes back as it was written", Scalar, float, double) {
    using gate = network<Scalar, input<2>, dense<4, tansig>, dense<1, logsig, no_bias>>;
    const scratch_folder folder;
    const gate net = gate::random(1);
    write(net, folder / "gate.json");
    CHECK(read<gate>(folder / "gate.json").parameters == net.parameters);
    check_says(folder.read("gate.json"), std::is_same_v<Scalar, float> ? "f32" : "f64");
}

TEST_CASE("another shape is refused with the declaration that would fit") {
    const scratch_folder folder;
    write(network<double, input<2>, dense<3, relu, no_bias>>::random(1), folder / "m.json");
    check_says(refusal<network<double, input<2>, dense<3, relu>>>(folder / "m.json"),
               "m.json: the model is input<2>, dense<3, relu, no_bias>, but the network is input<2>, dense<3, relu>");
}

TEST_CASE("scaling is folded in, so the network works in the user's units") {
    const scratch_folder folder;
    using line = network<double, input<1>, dense<1, purelin>>;
    CHECK(read<line>(write_scaled(folder, "0", linear_layer))({2.5})[0] == doctest::Approx(125));
    CHECK(read<line>(write_scaled(folder, "736787", linear_layer))({736789.5})[0] == doctest::Approx(125));

    const auto file = folder.write("deep.json", R"({"format": "netbake", "version": 1,
        "input_scaling": {"offset": [3, -7], "gain": [0.2, 0.5], "shift": [-1, 0.25]},
        "output_scaling": {"offset": [-1, 0.5], "gain": [50, 3], "shift": [100, -4]},
        "layers": [{"weights": [[0.5, -1], [2, 0.25]], "bias": [0.3, 0.1], "activation": "tansig"},
                   {"weights": [[1, -2], [0.5, 3]], "bias": [0.7, -0.2], "activation": "purelin"}]})");
    const auto folded = read<network<double, input<2>, dense<2, tansig>, dense<2, purelin>>>(file)({6.0, -8.0});
    const auto expected = generator::evaluate(generator::load_model(file).network, std::array{6.0, -8.0});
    for (const std::size_t i : {0U, 1U}) CHECK(folded[i] == doctest::Approx(expected[i]).epsilon(1e-12));
}

TEST_CASE("scaling that cannot be folded in is refused, never dropped") {
    const scratch_folder folder;
    check_says(refusal<network<double, input<1>, dense<1, tansig>>>(
                   write_scaled(folder, "0", R"("bias": [0], "activation": "tansig")")),
               "the last layer is not purelin");
    check_says(refusal<network<double, input<1>, dense<1, purelin, no_bias>>>(
                   write_scaled(folder, "0", R"("activation": "purelin")")),
               "the first layer has no bias");
    check_says(refusal<network<float, input<1>, dense<1, purelin>>>(write_scaled(folder, "736787", linear_layer)),
               "varies too little around 736787 for the digits of a float");
}

TEST_CASE("a weight that the type cannot hold, and an unknown extension, are refused") {
    const scratch_folder folder;
    network<double, input<1>, dense<1, purelin>> net{};
    net.parameters[0] = 1e300;
    write(net, folder / "m.json");
    check_says(refusal<network<float, input<1>, dense<1, purelin>>>(folder / "m.json"), "layer 1 holds 1e+300");
    check_says(failure_of([&] { write(net, folder / "m.txt"); }), "must end in .json");
}

TEST_CASE_TEMPLATE("a scaled network is written in its own units, and comes back as it was", Scalar, float, double) {
    using curve = scaled_network<network<Scalar, input<2>, dense<3, tansig>, dense<1>>>;
    std::vector<typename curve::sample> samples;
    for (int day = 0; day <= 8; ++day) samples.push_back({{736787 + day, 101325}, {100 + day * day}});
    const curve net = curve::random(1, samples);

    const scratch_folder folder;
    write(net, folder / "curve.json");
    CHECK(read<curve>(folder / "curve.json") == net);

    const generator::model saved = generator::load_model(folder / "curve.json");
    CHECK(saved.input_ranges == std::vector<value_range>{{736787, 736795}, {101325, 101325}});
    for (const auto& each : samples) {
        const std::array<double, 2> x{each.input[0], each.input[1]};
        CHECK(generator::evaluate(saved.network, x)[0] == doctest::Approx(net(each.input)[0]).epsilon(1e-6));
    }

    write(net, folder / "curve.hpp");
    check_says(folder.read("curve.hpp"), "in your own units");
    constexpr std::string_view caller = R"(
        #include <cstdio>
        #include "curve.hpp"
        int main() {
            const curve::scalar x[] = {736790, 101325};
            curve::scalar y[1];
            curve::predict(x, y);
            std::printf("%.9g", y[0]);
            return curve::in_range(x) ? 0 : 1;
        }
    )";
    const command_result called = compile_and_run(folder, caller, "-std=c++17");
    REQUIRE_MESSAGE(called.succeeded(), called.err);
    CHECK(std::stod(called.out) == doctest::Approx(net({736790, 101325})[0]).epsilon(1e-6));
}

TEST_CASE("a scaled network reads the scalings that a plain one must refuse") {
    const scratch_folder folder;
    using line = scaled_network<network<float, input<1>, dense<1, purelin, no_bias>>>;
    for (const char* low : {"736787", "736787.03"}) {
        const line net = read<line>(write_scaled(folder, low, R"("activation": "purelin")"));
        const double expected = 100 + 10 * (736789.5 - std::stod(low));
        CHECK(net({736789.5})[0] == doctest::Approx(expected).epsilon(2e-7));
        CHECK(bake(net)({736789.5})[0] == doctest::Approx(expected).epsilon(2e-7));
        CHECK_FALSE(net.input_ranges.has_value());
    }

    using squashed = network<double, input<1>, dense<1, tansig>>;
    const auto file = write_scaled(folder, "0", R"("bias": [0], "activation": "tansig")");
    CHECK(read<scaled_network<squashed>>(file)({7.5})[0] == doctest::Approx(150 + 50 * 0.462117));
    check_says(refusal<squashed>(file), "scaled_network");

    check_says(refusal<line>(write_scaled(folder, "1e300", R"("activation": "purelin")")),
               "the input scaling holds 1e+300");
}

TEST_CASE("a plain network's files say that they hold no scaling") {
    using line = network<double, input<1>, dense<1>>;
    const scratch_folder folder;
    for (const char* name : {"line.json", "line.hpp"}) {
        write(line{{2, 1}}, folder / name);
        check_says(folder.read(name), "any scaling of the samples is left to the caller");
        CHECK_FALSE(contains(folder.read(name), "own units"));
    }
    CHECK(generator::load_model(folder / "line.json").input_ranges.empty());
    CHECK(read<scaled_network<line>>(folder / "line.json")({3})[0] == 7);
}
