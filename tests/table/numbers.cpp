/// A cell is read as the nearest double, or refused.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <random>

#include "table/cell.hpp"
#include "table/reading.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

namespace {

std::string table_with(const std::string& cell) { return "x;y\n" + cell + ";1\n"; }

/// A number whose digits and exponent each may lie far outside the range of a double, and may cancel.
std::string extreme_number(std::mt19937_64& random) {
    const auto below = [&](std::size_t limit) { return static_cast<std::size_t>(random() % limit); };
    const auto any_of = [&](const words& choices) { return choices[below(choices.size())]; };
    const std::string zeros(below(2) == 0 ? below(3) : below(700), '0');

    std::string text = any_of({"", "-", "+"});
    text += any_of({"17" + zeros, "0017" + zeros + ".5", "0." + zeros + "17", "." + zeros + "17", "0." + zeros});
    if (below(5) == 0) return text;
    text += any_of({"e", "E"});
    text += any_of({"", "-", "+"});
    return text + std::to_string(below(10) == 0 ? random() : below(1100));
}

}  // namespace

TEST_CASE("every double survives, with either decimal mark") {
    std::mt19937_64 random(1);
    values expected;
    std::string text = "x;y\n";
    while (expected.size() < 5000) {
        const auto value = std::bit_cast<double>(random());
        if (!std::isfinite(value)) continue;
        expected.push_back(value);
        text += fmt::format("{};1\n", value);
    }
    CHECK(read(text).inputs == expected);
    std::ranges::replace(text, '.', ',');
    CHECK(read(text).inputs == expected);
}

TEST_CASE("a number that is too large for a double is refused") {
    const std::string zeros(400, '0');
    for (const std::string& cell : words{"-inf", "1e999", "0.01e400", "-0,01E+400", "1" + zeros, "1" + zeros + "e-5",
                                         "0.01e99999999999999999999"}) {
        CAPTURE(cell);
        check_refused(table_with(cell), {"t.csv:2:", "not a finite number"});
    }
}

TEST_CASE("a number that is too small for a double is 0") {
    const std::string zeros(400, '0');
    for (const std::string& cell : words{"1e-999", "100e-400", "." + zeros + "1", "00." + zeros + "1e5",
                                         "0," + zeros + "1", "1e-99999999999999999999", "0e999"}) {
        CAPTURE(cell);
        CHECK(read(table_with(cell)).inputs == values{0});
    }
    CHECK(read(table_with("5e-324")).inputs == values{0x1p-1074});
}

TEST_CASE("numbers of every size and spelling are read as strtod reads them") {
    std::mt19937_64 random(2);
    for (int trial = 0; trial < 20'000; ++trial) {
        std::string text = extreme_number(random);
        const double expected = std::strtod(text.c_str(), nullptr);
        const bool ends_in_mark = text.back() == '.';
        if (trial % 2 == 1 && !ends_in_mark) std::ranges::replace(text, '.', ',');
        CAPTURE(text);
        const std::optional<double> value = tables::number_in(text);
        REQUIRE(value.has_value());
        REQUIRE(std::bit_cast<std::uint64_t>(*value) == std::bit_cast<std::uint64_t>(expected));
    }
}
