// Integer headers: the same bits everywhere, and accuracy close to what the width allows.

#include "firmware/targets.hpp"
#include "formats.hpp"
#include "model/names.hpp"
#include "program/interpreter.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

const target sanitized{"gcc -O1 -fsanitize=address,undefined -fno-sanitize-recover=all " + strict_c};
const target host_cpp{fmt::format("clang++-19 -x c++ -std=c++17 -O2 -march=native {}", strict_warnings), "./program",
                      true};

std::vector<double> in_integers(const model& source, integer_width width, std::span<const double> rows) {
    return run(compile_program(source, {.integers = width}), rows);
}

}  // namespace

TEST_CASE("integers give the same bits on every target and in the tool") {
    const session user;
    const graph hidden =
        with_random_layers(graph(5), {{9, activation::tansig}, {7, activation::relu}, {2}, {6, activation::silu}});
    std::vector<double> x = random_values(15, 5);
    x.insert(x.end(), {1e30, -1e30, 0, 7, -7});
    std::string table = "a,b,c,d,e\n";
    for (std::size_t k = 0; k < x.size(); ++k) table += fmt::format("{}{}", x[k], k % 5 == 4 ? '\n' : ',');
    user.write("x.csv", table);
    for (const activation last : {activation::purelin, activation::softmax}) {
        save(with_unit_ranges(with_random_layers(hidden, {{3, last}})), user / "m.json");
        for (const char* width : {"int16", "int8"}) {
            CAPTURE(width);
            user.succeed(fmt::format("netbake generate m.json --precision {} -o m.h -o m.hpp", width));
            const auto expected =
                numbers_in(user.succeed(fmt::format("netbake predict m.json x.csv --precision {}", width)).out);
            for (const target& where : last == activation::softmax
                                           ? std::vector{sanitized, m4_cpp, atmega328p}
                                           : std::vector{host_c, host_cpp, m4, m3, atmega328p}) {
                CAPTURE(where.compiler);
                CHECK(run_on(user, where, x) == expected);
            }
        }
    }
}

TEST_CASE("every activation keeps its accuracy in integers") {
    for (const activation function : all_activations) {
        const model source = with_unit_ranges(with_random_layers(
            graph(6), {{20, function == activation::softmax ? activation::relu : function}, {3, function}}));
        const std::vector<double> x = random_values(600, 9), exact = reference_outputs(source.network, x);
        CAPTURE(function);
        CHECK(largest_difference(in_integers(source, integer_width::int16, x), exact) < 1e-3);
        CHECK(largest_difference(in_integers(source, integer_width::int8, x), exact) < 0.06);
    }
}

TEST_CASE("one neuron with wide net inputs does not cost the others their accuracy") {
    const session user;
    const std::vector<operation> functions{activation_op{activation::gelu},     activation_op{activation::silu},
                                           activation_op{activation::softplus}, activation_op{activation::elu},
                                           function_op{function::gelu_tanh},    function_op{function::clip, 0, 1.3}};
    for (std::size_t k = 0; k < functions.size(); ++k) {
        graph network(1);
        network.append(dense_op{{100, 2}, {}}, 2);
        network.append(functions[k], 2);
        network.append(dense_op{{0.001, 1}, {}}, 1);
        const model source = with_unit_ranges(network);
        const std::vector<double> x = random_values(200, 9), exact = reference_outputs(network, x);
        CAPTURE(k);
        CHECK(largest_difference(in_integers(source, integer_width::int16, x), exact) < 1.5e-3);
        CHECK(largest_difference(in_integers(source, integer_width::int8, x), exact) < 0.04);
        if (k > 0) continue;
        for (const integer_width width : {integer_width::int16, integer_width::int8}) {
            save(source, user / "m.h", {.integers = width});
            const std::span few = std::span(x).first(20);
            for (const target& where : {sanitized, m4, atmega328p})
                CHECK(run_on(user, where, few) == in_integers(source, width, few));
        }
    }
}

TEST_CASE("the largest sums do not wrap, and outputs saturate") {
    constexpr std::size_t inputs = 1024;
    const session user;
    graph sums(inputs);
    sums.append(dense_op{std::vector(4 * inputs, 1.0), {}}, 4);
    std::vector<double> typical(inputs, 1.0), x;
    typical.resize(2 * inputs, -1.0);
    for (const double value : {1.0, -1.0, 1e9}) x.insert(x.end(), inputs, value);
    for (const integer_width width : {integer_width::int16, integer_width::int8}) {
        save({sums}, user / "m.h", {.typical_inputs = typical, .integers = width});
        const std::vector<double> y = run_on(user, sanitized, x);
        CHECK(y[1] == doctest::Approx(1024).epsilon(0.01));
        CHECK(y[5] == doctest::Approx(-1024).epsilon(0.01));
        CHECK(y[9] >= y[1]);
        CHECK(run_on(user, m4, x) == y);
    }
}

TEST_CASE("the integer call has no floating point, and the C++ one also runs at compile time") {
    const session user;
    user.succeed("netbake train pump.csv --epochs 20 --restarts 1 --precision int8 -o m.h -o m.hpp");
    user.write("run.c", "#include \"m.h\"\nvoid run(const m_int* x, m_int* y) { m_predict_int(x, y); }\n");
    CHECK(user.succeed("arm-none-eabi-gcc -O2 -mcpu=cortex-m3 -c run.c && arm-none-eabi-nm -u run.o").out.empty());
    user.write(
        "run.cpp",
        "#include \"m.hpp\"\nconstexpr float y = m::predict({2546, 44, 23})[0];\nstatic_assert(y > 200 && y < 250);");
    user.succeed("g++ -std=c++17 -fsyntax-only run.cpp");
}

TEST_CASE("integers compile with Clang for every Cortex-M, the M23 among them") {
    const session user;
    const model source =
        with_unit_ranges(with_random_layers(graph(5), {{9, activation::tansig}, {7, activation::relu}, {2}}));
    user.write("run.c", "#include \"m.h\"\nvoid run(const m_int* x, m_int* y) { m_predict_int(x, y); }\n");
    for (const integer_width width : {integer_width::int16, integer_width::int8}) {
        save(source, user / "m.h", {.integers = width});
        for (const char* core : {"m0", "m3", "m4", "m7", "m23", "m33", "m55"}) {
            for (const char* level : {"-O0", "-O1", "-O2", "-Oz"}) {
                user.succeed(
                    fmt::format("clang-19 --target=arm-none-eabi -mcpu=cortex-{} {} -ffreestanding {} -c run.c", core,
                                level, strict_c));
            }
        }
    }
}

TEST_CASE("what integers cannot do is refused") {
    const session user;
    user.succeed("netbake train pump.csv --epochs 20 --restarts 1 -o m.json");
    check_says(user.succeed("netbake generate m.json --precision int16 --tolerance 1 -o m.h").err, "computes in int16");
    check_says(user.shell("netbake generate m.json --precision int8 --tolerance 1 -o none.h").err,
               "more than --tolerance 1");
    CHECK_FALSE(std::filesystem::exists(user / "none.h"));
    check_says(failure_of([] {
                   compile_program(with_unit_ranges(network_of_every_step()), {.integers = integer_width::int8});
               }),
               "chain of dense layers");
    check_says(
        failure_of([] { compile_program({with_random_layers(graph(2), {{1}})}, {.integers = integer_width::int8}); }),
        "no training ranges");
}
