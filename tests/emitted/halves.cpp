// Weights that are stored as halves: which layers get them, and that every kernel reads them right.

#include "quantise/halves.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netbake/kernels/half/widen.hpp>

#include "compile.hpp"
#include "source/header.hpp"
#include "support/model_program.hpp"
#include "support/random_graph.hpp"
#include "support/reference.hpp"
#include "support/shell.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using enum netbake::activation;

namespace {

/// The network as a float16 file would have it, with a zero and the least subnormal half in each layer.
model in_float16(graph network) {
    for (node& each : network.nodes) {
        auto* const layer = std::get_if<dense_op>(&each.op);
        if (layer == nullptr) continue;
        for (double& weight : layer->weights) weight = std::ldexp(std::rint(std::ldexp(weight, 9)), -9);
        layer->weights[1] = 0;
        layer->weights[2] = -0x1p-24;
    }
    return with_unit_ranges(network);
}

auto count_half_layers(const program& code) {
    return std::ranges::count_if(
        code.layers, [](const auto& dense) { return std::holds_alternative<half_encoding>(dense->encoding); });
}

graph wide_network(const graph& start) { return with_random_layers(start, {{170, relu}, {120, tansig}, {3}}); }

}  // namespace

TEST_CASE("every normal half is stored and read back as itself") {
    std::size_t wrong = 0;
    for (int exponent = -14; exponent <= 15; ++exponent) {
        for (int significand = 1024; significand < 2048; ++significand) {
            for (const int sign : {1, -1}) {
                const double half = std::ldexp(sign * significand, exponent - 10);
                const std::uint16_t bits = bits_of_half(half);
                if (netbake::kernels::half_pointer{&bits}[0] != half) ++wrong;
            }
        }
    }
    CHECK(wrong == 0);
    CHECK(bits_of_half(1) == 0x3C00);
    CHECK(bits_of_half(-65504) == 0xFBFF);
}

TEST_CASE("weights of any size are exact in halves if they have eleven bits") {
    for (const int exponent : {-70, 0, 16, 100}) {
        std::vector<double> weights{0, std::ldexp(2047, exponent), std::ldexp(-1025, exponent - 20)};
        CHECK(are_exact_in_halves(weights));
        weights.push_back(std::ldexp(2049, exponent));
        CHECK_FALSE(are_exact_in_halves(weights));
    }
}

TEST_CASE("only the large layers of a large float16 network get halves, and only in vector code in float") {
    const model source = in_float16(wide_network(graph(20)));
    CHECK(count_half_layers(compile_program(source, {})) == 2);
    CHECK(count_half_layers(compile_program(source, {.written_in = language::c})) == 0);
    CHECK(count_half_layers(compile_program(source, {.number_type = precision::f64})) == 0);
    CHECK(count_half_layers(compile_program(in_float16(with_random_layers(graph(40), {{40, relu}, {3}})), {})) == 0);

    const model in_float32 = with_unit_ranges(wide_network(graph(20)));
    CHECK(count_half_layers(compile_program(in_float32, {})) == 0);
    const std::size_t stored_weights = 20 * 176 + 170 * 128;
    CHECK(footprint_of(in_float32, {}).weight_bytes - footprint_of(source, {}).weight_bytes_with_halves ==
          2 * stored_weights);
}

TEST_CASE("a scaling is not folded into a layer of halves") {
    graph scaled(20);
    scaled.append(affine_op{random_values(20, 1), random_values(20, 2), std::vector(20, 0.0)}, 20);
    CHECK(count_half_layers(compile_program(in_float16(wide_network(scaled)), {})) == 2);
}

TEST_CASE("halves are right in calls, in batches by rows and by columns, and in the Jacobian") {
    const model by_rows = in_float16(wide_network(graph(20)));
    const model by_columns = in_float16(with_random_layers(graph(9), {{113, tansig}, {113, tansig}, {2}}));
    REQUIRE(compile(by_columns, {}).predict.batches_by_columns);
    REQUIRE(count_half_layers(compile_program(by_columns, {})) == 1);
    model_program headers(language::cpp);
    for (const model& source : {by_rows, by_columns}) headers.add(source, {}, random_rows(source, 87, 1));

    const std::vector<toolchain> toolchains{
        {"g++", "-O2"},
        {"clang++-19", "-O2 -mavx2 -mfma -DNETBAKE_NO_DISPATCH", "qemu-x86_64 -cpu Haswell"},
        {"g++", "-O1 -ffast-math", "qemu-x86_64 -cpu Haswell,-f16c"},
        {"g++", "-O0 -DNETBAKE_NO_SIMD"},
        {"aarch64-linux-gnu-g++", "-O1 -static", "qemu-aarch64"}};
    for (const toolchain& tools : toolchains) {
        INFO(tools.compiler, " ", tools.flags);
        for (const model_program::entry& each : headers.run(tools)) {
            const graph& network = each.source.network;
            const std::vector<double> expected = reference_outputs(network, each.rows);
            const std::vector<double> slopes =
                reference_slopes(network, std::span(each.rows).first(network.input_count()));
            CHECK(each.passes_self_test);
            CHECK(largest_difference(each.outputs, expected) < 5e-6);
            CHECK(largest_difference(each.batch_outputs, expected) < 5e-6);
            CHECK(largest_difference(std::span(each.jacobians).first(slopes.size()), slopes) < 2e-5);
        }
    }
}

TEST_CASE("a build holds either the halves or the floats, and halves serve in constant evaluation") {
    const scratch_folder folder;
    const model source = in_float16(with_random_layers(graph(130), {{96, tansig}, {1}}));
    folder.write("m.hpp", write_header(source, compile(source, {.calls = call_set{.self_test = true}}), {"m"}));
    const double at_one = reference_outputs(source.network, std::vector(130, 1.0)).front();
    folder.write("use.cpp", fmt::format(R"(#include "m.hpp"
constexpr std::array<float, 130> ones{{{}}};
static_assert(m::predict(ones)[0] > {} && m::predict(ones)[0] < {});
bool use() {{ return m::self_test(); }})",
                                        fmt::join(std::vector(130, 1), ", "), at_one - 1e-5, at_one + 1e-5));
    const auto cost = footprint_of(source, {});
    for (const auto& [compiler, reads_halves] :
         {std::pair{"g++ -O1", true}, std::pair{"g++ -O0 -DNETBAKE_NO_DISPATCH", false},
          std::pair{"clang++-19 -O2 -fPIC", true}, std::pair{"clang++-19 -O2 -DNETBAKE_NO_DISPATCH", false}}) {
        // The object file is measured, since a linker drops an unused array only if it is asked to.
        const command_result built = run(folder, fmt::format("{} -std=c++17 -c use.cpp && size -A use.o | ", compiler) +
                                                     "awk '/^.rodata/ { bytes += $2 } END { print bytes }'");
        INFO(std::string(compiler), built.err.substr(0, 2000));
        REQUIRE(built.succeeded());
        const std::size_t stated = reads_halves ? cost.weight_bytes_with_halves : cost.weight_bytes;
        constexpr std::size_t other_constants = 8192;  // the self-test's cases, and the kernels' own numbers
        CHECK(std::stoul(built.out) >= stated);
        CHECK(std::stoul(built.out) <= stated + other_constants);
    }
}
