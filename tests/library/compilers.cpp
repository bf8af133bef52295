// What GCC and Clang make of the library: their limits on constants, their messages and their machine code.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

#include "support/shell.hpp"

using namespace netbake::testing;

namespace {

constexpr std::string_view prelude = R"(
#include <netbake/netbake.hpp>
using namespace netbake;
using gate = network<double, input<2>, dense<4, tansig>, dense<1, logsig>>;
constexpr std::array<gate::sample, 4> table{{{{0, 0}, {0}}, {{0, 1}, {1}}, {{1, 0}, {1}}, {{1, 1}, {0}}}};
)";

const std::array<std::string, 2> compilers{"g++", "clang++-19"};

std::string flags(std::string_view more) { return fmt::format("-std=c++20 {} {}", library_include_flags(), more); }

std::string first_error(const std::string& diagnostics) {
    const std::size_t start = diagnostics.find("error:");
    if (start == diagnostics.npos) return "";
    return diagnostics.substr(start, diagnostics.find('\n', start) - start);
}

}  // namespace

TEST_CASE("the compiler trains XOR within its default limits") {
    const std::string source = std::string(prelude) + R"(
        constexpr auto fit = train(gate::random(1), table, trainlm{.mu = 0.01}, {.epochs = 50, .goal = 1e-3});
        static_assert(fit.net({0, 1})[0] > 0.8 && fit.stopped_by == stop_reason::goal);
        constexpr auto fast = bake(fit.net);
        static_assert(fast({0, 0})[0] < 0.2 && fast({1, 0})[0] > 0.8 && fast({1, 1})[0] < 0.2);

        constexpr auto slow = train(gate::random(1), table, online{.lr = 1}, {.goal = 0.05});
        static_assert(slow.stopped_by == stop_reason::goal && slow.net({0, 1})[0] > 0.8 && slow.net({1, 1})[0] < 0.2);
    )";
    for (const std::string& compiler : compilers) {
        const auto result = compile({}, source, flags(fmt::format("-fsyntax-only {}", strict_warnings)), compiler);
        CHECK_MESSAGE(result.succeeded(), compiler, ": ", result.err);
    }
}

// GCC has room for more, and would take far longer to show it.
TEST_CASE("with Clang one constant holds the epochs that the manual promises") {
    const std::string source = std::string(prelude) + R"(
        static_assert(train(gate::random(1), table, online{.lr = 0.5}, {.epochs = 1600}).epochs == 1600);
        static_assert(train(gate::random(1), table, trainlm{.mu = 1e4, .mu_dec = 1}, {.epochs = 100}).epochs == 100);
    )";
    const auto result = compile({}, source, flags("-fsyntax-only"), "clang++-19");
    CHECK_MESSAGE(result.succeeded(), result.err);
}

TEST_CASE("misuse fails to compile, and the first error says why") {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {"auto y = gate{}({1.0});", "wrong number of values"},
        {"auto y = bake(gate{})({1, 2, 3});", "wrong number of values"},
        {"gate net{{0.1, 0.2}};", "wrong number of values"},
        {"gate::sample s{{0, 1}, {1, 0}};", "wrong number of values"},
        {"auto net = gate::random(1, {{0, 1}});", "wrong number of values"},
        {"network<int, input<1>, dense<1>> net;", "float or double"},
        {"network<float, input<1>> net;", "at least one dense layer"},
        {"network<float, dense<2>, dense<1>> net;", "starts with input<N>"},
        {"network<float, input<2>, input<1>> net;", "after input<N> is a dense"},
        {"network<float, input<0>, dense<1>> net;", "at least one input"},
        {"network<float, input<1>, dense<0>> net;", "at least one neuron"},
        {"network<float, input<1>, dense<1, no_bias>> net;", "second argument of dense"},
        {"network<float, input<1>, dense<1, relu, bool>> net;", "third argument of dense"},
        {"network<float, input<1>, dense<2, softmax>, dense<1>> net;", "softmax can only be the last"},
        {"auto fit = train(network<double, input<3>, dense<1>>{}, table);", "samples do not fit"},
        {"auto fit = train(gate{}, table, stop_rules{});", "third argument of train"},
        {"auto fit = train(gate{}, table, online{}, {}, 5);", "options of train are"},
        {"std::array<sample<double, 3, 1>, 1> v; auto fit = train(gate{}, table, online{}, {}, validate_on(v));",
         "samples do not fit"},
        {"double w[8]; auto fit = train(gate{}, table, online{}, {}, in_workspace(w));", "workspace is too small"},
        {"float w[9999]; auto fit = train(gate{}, table, online{}, {}, in_workspace(w));", "network's own scalar type"},
        {"auto fit = train(network<double, input<2>, dense<300>, dense<1>>{}, table);", "too much stack"},
        {"auto fit = train(network<double, input<2>, dense<1, softmax>>{}, table, trainbr{});", "only for squared"},
        {"auto y = scaled_network<gate>{}({1.0});", "wrong number of values"},
        {"auto fit = train(scaled_network<fitnet<3>>{}, table);", "samples do not fit"},
    };
    // Precompiling the prelude halves the time of each case.
    const scratch_folder folder;
    folder.write("prelude.hpp", prelude);
    REQUIRE(run(folder, fmt::format("{} {} -x c++-header prelude.hpp -o prelude.hpp.gch",
                                    shell_word(default_compiler()), flags("")))
                .succeeded());
    for (const auto& [source, message] : cases) {
        const std::string error = first_error(compile(folder, source, flags("-fsyntax-only -include prelude.hpp")).err);
        INFO(std::string(source), "\n", error);
        CHECK((contains(error, "netbake: ") && contains(error, message)));
    }
}

TEST_CASE("softmax targets that are not probabilities stop a constant evaluation, and the error says why") {
    const std::string source = std::string(prelude) + R"(
        constexpr std::array<sample<double, 1, 2>, 2> signs{{{{0}, {1, -1}}, {{1}, {-1, 1}}}};
        constexpr auto fit = train(network<double, input<1>, dense<2, softmax>>::random(1), signs, online{});
    )";
    for (const std::string& compiler : compilers) {
        const auto result = compile({}, source, flags("-fsyntax-only"), compiler);
        CHECK_FALSE(result.succeeded());
        CHECK_MESSAGE(contains(result.err, "softmax_targets_must_be_probabilities"), compiler, ": ", result.err);
    }
}

TEST_CASE("under -ffast-math a baked scaling still subtracts its offset first") {
    constexpr std::string_view source = R"(
        #include <netbake/bake_scaled.hpp>
        using namespace netbake;
        using line = network<float, input<1>, dense<1>>;
        constexpr std::array<line::sample, 2> ends{{{{736787}, {0}}, {{736794}, {7}}}};
        constexpr auto fast = bake(scaled_network(line{{1, 0}}, mapminmax(ends)));
        int main(int count, char**) {
            float x[40], y[40];
            for (int k = 0; k < 40; ++k) x[k] = 736787 + static_cast<float>(k * count % 8);
            fast.predict_batch(x, y, 40);
            for (int k = 0; k < 40; ++k) {
                const auto wanted = static_cast<float>(k % 8);
                if (std::abs(y[k] - wanted) > 1e-5F || std::abs(fast({x[k]})[0] - wanted) > 1e-5F) return 1;
            }
        }
    )";
    for (const std::string& compiler : compilers) {
        const auto result = compile_and_run({}, source, flags("-O2 -ffast-math"), compiler);
        CHECK_MESSAGE(result.succeeded(), compiler, ": ", result.err);
    }
}

#if defined(__x86_64__)
TEST_CASE("at -O2 a 2-3-1 network runs and learns in straight-line code") {
    constexpr std::string_view source = R"(
        #include <netbake/network.hpp>
        using namespace netbake;
        template <class T> using small = network<T, input<2>, dense<3, tansig>, dense<1, logsig>>;
        double forward(const small<double>& net, double a, double b) { return net({a, b})[0]; }
        float forward(const small<float>& net, float a, float b) { return net({a, b})[0]; }
        void step(small<double>& net, const small<double>::sample& s) { learn(net, s, 0.1); }
        void step(small<float>& net, const small<float>::sample& s) { learn(net, s, 0.1F); }
    )";
    for (const std::string& compiler : compilers) {
        const scratch_folder folder;
        REQUIRE(compile(folder, source, flags("-O2 -c -fno-stack-protector"), compiler).succeeded());
        std::istringstream listing(run(folder, "objdump -d --no-show-raw-insn program").out);
        std::size_t functions = 0;
        for (std::string line; std::getline(listing, line);) {
            INFO(compiler, ": ", line);
            if (line.ends_with(">:")) ++functions;
            CHECK_FALSE((contains(line, "\tcall") || contains(line, "\tj") || contains(line, "\trep ")));
        }
        CHECK(functions == 4);
    }
}
#endif
