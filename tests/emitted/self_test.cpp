// A self-test must notice any flipped bit of the weights in the built program, however well that was optimised.

#include <bit>
#include <cstring>

#include "formats.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

namespace {

struct language_case {
    std::string header;
    std::string call;
    std::vector<std::string> compilers;
};

const std::array languages{
    language_case{
        "m.hpp", "m::self_test", {"g++ -O3 -x c++", "clang++-19 -O2 -x c++", "g++ -O2 -ffast-math -flto -x c++"}},
    language_case{"m.h", "m_self_test", {"gcc -O3 -x c", "clang-19 -O2 -x c", "clang-19 -O3 -ffast-math -x c"}},
};

template <class Number>
std::string bytes_of_number(Number value) {
    const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    return {bytes.begin(), bytes.end()};
}

/// Flips the lowest bit of each copy of the pattern in turn. Returns how many copies there were.
std::size_t check_each_copy_matters(const session& user, const std::string& pattern) {
    const std::string intact = user.read("program");
    std::size_t copies = 0;
    for (std::size_t at = intact.find(pattern); at != intact.npos; at = intact.find(pattern, at + 1)) {
        std::string damaged = intact;
        damaged[at] ^= 1;
        user.write("damaged", damaged);
        CHECK(user.shell("chmod +x damaged && ./damaged").status == 7);
        ++copies;
    }
    return copies;
}

void check_notices(const model& source, const save_options& options, const std::vector<std::string>& patterns) {
    const session user;
    for (const auto& [header, call, compilers] : languages) {
        save(source, user / header, options);
        user.write("main.txt",
                   fmt::format("#include \"{}\"\nint main(void) {{ return {}() ? 0 : 7; }}\n", header, call));
        for (const std::string& compiler : compilers) {
            CAPTURE(compiler);
            user.succeed(compiler + " main.txt -o program && ./program");
            for (const std::string& pattern : patterns) CHECK(check_each_copy_matters(user, pattern) > 0);
        }
    }
}

/// Small enough for a compiler to work out the whole of it. One weight is a zero with a sign.
model tiny_model() {
    graph network(2);
    network.append(affine_op{{1234.5625, 0}, {1, 1}, {0, 0}}, 2);
    network.append(dense_op{{0.7654321F, -0.0}, {0.3456789F}}, 1);
    return {.network = network, .input_ranges = {{1234, 1235.125}, {0, 1}}};
}

}  // namespace

TEST_CASE("one flipped bit of a weight or a bias fails the self-test") {
    check_notices(tiny_model(), {}, {bytes_of_number(0.7654321F), bytes_of_number(0.3456789F)});
}

TEST_CASE("so does one in plain code") {
    check_notices(tiny_model(), {.calls = call_set{.self_test = true}, .plain = true}, {bytes_of_number(0.7654321F)});
}

TEST_CASE("the files of a C program share their weights, so a self-test in one covers the calls in another") {
    const session user;
    save(tiny_model(), user / "m.h");
    user.write("other.c", "#include \"m.h\"\nvoid run(const float* x, float* y) { m_predict(x, y); }\n");
    user.write("main.c", R"(#include "m.h"
void run(const float* x, float* y);
int main(void) {
    float x[2] = {1234, 0};
    run(x, x);
    return m_self_test() ? 0 : 7;
})");
    for (const char* compiler : {"gcc -O2", "clang-19 -O2", "g++ -O2 -x c++"}) {
        CAPTURE(compiler);
        user.succeed(fmt::format("{} -Wl,--gc-sections other.c main.c -o program && ./program", compiler));
        CHECK(check_each_copy_matters(user, bytes_of_number(0.7654321F)) == 1);
    }
}

TEST_CASE("so does one in an integer program's scales") {
    const save_options options{.integers = integer_width::int16};
    const program code = compile_program(tiny_model(), {.integers = options.integers});
    const auto& numbers = std::get<fixed_encoding>(code.layers.front()->encoding);
    check_notices(tiny_model(), options,
                  {bytes_of_number(numbers.factor.front()),
                   bytes_of_number(static_cast<float>(code.arrays.back().values.front()))});
}

TEST_CASE("a model that has no finite output for any row that is tried still checks its weights") {
    graph network(1);
    network.append(dense_op{{0.7654321F}, {-100}}, 1);
    network.append(function_op{function::sqrt}, 1);
    check_notices({network}, {}, {bytes_of_number(0.7654321F)});
}
