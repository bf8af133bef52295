#pragma once

/// Building a header m.h or m.hpp for a processor, and running it there.

#include <bit>

#include "source/literals.hpp"
#include "tool/session.hpp"

namespace netbake::testing {

struct target {
    std::string compiler, run = "./program";
    bool is_cpp = false;
};

inline const std::string strict_c =
    "-std=c99 -Wall -Wextra -Wpedantic -Wdouble-promotion -Wconversion -Wshadow -Werror";
inline const std::string m4_flags = "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16";

/// Nothing is linked but the compiler's own support library, and for C++ the C library's memset.
inline target cortex_m(const std::string& flags, std::string_view board, bool is_cpp = false) {
    return {
        fmt::format(
            "f() {{ arm-none-eabi-gcc {0} -c -ffreestanding {1}/board.c && arm-none-eabi-gcc {0} {2} -nostdlib -I{1} "
            "-T {1}/mps2.ld \"$@\" -x none board.o {3} -lgcc; }}; f",
            flags, shell_word(NETBAKE_SOURCE_DIR "/examples/cortex_m"),
            is_cpp ? "-x c++ -std=c++17 -fno-exceptions -Wall -Werror" : strict_c + " -ffreestanding",
            is_cpp ? "-lc" : ""),
        fmt::format("qemu-system-arm -M {} -display none -semihosting -kernel program", board), is_cpp};
}

inline const target host_c{"gcc -O2 -march=native " + strict_c};
inline const target m4 = cortex_m("-O2 " + m4_flags, "mps2-an386"), m3 = cortex_m("-Os -mcpu=cortex-m3", "mps2-an385");
inline const target m4_cpp = cortex_m("-O2 " + m4_flags, "mps2-an386", true);
inline const target atmega328p{"avr-gcc -Os -mmcu=atmega328p " + strict_c, "simavr -m atmega328p -f 16000000 program"};

/// The outputs for the rows, once the self-test has passed.
inline std::vector<double> run_on(const session& user, const target& where, std::span<const double> rows,
                                  std::string_view flags = "") {
    constexpr std::string_view as_in_c = R"(#include "m.hpp"
using m_scalar = m::scalar;
constexpr std::size_t m_input_count = m::input_count, m_output_count = m::output_count;
constexpr auto m_self_test = m::self_test;
constexpr auto m_predict_batch = m::predict_batch;)";
    user.write("program.c", fmt::format("{}\nstatic const m_scalar inputs[{}] = {};\n#include \"{}\"\n",
                                        where.is_cpp ? as_in_c : R"(#include "m.h")", rows.size(),
                                        generator::array_values(
                                            "", {"", generator::element_type::f32, {rows.begin(), rows.end()}}, true),
                                        NETBAKE_SOURCE_DIR "/tests/firmware/driver.c.in"));
    const command_result result = user.succeed(fmt::format(
        "{} {} program.c -o program && timeout 60 {} 2>&1 | sed 's/\\x1b[[0-9;]*m//g' | grep -oE '^-?[0-9]+'",
        where.compiler, flags, where.run));
    std::vector<double> numbers = numbers_in('\n' + result.out);
    REQUIRE(numbers.at(0) == 1);
    numbers.erase(numbers.begin());
    for (double& bits : numbers) bits = std::bit_cast<float>(static_cast<std::int32_t>(bits));
    return numbers;
}

}  // namespace netbake::testing
