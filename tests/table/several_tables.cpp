// Several tables read as one, and the columns that only say where a row came from.
#include <cstddef>
#include <string>
#include <vector>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "table/dataset.hpp"

using namespace netbake::generator;

namespace {

dataset read_both(const std::string& first, const std::string& second, const column_choice& choice = {}) {
    const std::vector<table_source> sources{{"a.csv", first}, {"b.csv", second}};
    return read_training_tables(sources, choice);
}

/// The first input of a table that opens with this column. `value` gives its number in each row.
template <class Value>
std::string first_input(const std::string& name, Value value, const column_choice& choice = {}) {
    std::string text = name + ",load,y\n";
    for (int row = 0; row < 60; ++row) text += fmt::format("{},{},{}.5\n", value(row), row * 7 % 11, row % 13);
    return read_training_table({"t.csv", text}, choice).input_columns.front().name;
}

}  // namespace

TEST_CASE("several tables are matched by name, and their categories are united") {
    const dataset data = read_both("x,gas,y\n1,neon,10\n2,xenon,20\n", "y,gas,x\n30,argon,3\n40,neon,4\n");
    CHECK(data.input_columns[1].categories == std::vector<std::string>{"argon", "neon", "xenon"});
    CHECK(data.inputs == std::vector<double>{1, 0, 1, 0, 2, 0, 0, 1, 3, 1, 0, 0, 4, 0, 1, 0});
    CHECK(data.targets == std::vector<double>{10, 20, 30, 40});
    CHECK(data.file_of_row == std::vector<std::size_t>{0, 0, 1, 1});
}

TEST_CASE("a table that differs from the first is named") {
    const std::string first = "x,z,y\n1,2,3\n";
    CHECK_THROWS_WITH(read_both(first, "x,y\n1,2\n"), "b.csv: there is no column \"z\", which a.csv has");
    CHECK_THROWS_WITH(read_both(first, "x,z,w,y\n1,2,3,4\n"), "b.csv: the column \"w\" is not in a.csv");
    CHECK_THROWS_WITH(read_both(first, first), "b.csv: its rows are those of a.csv");
}

TEST_CASE("the column to split by is neither an input nor the target") {
    const dataset data = read_both("x,y,lot\n1,2,7\n3,4,9\n", "x,y,lot\n5,6,7\n", {.split_by = "LOT"});
    CHECK(data.inputs == std::vector<double>{1, 3, 5});
    CHECK(data.label_of_row == std::vector<std::size_t>{0, 1, 0});
}

TEST_CASE("a column that counts rows or time is left out, but a sorted input or a grid's axis is not") {
    const auto counts = [](int row) { return row + 1; };
    CHECK(first_input("n", counts) == "load");
    CHECK(first_input("part_id", [](int row) { return row * 7 % 60; }) == "load");
    CHECK(first_input("time_s", [](int row) { return 0.25 * row; }) == "load");
    CHECK(first_input("when", [](int row) { return 1'700'000'000 + row * row; }) == "load");

    CHECK(first_input("n", counts, {.kept = {"n"}}) == "n");
    CHECK(first_input("n", counts, {.ignored = {"load"}}) == "n");
    CHECK(first_input("speed", [](int row) { return 0.25 * row; }) == "speed");
    CHECK(first_input("time", [](int row) { return row / 6; }) == "time");
    CHECK(first_input("time", [](int row) { return row % 6; }) == "time");
}
