// A network baked with plain -O2 chooses its instruction set when it runs. QEMU stands in for older processors.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/header_collection.hpp"
#include "support/shell.hpp"

using namespace netbake::testing;

#if defined(__x86_64__)
namespace {

constexpr std::string_view shared_header = R"(
#include <netbake/bake_scaled.hpp>
using namespace netbake;
using classifier = network<float, input<9>, dense<20, tansig>, dense<3, softmax>>;
using model = scaled_network<classifier>;
std::size_t size_without_dispatch();
void predict_without_dispatch(const baked<model>& fast, const float* x, float* y);
)";

/// A file that does not dispatch must agree on what a baked network is.
constexpr std::string_view unoptimised_file = R"(
#include "shared.hpp"
std::size_t size_without_dispatch() { return sizeof(baked<model>); }
void predict_without_dispatch(const baked<model>& fast, const float* x, float* y) { fast.predict(x, y); }
)";

/// Its argument names the copy of the kernels that must run. The copies round differently, which tells them apart.
constexpr std::string_view dispatching_program = R"(
#include <atomic>
#include <cstring>
#include <thread>
#include "shared.hpp"

constexpr model trained = [] {
    model made;
    made.parameters = classifier::random(1).parameters;
    for (affine_map& map : made.input_scaling) map = {0.25, 0.5, 0.125};
    return made;
}();
constexpr auto fast = bake(trained);
constexpr detail::packed_network<model> packed(trained);
constexpr std::array<float, 9> probe{1, 0, -1};
constexpr auto probe_slopes = fast.jacobian(probe);

constexpr std::size_t rows = 83;  // tall tiles, short tiles and single rows
constexpr auto inputs = [] {
    std::array<std::array<float, 9>, rows> x{};
    for (std::size_t k = 0; k < rows * 9; ++k) x[k / 9][k % 9] = float(k % 37) / 37;
    return x;
}();

bool are_close(const std::array<float, 3>& a, const float* b) {
    return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]) < 1e-5F;
}

bool every_call_is_right() {
    float batch[rows * 3];
    fast.predict_batch(inputs[0].data(), batch, rows);
    for (std::size_t r = 0; r < rows; ++r) {
        if (!are_close(trained(inputs[r]), batch + r * 3) || !are_close(fast(inputs[r]), batch + r * 3)) return false;
    }
    const auto slopes = fast.jacobian(probe);
    for (std::size_t k = 0; k < 27; ++k) {
        if (!(std::abs(slopes[k / 9][k % 9] - probe_slopes[k / 9][k % 9]) < 1e-5F)) return false;
    }
    return true;
}

struct early_call {
    bool is_right = every_call_is_right();
};
[[gnu::init_priority(101)]] const early_call before_main;

bool predict_rounds_as(void (*copy)(const detail::packed_network<model>&, const float*, float*)) {
    for (const auto& x : inputs) {
        std::array<float, 3> wanted;
        copy(packed, x.data(), wanted.data());
        if (fast(x) != wanted) return false;
    }
    return true;
}

int main(int, char** arguments) {
    const std::string_view widest = arguments[1];
    std::atomic<bool> is_right = before_main.is_right;
    std::thread threads[8];
    for (std::thread& each : threads) each = std::thread([&] { if (!every_call_is_right()) is_right = false; });
    for (std::thread& each : threads) each.join();
    if (!is_right) return 1;

    if (predict_rounds_as(detail::run_one) != (widest == "sse2")) return 2;
    if (widest == "avx2" && !predict_rounds_as(detail::for_avx2::run_one)) return 3;
    if (widest == "avx512" && !predict_rounds_as(detail::for_avx512::run_one)) return 4;

    float y[3];
    predict_without_dispatch(fast, probe.data(), y);
    if (size_without_dispatch() != sizeof fast || !are_close(trained(probe), y)) return 5;
})";

}  // namespace

TEST_CASE("a baked network runs the widest vectors that each processor has, before main and on many threads") {
    const scratch_folder folder;
    folder.write("shared.hpp", shared_header);
    folder.write("unoptimised.cpp", unoptimised_file);
    folder.write("program.cpp", dispatching_program);

    std::vector<std::string> commands{"qemu-x86_64 -cpu Nehalem ./program sse2",
                                      "qemu-x86_64 -cpu SandyBridge ./program sse2",
                                      "qemu-x86_64 -cpu Haswell ./program avx2"};
    if (processor_has("avx512vl")) commands.emplace_back("./program avx512");
    for (const std::string_view compiler : {"g++", "clang++-19"}) {
        const std::string build =
            fmt::format("{} -std=c++20 {} {}", compiler, library_include_flags(), strict_warnings);
        const command_result built =
            run(folder,
                fmt::format("{0} -c unoptimised.cpp && {0} -O2 -pthread program.cpp unoptimised.o -o program", build));
        INFO(compiler, "\n", built.err.substr(0, 3000));
        REQUIRE(built.succeeded());
        for (const std::string& command : commands) {
            CAPTURE(command);
            CHECK(run(folder, command).status == 0);
        }
    }
}

TEST_CASE("bake has only the copies of its kernels that are wider than the flags allow") {
    struct build {
        std::string_view flags;
        bool copies_for_avx2;
        bool copies_for_avx512;
    };
    const scratch_folder folder;
    folder.write("program.cpp", "#include <netbake/bake.hpp>\n");
    for (const build& each : {build{"", true, true}, build{"-march=x86-64-v3", false, true},
                              build{"-march=x86-64-v4", false, false}, build{"-DNETBAKE_NO_DISPATCH", false, false}}) {
        CAPTURE(each.flags);
        const command_result text =
            run(folder, fmt::format("g++ -std=c++20 -O2 {} {} -E -P program.cpp", library_include_flags(), each.flags));
        REQUIRE(text.succeeded());
        CHECK(contains(text.out, "for_avx2") == each.copies_for_avx2);
        CHECK(contains(text.out, "for_avx512") == each.copies_for_avx512);
        CHECK(contains(text.out, "__builtin_cpu_supports") == each.copies_for_avx512);
    }
}
#endif
