// What the vector kernels must do at the edges: with other compilers, extreme values, and every kind of pass.

#include <cmath>
#include <regex>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "compile.hpp"
#include "model/names.hpp"
#include "source/header.hpp"
#include "support/header_collection.hpp"
#include "support/reference.hpp"
#include "support/shell.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

const std::vector<toolchain> both_compilers{{"g++", "-O2 -march=native"}, {"clang++-19", "-O2 -DNETBAKE_NO_DISPATCH"}};

void check_with_both_compilers(const header_collection& headers) {
    for (const toolchain& tools : both_compilers)
        CHECK(headers.fault(tools) == "");  // NOLINT(readability-container-size-empty)
}

std::string header_of(const graph& network, const std::string& name, const compile_options& options = {}) {
    const model source = with_unit_ranges(network);
    return write_header(source, compile(source, options), {name});
}

void check_succeeds(const command_result& result) {
    INFO(result.err.substr(0, 3000));
    CHECK(result.succeeded());
}

/// Headers that reach every kernel between them, and a program that tests them.
void write_varied_headers(const scratch_folder& folder) {
    using enum activation;
    folder.write("steps.hpp", header_of(network_of_every_step(), "steps"));
    folder.write("sparse.hpp",
                 header_of(with_random_layers(graph(9), {{40, relu}, {40, relu}, {3, softmax}}), "sparse"));
    folder.write("cheap.hpp", header_of(with_random_layers(graph(40), {{96, tansig}, {96, tansig}, {4}}), "cheap",
                                        {.number_type = precision::f64, .tolerance = 0.2}));
    folder.write("models.hpp", "#include \"steps.hpp\"\n#include \"sparse.hpp\"\n#include \"cheap.hpp\"\n");
}

/// The standard library needs the compiler's own macros, so they go only after it has been read.
constexpr std::string_view as_another_compiler = R"(
#include <stddef.h>
#include <stdint.h>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>
#undef __GNUC__
#undef __clang__
int start_of_models;
#include "models.hpp"
)";

}  // namespace

TEST_CASE("a compiler that is neither GCC nor Clang gets standard C++17") {
    const scratch_folder folder;
    write_varied_headers(folder);
    const std::string source =
        std::string(as_another_compiler) +
        "int main() { return !(steps::self_test() && sparse::self_test() && cheap::self_test()); }";
    check_succeeds(compile_and_run(folder, source, fmt::format("-std=c++17 -O1 {}", strict_warnings), "clang++-19"));

    const command_result text = run(folder, "clang++-19 -std=c++17 -O2 -march=haswell -E -P program.cpp");
    const std::string models = text.out.substr(text.out.find("start_of_models"));
    for (const char* extension : {"__builtin", "__asm", "__attribute", "gnu::", "#pragma"}) {
        CAPTURE(extension);
        CHECK_FALSE(contains(models, extension));
    }
}

TEST_CASE("predict stays constexpr with the built-in functions that MSVC has") {
    const scratch_folder folder;
    write_varied_headers(folder);
    const std::string source = std::regex_replace(std::string(as_another_compiler), std::regex("#undef __clang__"),
                                                  "$&\n#define _MSC_VER 1930\n#define _WCHAR_T") +
                               "static_assert(sparse::predict({1, 2, 3, 4, 5, 6, 7, 8, 9})[0] >= 0);\nint main() {}";
    check_succeeds(compile(folder, source, "-std=c++17", "clang++-19"));
}

TEST_CASE("Clang gets vectors without __GNUC__, as clang-cl has it") {
    const scratch_folder folder;
    write_varied_headers(folder);
    const std::string source =
        std::regex_replace(std::string(as_another_compiler), std::regex("#undef __clang__"), "") + R"(
static_assert(sparse::detail::native_lanes<float> == 4);
int main() { return !(steps::self_test() && sparse::self_test() && cheap::self_test()); })";
    check_succeeds(compile_and_run(folder, source, fmt::format("-std=c++17 -O1 {}", strict_warnings), "clang++-19"));
}

TEST_CASE("a model that ignores its input gives no warning") {
    graph network(3);
    network.add(constant_op{{1, 2}}, {}, 2);
    header_collection headers;
    headers.has_nan_rows = false;
    headers.add("constant", network);
    check_with_both_compilers(headers);
}

TEST_CASE("a norm neither overflows nor underflows in its squares") {
    struct extremes {
        precision number_type;
        std::vector<double> sizes;
    };
    const std::vector<double> row{1, -3, 0.5, 2, 4};
    header_collection headers;
    for (const auto& [number_type, sizes] : {extremes{precision::f32, {1, 0x1p125, 0x1p70, 0x1p-70, 0x1p-124}},
                                             extremes{precision::f64, {1, 0x1p1021, 0x1p600, 0x1p-600, 0x1p-1020}}}) {
        for (const bool centres : {false, true}) {
            graph network(row.size());
            network.append(norm_op{0, centres}, row.size());
            std::vector<double> x;
            for (const double size : sizes) {
                for (const double value : row) x.push_back(value * size);
            }
            const std::string name = fmt::format("norm_{}_{}", bytes_of(number_type), centres);
            headers.bake(name, network, number_type);
            headers.expect(name, row.size(), x, repeated(reference_outputs(network, row), x.size()), 1e-6);
        }
    }
    check_with_both_compilers(headers);
}

TEST_CASE("every pairing works by rows and by columns, and has its derivatives") {
    header_collection headers;
    headers.has_nan_rows = false;
    for (const bool by_columns : {false, true}) {
        // Each pairing's result is added to a running total, so that one header has them all.
        graph network = with_random_layers(graph(3), {{5, activation::tansig}});
        const node_id a = network.output();
        const node_id net_input = network.add(dense_op{random_values(15, 2), random_values(5, 3)}, {0}, 5);
        const node_id b = network.add(activation_op{activation::logsig}, {net_input}, 5);
        node_id total = network.add(constant_op{random_values(5, 4)}, {}, 5);
        for (const auto& [name, kind] : pairing_names) {
            const node_id paired = network.add(pairwise_op{kind}, {a, b}, 5);
            total = network.add(pairwise_op{pairing::add}, {total, paired}, 5);
        }
        if (!by_columns) network.append(pick_op{{4, 3, 2, 1, 0}}, 5);
        REQUIRE(compile({network}, {}).predict.batches_by_columns == by_columns);
        headers.add(by_columns ? "columns" : "rows", network);
    }
    check_with_both_compilers(headers);
}

TEST_CASE("large tangents do not wrap in a layer of integers whose values are small") {
    // Steep neurons have values within -1 to 1, and tangents far beyond.
    graph network(2);
    network.append(dense_op{random_values(256, 1, 40), random_values(128, 2), activation::tansig}, 128);
    network = with_random_layers(network, {{128, activation::tansig}, {2}});
    const compile_options options{.tolerance = 0.2};
    const scratch_folder folder;
    folder.write("exact.hpp", header_of(network, "exact"));
    folder.write("cheap.hpp", header_of(network, "cheap", options));
    REQUIRE(contains(folder.read("cheap.hpp"), ", true> layer2_for_tangents{"));
    check_succeeds(compile_and_run(folder, R"(
#include <cmath>
#include "cheap.hpp"
#include "exact.hpp"
int main() {
    const float x[2]{0.01F, -0.02F};
    float y[2], got[4], wanted[4];
    cheap::jacobian(x, y, got);
    exact::jacobian(x, y, wanted);
    float error = 0, size = 0;
    for (int k = 0; k < 4; ++k) {
        error += std::abs(got[k] - wanted[k]);
        size += std::abs(wanted[k]);
    }
    return error > 0.1F * size;
})",
                                   "-std=c++17 -O1"));
}

TEST_CASE("the weights are read from their arrays, and not from copies that the compiler made") {
    // The program changes its own weight in memory, as a fault in flash would.
    graph network(1);
    network.append(dense_op{{3}, {0.5}}, 1);
    const scratch_folder folder;
    folder.write("line.hpp", header_of(network, "line"));
    for (const char* compiler : {"g++", "clang++-19"}) {
        check_succeeds(compile_and_run(folder, R"(
#include <sys/mman.h>
#include <unistd.h>
#include "line.hpp"
int main() {
    const float* volatile address = line::detail::layer1_weights;
    float* const weight = const_cast<float*>(address);
    const auto page = reinterpret_cast<std::uintptr_t>(weight) / getpagesize() * getpagesize();
    if (mprotect(reinterpret_cast<void*>(page), 1, PROT_READ | PROT_WRITE | PROT_EXEC) != 0) return 2;
    *weight = 5;

    static float x[100], y[100];
    for (float& value : x) value = 2;
    float one = 0, slope = 0;
    line::predict_batch(x, y, 100);
    line::jacobian(x, &one, &slope);
    return !(line::predict({2})[0] == 10.5F && y[0] == 10.5F && y[99] == 10.5F && one == 10.5F && slope == 5);
})",
                                       "-std=c++17 -O3", compiler));
    }
}
