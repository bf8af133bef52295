// The stack that a header of the vector kernels states for each call, against the frames that compilers really make.

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "compile.hpp"
#include "source/header.hpp"
#include "support/reference.hpp"
#include "support/shell.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

/// One call of one model. It has a header of its own, whose namespace marks all of its functions.
struct measured_call {
    std::string name;
    std::string header;
    std::string statement;
    stack_size stated;
};

void add_calls(std::vector<measured_call>& calls, const std::string& name, const graph& network,
               compile_options options = {}) {
    options.calls = call_set{.batch = true, .jacobian = true};
    const model source = with_unit_ranges(network);
    const compiled_model compiled = compile(source, options);
    const auto add = [&](std::string_view call, std::string_view statement, stack_size stated) {
        const std::string own_name = fmt::format("{}_{}", name, call);
        calls.push_back({own_name, write_header(source, compiled, {own_name}), std::string(statement), stated});
    };
    add("call", "predict(x, y)", compiled.cost.predict);
    add("batch", "predict_batch(x, y, rows)", *compiled.cost.batch);
    add("jacobian", "jacobian(x, y, dy_dx)", *compiled.cost.jacobian);
}

const std::vector<measured_call>& all_calls() {
    static const std::vector<measured_call> calls = [] {
        using enum activation;
        std::vector<measured_call> made;
        add_calls(made, "tiny", with_random_layers(graph(3), {{10, tansig}, {1}}));
        add_calls(made, "sparse", with_random_layers(graph(17), {{200, relu}, {120, relu}, {6}}));
        add_calls(made, "doubles", with_random_layers(graph(9), {{30, gelu}, {7, softmax}}),
                  {.number_type = precision::f64});
        add_calls(made, "integers", with_random_layers(graph(40), {{96, tansig}, {96, tansig}, {12}}),
                  {.tolerance = 0.2});
        add_calls(made, "branching", network_of_every_step());
        return made;
    }();
    return calls;
}

/// The deepest chain of a call's frames in the compiler's report. Any function may call the next, except that the
/// activations call nothing, and that only one of a header's copies of the kernels runs.
std::size_t deepest_stack(const std::string& report, const std::string& name) {
    struct copy_frames {
        std::size_t chain = 0;
        std::size_t deepest_leaf = 0;
    };
    std::size_t caller = 0;
    copy_frames baseline;
    copy_frames avx2;
    copy_frames avx512;
    std::istringstream lines(report);
    for (std::string line; std::getline(lines, line);) {
        if (!contains(line, name)) continue;
        const std::size_t bytes = std::stoul(line.substr(line.find('\t') + 1));
        copy_frames& wide = contains(line, "for_avx512") ? avx512 : avx2;
        copy_frames& copy = contains(line, "for_avx") ? wide : baseline;
        if (contains(line, "use_" + name)) {
            caller += bytes;
        } else if (contains(line, "activate_rows")) {
            copy.deepest_leaf = std::max(copy.deepest_leaf, bytes);
        } else {
            copy.chain += bytes;
        }
    }
    const auto depth = [](const copy_frames& copy) { return copy.chain + copy.deepest_leaf; };
    return caller + std::max({depth(baseline), depth(avx2), depth(avx512)});
}

/// The stack that each of `all_calls` takes.
std::vector<std::size_t> measure(std::string_view compiler) {
    const scratch_folder folder;
    std::string source;
    for (const measured_call& call : all_calls()) {
        folder.write(call.name + ".hpp", call.header);
        source += fmt::format(R"(#include "{0}.hpp"
void use_{0}(const {0}::scalar* x, {0}::scalar* y, {0}::scalar* dy_dx, std::size_t rows) {{ {0}::{1}; }}
)",
                              call.name, call.statement);
    }
    folder.write("calls.cpp", source);
    const command_result built = run(folder, fmt::format("{} -std=c++17 -fstack-usage -c calls.cpp", compiler));
    INFO(built.err.substr(0, 3000));
    REQUIRE(built.succeeded());

    const std::string report = folder.read("calls.su");
    std::vector<std::size_t> used;
    for (const measured_call& call : all_calls()) used.push_back(deepest_stack(report, call.name));
    return used;
}

/// No build may take more than is stated, and the worst must come near it.
void check_builds(const std::vector<std::string>& compilers, std::size_t stack_size::* figure, std::size_t slack) {
    std::vector<std::size_t> worst(all_calls().size());
    for (const std::string& compiler : compilers) {
        const std::vector<std::size_t> used = measure(compiler);
        for (std::size_t k = 0; k < used.size(); ++k) {
            INFO(compiler, ": ", all_calls()[k].name);
            CHECK(used[k] <= all_calls()[k].stated.*figure);
            worst[k] = std::max(worst[k], used[k]);
        }
    }
    for (std::size_t k = 0; k < worst.size(); ++k) {
        INFO(all_calls()[k].name);
        CHECK(all_calls()[k].stated.*figure <= worst[k] + worst[k] / 2 + slack);
    }
}

}  // namespace

// A report leaves out what a function keeps in x86-64's red zone, so these builds have none.

TEST_CASE("with vectors, each call takes a little less stack than is stated") {
    check_builds({"g++ -O2 -mno-red-zone", "g++ -O3 -march=icelake-server -mno-red-zone",
                  "clang++-19 -O3 -mno-red-zone", "aarch64-linux-gnu-g++ -O2"},
                 &stack_size::most, 4096);
}

TEST_CASE("without vectors, each call takes a little less stack than is stated") {
    check_builds({"arm-none-eabi-g++ -O2 -mcpu=cortex-m4 -mfloat-abi=hard", "arm-none-eabi-g++ -O3 -mcpu=cortex-m0",
                  "clang++-19 -O2 -DNETBAKE_NO_SIMD -mno-red-zone"},
                 &stack_size::without_vectors, 512);
}
