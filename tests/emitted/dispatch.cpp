// A header built with plain -O2 chooses its instruction set when it runs. QEMU stands in for older processors.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "compile.hpp"
#include "source/header.hpp"
#include "support/header_collection.hpp"
#include "support/reference.hpp"
#include "support/shell.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

/// Its argument names the copy of the kernels that must run. The copies round differently, which tells them apart.
constexpr std::string_view dispatching_program = R"(
#include <atomic>
#include <string>
#include <thread>
#include "cheap.hpp"
#include "exact.hpp"
#include "exact.hpp"

static_assert(exact::predict({1, 2, 3, 4, 5, 6, 7, 8, 9})[0] >= 0);

struct early_call {
    bool is_right = exact::self_test();
};
[[gnu::init_priority(101)]] const early_call before_main;

bool predict_rounds_as(void (*copy)(const float*, float*)) {
    for (int row = 0; row < 100; ++row) {
        float x[9], got[3], wanted[3];
        for (int k = 0; k < 9; ++k) x[k] = float((row * 9 + k) % 37) / 37;
        exact::predict(x, got);
        copy(x, wanted);
        if (got[0] != wanted[0] || got[1] != wanted[1] || got[2] != wanted[2]) return false;
    }
    return true;
}

int main(int, char** arguments) {
    const std::string widest = arguments[1];
    std::atomic<bool> is_right = before_main.is_right;
    std::thread threads[8];
    for (std::thread& each : threads) {
        each = std::thread([&] { if (!exact::self_test() || !cheap::self_test()) is_right = false; });
    }
    for (std::thread& each : threads) each.join();
    if (!is_right) return 1;
    if (predict_rounds_as(exact::detail::run_one) != (widest == "sse2")) return 2;
    if (widest == "avx2" && !predict_rounds_as(exact::for_avx2::run_one)) return 3;
    if (widest == "avx512" && !predict_rounds_as(exact::for_avx512::run_one)) return 4;
})";

/// A shared library has start-up code of its own, which must ask the processor again.
constexpr std::string_view plugin = R"(
#include "m.hpp"
extern "C" [[gnu::visibility("default")]] bool runs_avx2() {
    bool differs_from_sse2 = false;
    for (int row = 0; row < 100; ++row) {
        const float x[3]{float(row) / 100, 0.3F, 0.7F};
        float got = 0, on_sse2 = 0, on_avx2 = 0;
        m::predict(x, &got);
        m::detail::run_one(x, &on_sse2);
        m::for_avx2::run_one(x, &on_avx2);
        if (got != on_avx2) return false;
        if (got != on_sse2) differs_from_sse2 = true;
    }
    return differs_from_sse2;
})";

constexpr std::string_view plugin_host = R"(
#include <dlfcn.h>
int main() {
    void* const plugin = dlopen("./plugin.so", RTLD_NOW);
    return plugin && reinterpret_cast<bool (*)()>(dlsym(plugin, "runs_avx2"))() ? 0 : 1;
})";

constexpr std::string_view one_call = R"(
#include "m.hpp"
void call(const float* x, float* y) { m::predict(x, y); })";

void write_model(const scratch_folder& folder, const std::string& name, const graph& network,
                 const compile_options& options = {}) {
    const model source = with_unit_ranges(network);
    folder.write(name + ".hpp", write_header(source, compile(source, options), {name}));
}

}  // namespace

TEST_CASE("one program runs the widest vectors that each processor has, before main and on many threads") {
    using enum activation;
    const scratch_folder folder;
    write_model(folder, "exact", with_random_layers(graph(9), {{40, relu}, {40, tansig}, {3, softmax}}));
    write_model(folder, "cheap", with_random_layers(graph(40), {{96, tansig}, {4}}), {.tolerance = 0.2});
    folder.write("program.cpp", std::string(dispatching_program));

    std::vector<std::string> commands{"qemu-x86_64 -cpu Nehalem ./program sse2",
                                      "qemu-x86_64 -cpu SandyBridge ./program sse2",
                                      "qemu-x86_64 -cpu Haswell ./program avx2"};
    if (processor_has("avx512vl")) commands.emplace_back("./program avx512");
    for (const std::string_view compiler : {"g++", "clang++-19"}) {
        const command_result built =
            run(folder, fmt::format("{} -std=c++17 -O2 -pthread {} program.cpp -o program", compiler, strict_warnings));
        INFO(compiler, "\n", built.err.substr(0, 3000));
        REQUIRE(built.succeeded());
        for (const std::string& command : commands) {
            CAPTURE(command);
            CHECK(run(folder, command).succeeded());
        }
    }
}

TEST_CASE("a plugin dispatches too, with link-time optimisation and a precompiled header") {
    const scratch_folder folder;
    write_model(folder, "m", with_random_layers(graph(3), {{5, activation::tansig}, {1}}));
    folder.write("all.hpp", "#include \"m.hpp\"\n");
    folder.write("plugin.cpp", plugin);
    REQUIRE(compile(folder, plugin_host, "-ldl", "g++").succeeded());
    for (const std::string_view compiler : {"g++ -flto", "clang++-19"}) {
        const command_result result =
            run(folder, fmt::format("{0} {1} -x c++-header all.hpp -o all.hpp.gch && "
                                    "{0} {1} -include all.hpp -shared plugin.cpp -o plugin.so && "
                                    "qemu-x86_64 -cpu Haswell ./program",
                                    compiler, "-std=c++17 -O2 -fPIC -fvisibility=hidden -Werror=invalid-pch"));
        INFO(compiler, "\n", result.err.substr(0, 3000));
        CHECK(result.succeeded());
    }
}

TEST_CASE("GCC finds no dangling pointer in a header under its sanitizer") {
    const scratch_folder folder;
    write_model(folder, "m", with_random_layers(graph(13), {{20, activation::tansig}, {3}}));
    const command_result built =
        compile(folder, one_call, fmt::format("-std=c++17 -O1 -fsanitize=undefined -c {}", strict_warnings), "g++");
    INFO(built.err.substr(0, 3000));
    CHECK(built.succeeded());
}

TEST_CASE("at -Os a call still clears the upper halves of the registers, which would slow the caller's SSE2 code") {
    const scratch_folder folder;
    write_model(folder, "m", with_random_layers(graph(3), {{5, activation::tansig}, {1}}));
    REQUIRE(compile(folder, one_call, "-std=c++17 -Os -S", "g++").succeeded());
    CHECK(contains(folder.read("program"), "vzeroupper"));
}

TEST_CASE("there is no choice at run time where the flags give the widest vectors, or forbid it") {
    const scratch_folder folder;
    write_model(folder, "m", with_random_layers(graph(3), {{5, activation::tansig}, {1}}));
    folder.write("program.cpp", "#include \"m.hpp\"\n");
    for (const auto& [flags, chooses] :
         {std::pair{"", true}, std::pair{"-march=x86-64-v3", true}, std::pair{"-march=x86-64-v4", false},
          std::pair{"-DNETBAKE_NO_DISPATCH", false}}) {
        CAPTURE(flags);
        const command_result text = run(folder, fmt::format("g++ -std=c++17 -O2 {} -E -P program.cpp", flags));
        REQUIRE(text.succeeded());
        CHECK(contains(text.out, "__builtin_cpu_supports") == chooses);
    }
}
