// The text of an emitted header: its literals, its names, and how it lives beside other code.

#include <cmath>
#include <limits>

#include "formats.hpp"
#include "source/header.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

/// y[n] = weights[n] * x
model multiples(const std::vector<double>& weights) {
    graph network(1);
    network.append(dense_op{weights, {}}, weights.size());
    return {network};
}

std::string strict(std::string_view flags = "") { return fmt::format("-std=c++17 {} {}", strict_warnings, flags); }

void check_runs(const scratch_folder& folder, const std::string& source, std::string_view flags = "",
                const std::string& compiler = default_compiler()) {
    const command_result program = compile_and_run(folder, source, strict(flags), compiler);
    INFO(program.err.substr(0, 3000));
    CHECK(program.status == 0);
}

}  // namespace

TEST_CASE("weights are bit-identical once compiled") {
    const scratch_folder folder;
    const model source = multiples({21, 0, -0.0, 1e10, 1e-30, 1 + 0x1p-23, std::numeric_limits<float>::max(), 1e-45});
    save(source, folder / "single.hpp");
    save(source, folder / "twice.hpp", {.number_type = precision::f64});
    check_runs(folder, R"(
#include <cstring>
#include "single.hpp"
#include "twice.hpp"
template <class T>
bool holds_the_weights(const T* stored) {
    const double weights[]{21, 0, -0.0, 1e10, 1e-30, 0x1.000002p0, 0x1.fffffep127, 1e-45};
    for (std::size_t n = 0; n < 8; ++n) {
        const T expected = static_cast<T>(weights[n]);
        if (std::memcmp(&stored[n], &expected, sizeof expected) != 0) return false;
    }
    return true;
}
int main() {
    return !(holds_the_weights(single::stored::layer1_weights) && holds_the_weights(twice::stored::layer1_weights) &&
             single::self_test() && twice::self_test());
})");
}

TEST_CASE("a weight that the precision cannot hold is refused with its layer") {
    for (const double weight : {std::numeric_limits<double>::quiet_NaN(), -HUGE_VAL, 1e39}) {
        model source = multiples({1});
        source.network.append(dense_op{{weight}, {}}, 1);
        check_says(failure_of([&] { compile(source, {}); }), "layer 2 holds");
    }
    CHECK(failure_of([] { compile(multiples({1e39}), {.number_type = precision::f64}); }).empty());
}

TEST_CASE("a function's constant that the precision cannot hold is refused") {
    const scratch_folder folder;
    graph network(1);
    network.append(activation_op{activation::leaky_relu, 1e60}, 1);
    check_says(failure_of([&] { save({network}, folder / "m.h"); }), "too large for a float");
}

TEST_CASE("any name of a model or a column compiles, and stays as it was in the lists of names") {
    const scratch_folder folder;
    std::string program = "#include <cmath>\n#include <cstdio>\n#include <string_view>\n";
    int files = 0;
    for (const char* name : {"dense/x:0", "2nd", "int", "sin", "main", "std", "detail", "größe", "EOF"}) {
        const std::string file = fmt::format("{}.hpp", ++files);
        save(multiples({1.0 * files}), folder / file, {.name = name});
        program += fmt::format("#include \"{}\"\nstatic_assert({}::predict({{1}})[0] == {});\n", file,
                               model_identifier(name), files);
    }
    model named = multiples({1, 2, 3, 4, 5, 6, 7});
    named.outputs = {{"a b"}, {"a-b"}, {"a_b_2"}, {"int"}, {"2nd"}, {"\"*/\n?\?/\\"}, {"@name@ µ"}};
    named.training = {{"note", "one\ntwo\\"}};
    save(named, folder / "named.hpp");
    program += R"(#include "named.hpp"
using namespace named::output;
static_assert(a_b == 0 && a_b_2 == 1 && a_b_2_2 == 2 && int_value == 3 && value_2nd == 4);
static_assert(std::string_view(named::output_names[5]) == "\"*/\n?\?/\\");
static_assert(std::string_view(named::output_names[6]) == "@name@ µ");
int main() {})";
    for (const char* compiler : {"g++", "clang++-19"}) check_runs(folder, program, "", compiler);
}

TEST_CASE("two models of the same name never stand in for each other") {
    const scratch_folder folder;
    save(multiples({1}), folder / "a-b.hpp");
    save(multiples({2}), folder / "a_b.hpp");
    const std::string call = "float twice(float x) { return a_b::predict({x})[0]; }\n";
    folder.write("other.cpp", "#include \"a_b.hpp\"\n" + call);
    check_runs(folder, R"(
#include "a-b.hpp"
#include "a-b.hpp"
float twice(float x);
int main(int one, char**) { return !(a_b::predict({float(one)})[0] == 1 && twice(1) == 2); })",
               "other.cpp");
    check_says(compile(folder, "#include \"a-b.hpp\"\n#include \"a_b.hpp\"\n" + call, "-fsyntax-only").err,
               "ambiguous");
}

TEST_CASE("files built for different instruction sets share no code" *
          doctest::skip(!run({}, "grep -qw avx2 /proc/cpuinfo").succeeded())) {
    const session user;
    save(multiples({1}), user / "once.hpp");
    save(multiples({2}), user / "twice.hpp");
    const std::string both = R"(
#include "once.hpp"
#include "twice.hpp"
static bool is_right(float x) { return once::predict({x})[0] == 3 && twice::predict({x})[0] == 6; }
)";
    user.write("fast.cpp", both + "bool fast(float x) { return is_right(x); }");
    user.write("base.cpp", both + "bool fast(float x);\nint main() { return !(is_right(3) && fast(3)); }");
    user.succeed("g++ -c -mavx2 fast.cpp && g++ -c base.cpp && g++ fast.o base.o && ./a.out");
    const std::string shared = user.succeed(
                                       "for o in fast base; do nm -C --extern-only $o.o | grep -E ' [TUW] ' | cut "
                                       "-c20- | sort -u; done | sort | uniq -d")
                                   .out;
    check_says(shared, "fast(float)");
    for (const char* name : {"once::", "twice::"}) CHECK_FALSE(contains(shared, name));
}

TEST_CASE("a brace list of the wrong length does not compile") {
    const scratch_folder folder;
    save({with_random_layers(graph(3), {{1}})}, folder / "m.hpp");
    for (const char* list : {"{1}", "{1, 2}", "{{1, 2}}", "{1, 2, 3, 4}"}) {
        const std::string source = fmt::format("#include \"m.hpp\"\nauto y = m::predict({});", list);
        check_says(compile(folder, source, strict("-fsyntax-only")).err, "m::predict takes exactly 3 inputs");
    }
}

TEST_CASE("a classifier has its labels and a value for each category of a text input, the same on every run") {
    const session user;
    std::string table = "size,skin,fruit\n";
    for (int row = 0; row < 30; ++row) {
        table += fmt::format("{0},rough,orange\n{0},smooth,apple\n{1},smooth,water melon\n", 5 + row % 5, 25 + row % 7);
    }
    user.write("fruit.csv", table);
    user.succeed("mkdir again; for to in . again; do netbake train fruit.csv --epochs 30 -o $to/fruit.hpp; done");
    CHECK(user.read("fruit.hpp") == user.read("again/fruit.hpp"));
    check_runs(user, R"(
#include <string_view>
#include "fruit.hpp"
constexpr std::size_t classify(float size, std::size_t skin) {
    std::array<float, 3> x{};
    x[fruit::input::size] = size;
    x[skin] = 1;
    return fruit::likeliest(fruit::predict(x));
}
static_assert(classify(7, fruit::input::skin_rough) == fruit::label::orange);
static_assert(classify(7, fruit::input::skin_smooth) == fruit::label::apple);
static_assert(std::string_view(fruit::labels[classify(28, fruit::input::skin_smooth)]) == "water melon");
static_assert(std::string_view(fruit::input_names[fruit::input::skin_rough]) == "skin=rough");
int main() { return !fruit::self_test(); })");
}

TEST_CASE("predict_batch takes a constant row count without a warning") {
    const scratch_folder folder;
    // GCC specializes a function for a count only if all its calls agree, so each count gets its own model.
    std::string program;
    for (const std::size_t hidden : {10U, 170U}) {
        for (const int rows : {24, 96, 100}) {
            const std::string name = fmt::format("m{}_{}", hidden, rows);
            save({with_random_layers(graph(8), {{hidden, activation::tansig}, {1}})}, folder / (name + ".hpp"));
            program += fmt::format(
                "#include \"{0}.hpp\"\nfloat x{0}[800], y{0}[100];\n"
                "void run_{0}() {{ {0}::predict_batch(x{0}, y{0}, {1}); }}\n",
                name, rows);
        }
    }
    check_runs(folder, program + "int main() {}", "-O2", "g++");
}

TEST_CASE("the Jacobian and in_range are in the user's units") {
    const scratch_folder folder;
    graph network(1);
    network.append(affine_op{{0}, {0.2}, {-1}}, 1);
    network.append(dense_op{{1}, {}}, 1);
    network.append(affine_op{{-1}, {50}, {100}}, 1);
    save({.network = network, .input_ranges = {{0.1, 10}}}, folder / "m.hpp");
    check_runs(folder, R"(
#include "m.hpp"
constexpr bool within(float x) { return m::in_range(&x); }
static_assert(within(0.1f) && within(10) && !within(0.0999f) && !within(10.001f));
int main() {
    float x = 2.5f, y = 0, slope = 0;
    m::jacobian(&x, &y, &slope);
    return !(y == 125 && slope == 10 && !within(__builtin_nanf("")));
})");
}

TEST_CASE("a model that ignores its input, or only passes it on, compiles without a warning in every style") {
    const session user;
    graph constant(2);
    constant.add(constant_op{{3, 4}}, {}, 2);
    const call_set calls{.batch = true, .jacobian = true, .self_test = true};
    for (const graph& network : {constant, graph(2)}) {
        for (const bool plain : {false, true}) {
            for (const char* file : {"m.hpp", "m.h"}) save({network}, user / file, {.calls = calls, .plain = plain});
            const std::string program =
                "#include \"m.hpp\"\n#include \"m.h\"\n"
                "int main() { return !(m::self_test() && m_self_test()); }";
            for (const char* compiler : {"g++", "clang++-19"}) check_runs(user, program, "-O2", compiler);
        }
    }
}

TEST_CASE("a call that the model cannot have is refused") {
    const model source = multiples({1});
    check_says(failure_of([&] { compile(source, {.calls = call_set{.in_range = true}}); }), "this model has none");
    const compile_options with_jacobian{.integers = integer_width::int8, .calls = call_set{.jacobian = true}};
    check_says(failure_of([&] { compile(source, with_jacobian); }), "has no jacobian");
}

TEST_CASE("a constant column that no float can hold makes the model double") {
    const session user;
    user.succeed("sed -i '1s/^/serial,/; 2,$s/^/1e300,/' pump.csv && netbake train pump.csv --epochs 5 -o m.hpp");
    check_says(user.read("m.hpp"), "using scalar = double;");
}
