// Random models, baked and compiled in every language and style, against the reference and against what their headers
// state. Each compiler and set of flags meets models of its own.

#include <doctest/doctest.h>

#include "program/interpreter.hpp"
#include "random_source.hpp"
#include "support/model_program.hpp"
#include "support/random_graph.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

/// Enough for each size of block in `predict_batch`, and some rows left over.
constexpr std::size_t row_count = 64 + 16 + 8 + 4 + 3;

std::uint64_t first_seed_for(const toolchain& tools) {
    std::uint64_t seed = 0;
    for (const char c : tools.compiler + tools.flags) seed = seed * 31 + static_cast<unsigned char>(c);
    return seed % 1'000'000 * 1000;
}

void check_entry(const model_program::entry& each) {
    const program& code = each.compiled.predict;
    const std::vector<double> expected = reference_outputs(each.source.network, each.rows);
    CHECK(each.passes_self_test);
    // Beside a double program's rounding, the reference's own is not negligible.
    const double stated = *each.compiled.error.in_range * (code.arithmetic == precision::f64 ? 4 : 1);
    CHECK(largest_distance(each.outputs, expected) <= stated);
    CHECK(largest_distance(each.batch_outputs, expected) <= stated);
    if (code.integers) CHECK(largest_difference(each.outputs, run(code, each.rows)) < 1e-6);
    if (!each.compiled.jacobian || each.compiled.accuracy.front().starts_with("for a tolerance")) return;
    const std::size_t rows = 4;
    const std::vector<double> slopes =
        reference_slopes(each.source.network, std::span(each.rows).first(rows * code.input_count()));
    CHECK(largest_difference(std::span(each.jacobians).first(slopes.size()), slopes) <
          (code.arithmetic == precision::f32 ? 2e-4 : 2e-6));
}

void check_program(model_program& headers, const toolchain& tools) {
    std::size_t place = 0;
    for (const model_program::entry& each : headers.run(tools)) {
        INFO(tools.compiler, " ", tools.flags, ", model ", place++);
        check_entry(each);
    }
}

void add(model_program& headers, const model& source, const compile_options& options) {
    headers.add(source, options, random_rows(source, row_count, 1));
}

/// Dense layers of any width from `least` to `most`, which is what picks a kernel.
model random_stack(std::uint64_t seed, std::size_t least, std::size_t most) {
    random_source random(seed);
    const auto width = [&] { return least + random.below(most - least + 1); };
    const auto any_activation = [&] {
        return netbake::all_activations.at(random.below(netbake::all_activations.size()));
    };
    std::vector<layer_choice> layers;
    for (std::size_t hidden = 1 + random.below(2); hidden > 0; --hidden) {
        // ReLU has kernels of its own.
        const activation function = random.happens(0.3) ? activation::relu : any_activation();
        layers.push_back({width(), function, random.happens(0.75)});
    }
    layers.push_back({1 + random.below(19), any_activation()});
    return with_unit_ranges(with_random_layers(graph(width()), layers));
}

void check_vector_code(const toolchain& tools) {
    const std::uint64_t seed = first_seed_for(tools);
    random_source random(seed);
    const auto either = [&] { return random.happens(0.3) ? precision::f64 : precision::f32; };
    model_program headers(language::cpp);
    for (std::uint64_t k = 0; k < 3; ++k) add(headers, random_branching_model(seed + k), {.number_type = either()});
    add(headers, random_stack(seed + 3, 1, 20), {.number_type = either()});
    add(headers, random_stack(seed + 4, 21, 140), {.number_type = either()});
    add(headers, random_stack(seed + 5, 17, 90),
        {.number_type = either(), .tolerance = random.happens(0.5) ? 0.2 : 0.02});
    check_program(headers, tools);
}

void check_scalar_code(language written_in, const toolchain& tools) {
    std::uint64_t seed = first_seed_for(tools);
    model_program headers(written_in);
    for (int k = 0; k < 12; ++k) {
        // Floating-point C++ has vectors unless it is plain.
        const bool plain = written_in == language::cpp || k % 3 == 0;
        add(headers, random_branching_model(++seed),
            {.plain = plain, .number_type = k % 4 == 0 ? precision::f64 : precision::f32});
    }
    for (int k = 0; k < 4; ++k) {
        add(headers, random_chain_model(++seed),
            {.plain = k < 2, .integers = k % 2 == 0 ? integer_width::int8 : integer_width::int16});
    }
    add(headers, random_stack(++seed, 3, 30), {.plain = written_in == language::cpp, .tolerance = 0.05});
    check_program(headers, tools);
}

/// The same flags for GCC's and for Clang's two compilers.
void check_every_language(const std::string& family, const std::string& flags) {
    const bool is_gcc = family == "gcc";
    check_vector_code({is_gcc ? "g++" : "clang++-19", flags});
    check_scalar_code(language::cpp, {is_gcc ? "g++" : "clang++-19", flags});
    check_scalar_code(language::c, {is_gcc ? "gcc" : "clang-19", flags});
}

}  // namespace

TEST_CASE("scalar code") { check_vector_code({"g++", "-O1 -DNETBAKE_NO_SIMD"}); }

TEST_CASE("the baseline's vectors") {
    check_every_language("gcc", "-O2 -DNETBAKE_NO_DISPATCH");
    check_every_language("clang", "-O2 -DNETBAKE_NO_DISPATCH");
}

TEST_CASE("AVX2" * doctest::skip(!processor_has("avx2"))) {
    check_vector_code({"g++", "-O2 -march=x86-64-v3 -DNETBAKE_NO_DISPATCH"});
    check_vector_code({"clang++-19", "-O2 -mavx2 -mfma -DNETBAKE_NO_DISPATCH"});
}

TEST_CASE("AVX-512" * doctest::skip(!processor_has("avx512vl"))) {
    check_every_language("gcc", "-O3 -march=native");
    check_every_language("clang", "-O2 -march=x86-64-v4");
}

TEST_CASE("vectors that are chosen at run time") {
    check_vector_code({"g++", "-O2"});
    check_vector_code({"clang++-19", "-O2", "qemu-x86_64 -cpu Haswell"});
}

TEST_CASE("NEON") {
    check_vector_code({"aarch64-linux-gnu-g++", "-O2 -static", "qemu-aarch64"});
    check_scalar_code(language::c, {"aarch64-linux-gnu-gcc", "-O2 -static", "qemu-aarch64"});
}

TEST_CASE("sanitizers") {
    check_every_language(
        "gcc", "-O0 -march=native -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all");
}

TEST_CASE("-ffast-math") {
    check_every_language("gcc", "-O2 -march=native -ffast-math");
    check_every_language("clang", "-O2 -march=native -ffast-math -Wno-nan-infinity-disabled");
    check_scalar_code(language::c, {"clang-19", "-O3 -ffast-math -Wno-nan-infinity-disabled"});
}
