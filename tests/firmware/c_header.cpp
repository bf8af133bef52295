// The C header on hosts and on emulated microcontrollers.

#include "firmware/targets.hpp"
#include "formats.hpp"
#include "model/names.hpp"
#include "support/model_program.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

void check_with_jacobian(const graph& network, const std::vector<target>& targets,
                         precision number_type = precision::f32) {
    const session user;
    save({network}, user / "m.h", {.number_type = number_type});
    const std::vector<double> x = random_values(3 * network.input_count(), 5), slopes = reference_slopes(network, x);
    std::vector<double> expected = reference_outputs(network, x);
    expected.insert(expected.end(), slopes.begin(), slopes.end());
    for (const target& where : targets) {
        CAPTURE(where.compiler);
        CHECK(largest_difference(run_on(user, where, x, "-DWITH_JACOBIAN"), expected) <
              (number_type == precision::f32 ? 2e-5 : 2e-7));
    }
}

std::size_t number_from(const session& user, std::string_view command) { return std::stoul(user.succeed(command).out); }

}  // namespace

TEST_CASE("C matches the reference for every kind of step") {
    const target sanitized{"clang-19 -O1 -fsanitize=address,undefined -fno-sanitize-recover=all " + strict_c};
    check_with_jacobian(network_of_every_step(),
                        {host_c, sanitized, m4, m3, {"g++ -x c++ -Wall -Wextra -Wpedantic -Werror"}});
    check_with_jacobian(network_of_every_step(), {{"gcc -O2 -std=c99 -Wall -Wextra -Wpedantic -Werror"}},
                        precision::f64);
}

TEST_CASE("C matches the reference for every activation and many sizes of tile") {
    graph network(3);
    network.append(affine_op{{70, 0, -9}, {0.01, 1, 0.2}, {0.5, 0, -1}}, 3);
    std::size_t neurons = 1;
    for (const activation function : all_activations)
        network = with_random_layers(network, {{neurons = (neurons * 7 + 4) % 27 + 2, function, neurons % 3 != 0}});
    check_with_jacobian(network, {host_c, m4, {"gcc -O3 -ffast-math " + strict_c}});
    check_with_jacobian(network, {{"gcc -std=c99"}}, precision::f64);
}

TEST_CASE("every activation is right in C under -ffast-math, up to the largest floats") {
    const std::vector<double> x{-1, 0.5, 0, -3, 20, -20, 1e10, -1e10, 3e38, -3e38};
    model_program headers(language::c);
    for (const activation function : netbake::all_activations) {
        graph network(1);
        network.append(activation_op{function}, 1);
        // The sine of a huge float is no test of anything.
        const std::size_t count = function == activation::sine ? 6 : x.size();
        headers.add({network}, {}, {x.begin(), x.begin() + static_cast<std::ptrdiff_t>(count)});
    }
    for (const char* compiler : {"gcc", "clang-19"}) {
        for (const char* flags : {"-O2 -ffast-math", "-O3 -march=native -ffast-math"}) {
            for (const model_program::entry& each : headers.run({compiler, flags})) {
                INFO(std::string(compiler), " ", std::string(flags));
                CHECK(largest_difference(each.outputs, reference_outputs(each.source.network, each.rows)) < 1e-6);
            }
        }
    }
}

TEST_CASE("norms neither overflow nor underflow in C") {
    graph network(2);
    network.append(norm_op{0, false}, 2);
    model_program headers(language::c);
    for (const bool plain : {false, true}) headers.add({network}, {.plain = plain}, {3e-25, 4e-25, 3e30, 4e30});
    for (const model_program::entry& each : headers.run({"gcc", "-O2"})) {
        CHECK(largest_difference(each.outputs, repeated({0.6 * std::sqrt(2), 0.8 * std::sqrt(2)}, 4)) < 1e-6);
    }
}

TEST_CASE("the C++ header is right on a Cortex-M4") {
    const session user;
    const graph network = with_random_layers(graph(13), {{35, activation::tansig}, {18, activation::relu}, {2}});
    save({network}, user / "m.hpp");
    const std::vector<double> x = random_values(39, 5);
    CHECK(largest_difference(run_on(user, m4_cpp, x), reference_outputs(network, x)) < 1e-5);
}

TEST_CASE("an ATmega328P keeps the weights out of its RAM, which they would overflow") {
    const session user;
    const graph network = with_random_layers(graph(8), {{64, activation::tansig}, {4}});
    save({network}, user / "m.h");
    const std::vector<double> x = random_values(8, 5);
    CHECK(largest_difference(run_on(user, atmega328p, x), reference_outputs(network, x)) < 1e-5);
    CHECK(number_from(user, "avr-size program | awk 'NR == 2 {print $2 + $3}'") <= x.size() * sizeof(float));
}

TEST_CASE("names and labels are carried into C, and two models share a file") {
    const session user;
    model named{with_random_layers(graph(2), {{2, activation::softmax}}),
                {{"count"}, {"baked_*/\n"}},
                {{"kind", {"int", "2nd"}}},
                {{0, 1}, {0, 1}}};
    save(named, user / "main.h");
    save(named, user / "other.h", {.tolerance = 0.1, .integers = integer_width::int16});
    user.write("program.c", R"(#include <string.h>
#include "main.h"
#include "other.h"
int main(void) {
    const float x[] = {0.5f, 2}, y[] = {0.2f, 0.8f};
    return !(main_model_likeliest(y) == other_label_value_2nd && !other_in_range(x) && other_in_range(y) &&
             other_input_count_ == 0 && strcmp(main_model_input_names[1], "baked_*/\n") == 0 && main_model_self_test());
})");
    user.succeed(host_c.compiler + " program.c && ./a.out");
}

TEST_CASE("the Arduino sketch compiles against the AVR core") {
    const session user;
    user.succeed("netbake train pump.csv --epochs 5 --restarts 1 --precision int16 -o pump.h");
    user.succeed(
        fmt::format("avr-g++ -Os -std=gnu++11 -mmcu=atmega328p -DF_CPU=16000000L -DDECIMAL_DIG=9 -Wall -Werror -I. "
                    "-I{0}/cores/arduino "
                    "-I{0}/variants/standard -include Arduino.h -x c++ -c {1}",
                    "/usr/share/arduino/hardware/arduino/avr",
                    shell_word(NETBAKE_SOURCE_DIR "/examples/arduino/pump_monitor/pump_monitor.ino")));
}
