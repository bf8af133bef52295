// Random networks against the reference, on every path. RC_PARAMS="seed=7 max_success=20" tries more.

#include <cstdlib>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <rapidcheck.h>

#include "support/header_collection.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

std::size_t draw(std::size_t least, std::size_t most) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

graph draw_network(std::size_t least_width, std::size_t most_width) {
    graph network(draw(least_width, most_width));
    const std::size_t inputs = network.input_count();
    if (draw(0, 1) == 1) {
        network.append(affine_op{random_values(inputs, 1), std::vector(inputs, 1.0), std::vector(inputs, 0.0)}, inputs);
    }
    std::vector<layer_choice> layers;
    for (std::size_t hidden = draw(1, 2); hidden > 0; --hidden) {
        // ReLU has kernels of its own.
        const activation drawn = all_activations.at(draw(1, all_activations.size() - 1));
        const auto function = draw(0, 2) == 0 || drawn == activation::softmax ? activation::relu : drawn;
        layers.push_back({draw(least_width, most_width), function, draw(0, 3) != 0});
    }
    layers.push_back({draw(1, 19), all_activations.at(draw(0, all_activations.size() - 1))});
    return with_random_layers(network, layers);
}

void check_path(const toolchain& tools, bool keeps_nan = true) {
    setenv("RC_PARAMS", "seed=1 max_success=1 noshrink=1", 0);
    CHECK(rc::check(tools.compiler + ' ' + tools.flags, [&] {
        // Each path meets other networks.
        for (std::size_t k = 0; k < tools.compiler.size() + tools.flags.size(); ++k) draw(0, 1);
        header_collection headers;
        headers.has_nan_rows = keeps_nan;
        const bool narrow_is_single = draw(0, 1) == 1;
        headers.add("narrow", draw_network(1, 20), narrow_is_single ? precision::f32 : precision::f64);
        headers.add("wide", draw_network(21, 140), narrow_is_single ? precision::f64 : precision::f32);

        model cheap{draw_network(17, 90)};
        cheap.input_ranges.resize(cheap.network.input_count());
        const double tolerance = draw(0, 1) == 1 ? 0.2 : 0.01;
        save(cheap, headers / "cheap.hpp",
             {.number_type = draw(0, 2) == 0 ? precision::f64 : precision::f32, .tolerance = tolerance});
        headers.expect_reference("cheap", cheap, tolerance, 1);
        RC_ASSERT(headers.fault(tools) == "");  // NOLINT(readability-container-size-empty): this form shows the fault
    }));
}

}  // namespace

TEST_CASE("scalar code") { check_path({"g++", "-O1 -DNETBAKE_NO_SIMD"}); }

TEST_CASE("the baseline's vectors") {
    check_path({"g++", "-O2"});
    check_path({"clang++-19", "-O2"});
}

TEST_CASE("AVX2" * doctest::skip(!processor_has("avx2"))) {
    check_path({"g++", "-O2 -march=x86-64-v3"});
    check_path({"clang++-19", "-O2 -mavx2 -mfma"});
}

TEST_CASE("AVX-512" * doctest::skip(!processor_has("avx512vl"))) {
    check_path({"g++", "-O3 -march=native"});
    check_path({"clang++-19", "-O2 -march=x86-64-v4"});
}

TEST_CASE("NEON") { check_path({"aarch64-linux-gnu-g++", "-O2 -static", "qemu-aarch64"}); }

TEST_CASE("sanitizers") {
    check_path({"g++", "-O0 -march=native -fsanitize=address,undefined -fno-sanitize-recover=all"});
}

TEST_CASE("-ffast-math") {
    check_path({"g++", "-O2 -march=native -ffast-math"}, false);
    check_path({"clang++-19", "-O2 -march=native -ffast-math"}, false);
}
