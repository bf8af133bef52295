// Numbers that stand for "no reading": those that are found, those that must not be, and those that the user names.

#include <cmath>
#include <functional>
#include <string>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "table/reading.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

namespace {

using cell_of_row = std::function<double(int)>;

/// Between 0 and 1, evenly and in no order.
double uniform(int row) { return std::fmod((row + 1) * 0.6180339887, 1); }

std::string table_with(const cell_of_row& x, int rows = 300) {
    return "x,y\n" + rows_of(rows, [&](int row) { return fmt::format("{},{}\n", x(row), row % 47 + 0.5); });
}

/// `value` in every so-manieth row, among readings from -10 to 40.
cell_of_row every(int period, double value) {
    return [=](int row) { return row % period == 0 ? value : 50 * uniform(row) - 10; };
}

column_choice with_missing(const words& given) { return {.missing = parse_missing_values(given)}; }

}  // namespace

TEST_CASE("sentinels are left out and counted, be it one cell or a third of the column") {
    for (const double value : {-999.0, -9999.0, 9999.0, 99999.0, 65535.0, -32768.0, -999.25, 1e30, -3.4e38}) {
        for (const int count : {1, 5, 100}) {
            CAPTURE(value);
            const dataset data = read(table_with(every(300 / count, value)));
            CHECK(static_cast<int>(data.rows) == 300 - count);
            CHECK(contains(joined(data.notes), fmt::format("left out {} row", count)));
            CHECK(contains(joined(data.notes), fmt::format("(\"x\") is {},", value)));
        }
    }
}

TEST_CASE("sentinels are found in targets, beside each other, and as the only negative value") {
    CHECK(read(table_with(every(60, -999)), choose({"x"})).rows == 295);
    const values codes{-999, -9999, 9999, 1e30, -1e30};
    CHECK(read(table_with([&](int row) {
              return row < 5 ? codes[static_cast<std::size_t>(row)] : uniform(row);
          })).rows == 295);
    CHECK(read(table_with([](int row) { return row == 7 ? -999 : 1e5 * uniform(row); })).rows == 299);
}

TEST_CASE("a row that is left out takes its other cells and its categories along") {
    const auto line = [](int row) {
        return row == 3 ? std::string("-999,green,3\n")
                        : fmt::format("{0}.5,{1},{0}\n", row * 7 % 40, row % 2 == 0 ? "red" : "blue");
    };
    const dataset data = read("x,colour,y\n" + rows_of(40, line));
    CHECK(data.input_columns[1].categories == words{"blue", "red"});
    REQUIRE(data.rows == 39);
    for (std::size_t row = 0; row < data.rows; ++row) CHECK(data.inputs[3 * row] == data.targets[row] + 0.5);
}

TEST_CASE("honest columns lose no row and get no note") {
    const cell_of_row columns[] = {
        [](int row) { return std::tan(3.14159 * (uniform(row) - 0.5)); },      // Cauchy
        [](int row) { return std::round(std::pow(uniform(row), -3)); },        // Pareto
        [](int row) { return std::pow(10, 60 * uniform(row) - 20); },          // sixty decades
        [](int row) { return std::pow(10, row % 8); },                         // a grid of decades
        [](int row) { return std::pow(8, row % 6); },                          // sizes up to 32768
        [](int row) { return row == 5 ? 1 : 0; },                              // a rare flag
        [](int row) { return row % 30 == 0 ? 1e4 * uniform(row) : 0; },        // mostly zero
        [](int row) { return row % 30 == 0 ? 1e22 : 0; },                      // a source that is on or off
        [](int row) { return row % 9 == 0 ? 999 : 990 + 20 * uniform(row); },  // a true 999
        [](int row) { return row % 9 == 0 ? 0 : 1000 + uniform(row); },        // a machine that is off
    };
    for (const cell_of_row& column : columns) {
        const dataset data = read(table_with(column));
        CHECK(data.rows == 300);
        CHECK(joined(data.notes) == "");
    }
    const std::string labels = table_with([](int row) { return row % 10 == 0 ? 999 : row % 10; });
    CHECK(read(labels, choose({"x"}, {}, task::classify)).rows == 300);
}

TEST_CASE("a doubtful value is kept, and a note says how to leave it out") {
    const auto check_kept = [](const cell_of_row& column, int rows, const std::string& value) {
        const dataset data = read(table_with(column, rows));
        CHECK(static_cast<int>(data.rows) == rows);
        CHECK(contains(joined(data.notes), "kept "));
        CHECK(contains(joined(data.notes), "is " + value + ","));
    };
    check_kept(every(8, 999), 8, "999");
    check_kept(every(60, -1234), 300, "-1234");
    check_kept([](int row) { return row % 3 == 0 ? 9999 : 5000 * uniform(row); }, 300, "9999");
    check_kept([](int row) { return row % 20 == 0 ? 999 : 0; }, 300, "999");
}

TEST_CASE("the user can keep sentinels, and name other missing values") {
    CHECK(read(table_with(every(60, -999)), with_missing({"none"})).rows == 300);
    const dataset data = read("x,kind,y\n1,a,2\n-1.0,b,3\n2,b,7\n3,-1,4\n4,b,5\n5,a,6\n", with_missing({"-1", "7"}));
    CHECK(data.targets == values{2, 5, 6});
    CHECK(contains(joined(data.notes), "left out 3 rows with a missing value"));
    check_fails([] { with_missing({"-999,999"}); }, {"-999,999", "a number or none"});
}
