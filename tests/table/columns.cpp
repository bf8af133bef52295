/// Which columns are read, and as what.

#include <filesystem>

#include "table/reading.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

TEST_CASE("options name columns in any letter case, or by number") {
    const char* text = "Flow_Rate,id,Gr\u00f6\u00dfe,t,T\n1,a,2,3,4\n5,b,6,7,8\n";
    const dataset data = read(text, choose({"T", " flow rate"}, {"2", "GRO\u0308SSE"}));
    CHECK(names(data.target_columns) == words{"T", "Flow_Rate"});
    CHECK(data.targets == values{4, 1, 8, 5});
    CHECK(data.inputs == values{3, 7});
    CHECK(names(read(text, choose({}, {"T"})).target_columns) == words{"t"});
}

TEST_CASE("categories are sorted, whatever the order of the rows") {
    const dataset data = read("colour,x,ripe\nred,1,yes\nblue,2,no\nred,3,no\n");
    CHECK(data.input_columns[0].categories == words{"blue", "red"});
    CHECK(data.target_columns[0].categories == words{"no", "yes"});
    CHECK(data.inputs == values{0, 1, 1, 1, 0, 2, 0, 1, 3});
    CHECK(data.targets == values{0, 1, 1, 0, 1, 0});
    CHECK(read("c,y\nblue,1\nred,2\n").input_columns[0].categories == words{"blue", "red"});
}

TEST_CASE("words that resemble numbers or gaps can be categories") {
    const auto categories = [](std::string_view text) { return read(text).input_columns[0].categories; };
    CHECK(categories("c,y\nNone,1\nNa,2\n-,3\n") == words{"-", "Na", "None"});
    CHECK(categories("c,y\n2WD,1\n4WD,2\n") == words{"2WD", "4WD"});
    CHECK(categories("c,y\n1st,1\n2nd,2\n10-19,3\n") == words{"10-19", "1st", "2nd"});
    CHECK(categories("c,y\nA,1\nB,2\n3,3\n") == words{"3", "A", "B"});
    CHECK(categories("c,y\nAa,1\naa,2\nAa,3\naa,4\n") == words{"Aa", "aa"});
    CHECK(categories("c,y\ncaf\u00e9,1\ncafe\u0301,2\n") == words{"caf\u00e9"});
}

TEST_CASE("a category that only one row has is pointed out") {
    const std::string text = "x,y\n" + rows_of(5, [](int) { return "1,cat\n2,dog\n"; });
    CHECK(read(text).notes.empty());
    CHECK(contains(joined(read(text + "3,<b>cat</b>\n").notes), "only line 12 has \"<b>cat</b>\""));
}

TEST_CASE("text that never changes is no input") {
    const dataset data = read("c,remark,x,y\na,ok,3,1\nb,ok,4,2\n");
    CHECK(names(data.input_columns) == words{"c", "x"});
    CHECK(data.inputs == values{1, 0, 3, 0, 1, 4});
    CHECK(contains(joined(data.notes), "left out the column \"remark\""));
}

TEST_CASE("class numbers are sorted as numbers, however they are written") {
    const dataset data = read("x,y\n1,10\n2,9.0\n3,-1\n4,9\n", choose({}, {}, task::classify));
    CHECK(data.target_columns[0].categories == words{"-1", "9", "10"});
    CHECK(data.targets == values{0, 0, 1, 0, 1, 0, 1, 0, 0, 0, 1, 0});
}

TEST_CASE("a target that looks like class numbers gets a hint, unless the task was given") {
    const std::string text = "x,y\n" + rows_of(12, [](int i) { return fmt::format("{},{}\n", i, i % 3); });
    CHECK(contains(joined(read(text).notes), "`task = classify`"));
    CHECK(read(text, choose({}, {}, task::regress)).notes.empty());
    CHECK(read(text + "12,0.5\n").notes.empty());
}

TEST_CASE("rows with a missing value are left out and counted") {
    const dataset data = read("x,c,note,y\n1,a,,2\n,b,,3\nNA,a,,4\n5,?,,6\n7,a,,NaN\n8,c,,9\n", choose({}, {"note"}));
    CHECK(data.targets == values{2, 9});
    CHECK(data.input_columns[1].categories == words{"a", "c"});
    CHECK(
        contains(joined(data.notes), "left out 4 rows with a missing value, the first on line 3 in column 1 (\"x\")"));
}

TEST_CASE("a column that starts with a long gap takes the type of its first value") {
    const std::string gap = "c,x,y\n" + rows_of(1500, [](int) { return "NA,1,2\n"; });
    CHECK(read(gap + "b,1,2\na,3,4\n").input_columns[0].categories == words{"a", "b"});
    CHECK(read(gap + "5,1,2\n").inputs == values{5, 1});
    check_refused(gap + "oops,1,2\n5,1,2\n6,1,2\n", {"t.csv:1502:", "\"oops\""});
}

namespace {

const std::filesystem::path real_tables = std::filesystem::path(NETBAKE_SOURCE_DIR) / "../shared/data";

}  // namespace

TEST_CASE("real tables read as they are" * doctest::skip(!std::filesystem::exists(real_tables))) {
    const auto check = [](const char* name, const column_choice& choice, std::size_t rows, std::size_t inputs,
                          std::size_t targets) {
        INFO(std::string(name));
        const dataset data = read_training_table(real_tables / name, choice);
        CHECK(data.rows == rows);
        CHECK(data.inputs.size() == rows * inputs);
        CHECK(data.targets.size() == rows * targets);
    };
    check("iris.csv", {}, 150, 4, 3);
    check("wine.csv", choose({}, {}, task::classify), 178, 13, 3);
    check("breast_cancer.csv", {}, 569, 30, 2);
    check("digits.csv", choose({}, {}, task::classify), 1797, 64, 10);
    check("penguins.csv", choose({"species"}), 333, 10, 3);
    check("diabetes.csv", {}, 442, 10, 1);
    check("concrete.csv", {}, 1030, 8, 1);
    check("airfoil.csv", {}, 1503, 5, 1);
    check("energy.csv", choose({"heating_load", "cooling_load"}), 768, 8, 2);
    check("power_plant.csv", {}, 9568, 4, 1);
    check("auto_mpg.csv", choose({"mpg"}, {"name"}), 392, 7, 1);
}
