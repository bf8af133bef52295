/// A table that is wrong or ambiguous gets a message with the place, the cause and the cure.

#include "table/limits.hpp"
#include "table/reading.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using namespace std::string_view_literals;

TEST_CASE("a file that is no table") {
    const scratch_folder folder;
    check_fails([&] { read_training_table(folder / "none.csv", {}); }, {"none.csv", "No such file"});
    check_fails([&] { read_training_table(folder.path(), {}); }, {"is a folder"});
    check_refused("", {"t.csv: the table is empty"});
    check_refused("\ufeff\r\n \n", {"t.csv: the table is empty"});
    check_refused("x,y\n", {"no rows"});
    check_refused("x\n1\n2\n", {"one column"});
    check_refused("\xff\xfex\0,\0y\0"sv, {"t.csv:1:", "not UTF-8", "CSV UTF-8"});
    check_refused("x,y\n1,2\n\xb5,3\n", {"t.csv:3:", "not UTF-8"});
}

TEST_CASE("a row of another width") {
    check_refused("a,b,y\n1,2,3\n4,5\n6,7,8\n", {"t.csv:3:", "2 cells", "header has 3"});
    check_refused("a,b,y\n1,2,3\n4,5", {"t.csv:3:", "2 cells"});
    check_refused("a,b,y\n1,2,3\n4,5,5,6\n6,7,8\n", {"t.csv:3:", "4 cells", "quotes"});
    check_refused("1,2\n4,5,6\n6,7,8\n", {"t.csv:1:", "2 cells"});
    check_refused("1\n4,5,6\n6,7,8\n", {"t.csv:1:", "1 cell,"});
    check_refused("x,y\n1,5,2,5\n3,5,4,5\n", {"t.csv:1:", "decimal commas"});
    check_refused("flow rate head\n1.5 2\n3.5 4\n", {"t.csv:1:", "one name for each column"});
    check_refused("c,y\na,1\n\"b,2\nc,3\n\"d,4\ne,5\n", {"t.csv:3:", "quote"});
    check_refused("c,y\na,1\nb,2\n\"c,3\n", {"t.csv:4:", "never closed"});
}

TEST_CASE("a word among numbers, wherever it stands") {
    check_refused("x,y\n1,2\n3,4\noops,6\n", {"t.csv:4: column 1 (\"x\") holds \"oops\""});
    check_refused("x,y\noops,2\n3,4\n5,6\n", {"t.csv:2:", "\"oops\""});
    check_refused("1,oops,2\n3,4,5\n6,7,8\n", {"t.csv:1: column 2 holds \"oops\""});
    check_refused("oops,2\n3,4\n5,6\n", {"t.csv:1:", "\"oops\""});
    check_refused("x,y\noff,1\noff,2\noff,3\n4.5,4\n5.5,5\n", {"t.csv:2:", "\"off\""});
    check_refused("x,y\n1,0\n2,1\n3,oops\n", {"t.csv:4:"}, choose({}, {}, task::classify));
    check_refused("x,y\nm,s\n1,2\n3,4\n", {"t.csv:2:", "row of units"});
    check_refused("x,y\n1,2\n1.2.5,4\n", {"t.csv:3:", "\"1.2.5\""});
    check_refused("x,y\n12 mm,1\n14 mm,2\n", {"t.csv:2:", "with \"mm\" beside it"});
    check_refused("x,y\n12,1\n13,1\n14 mm,2\n", {"t.csv:4:", "keep only the number"});
    check_refused("x,y\n$12,1\n$14,2\n", {"t.csv:2:", "with \"$\" beside it"});
}

TEST_CASE("a mark that may stand between thousands") {
    check_refused("x,y\n987,1\n\"1,040\",2\n", {"t.csv:3:", "\"1,040\"", "decimals or thousands"});
    check_refused("x;y\n987;1\n1.040;2\n", {"t.csv:3:", "\"1.040\"", "decimals or thousands"});
    check_refused("x;y\n987;1,5\n1.040;2\n", {"t.csv:3:", "decimal comma"});
    check_refused("x,y\n987,1.5\n\"1,040\",2\n", {"t.csv:3:", "decimal point"});
    check_refused("x,y\n\"1,040.5\",1\n\"2,040.5\",2\n", {"t.csv:2:", "thousands marks"});
    check_refused("x;y\n1\u00a0040,5;1\n2\u00a0040,5;2\n", {"t.csv:2:", "thousands marks"});
    CHECK(read("x;y\n987;1\n1,0400;2\n1,050;3\n").inputs == values{987, 1.04, 1.05});
    CHECK(read("x,y\n987,1\n1.040,2\n").inputs == values{987, 1.04});
}

TEST_CASE("text that cannot be meant as categories") {
    const std::string parts = "part,x,y\n" + rows_of(30, [](int i) { return fmt::format("p{0},{0},{0}\n", i); });
    check_refused(parts, {"30 different values in 30 rows", "`ignore = \"part\"`"});
    CHECK(read(parts, choose({}, {"part"})).rows == 30);
    check_refused("c,y\nmale,1\nMale,2\nmale,3\n", {"t.csv:3:", "line 2 spells it \"male\""});
    check_refused("c,y\na,1\nb,2\nTotal,3\n", {"t.csv:4:", "summary"});
    check_refused("400,410,kind\n" + rows_of(6, [](int) { return "1,2,a\n3,4,b\n"; }), {"t.csv:1:", "may be a header"});
}

TEST_CASE("columns that cannot be used as asked") {
    const char* text = "flow,pressure,kind\n1,2.5,a\n3,4,b\n";
    check_refused(text, {"no column \"presure\"", "did you mean \"pressure\"?", "\"flow\", \"pressure\", \"kind\""},
                  choose({"presure"}));
    check_refused(text, {"no column \"z\"", "`ignore`"}, choose({}, {"z"}));
    check_refused(text, {"named twice"}, choose({"flow"}, {"FLOW"}));
    check_refused(text, {"no column is left"}, choose({}, {"flow", "pressure"}));
    check_refused(text, {"regression needs numbers"}, choose({}, {}, task::regress));
    check_refused(text, {"only one target"}, choose({"flow", "kind"}));
    check_refused(text, {"t.csv:2:", "\"2.5\"", "whole number"}, choose({"pressure"}, {}, task::classify));
    check_refused("x,y\n1,9007199254740992\n2,9007199254740993\n", {"t.csv:2:", "below 2^53"},
                  choose({}, {}, task::classify));
    check_refused("x,y\n1,a\n2,a\n", {"two classes"});
    check_refused("x,x,y\n1,2,3\n", {"column 1 (\"x\") and column 2 (\"x\") have the same name"});
    check_refused("a,b,y\n1,,3\n4,,6\n", {"column 2 (\"b\") has no values"});
    check_refused("a,b,y\n1,2,\n4,5,\n", {"column 3 (\"y\") has no values"});
    check_refused("a,b,y\n1,,3\n,5,6\n", {"no row is complete"});
}

TEST_CASE("a message cannot steer the terminal, or fill it") {
    check_refused("x,y\n1,2\n\x1b[2J\xc2\x9b,4\n5,6\n", {R"("\x1b[2J\xc2\x9b")"});
    check_refused("x,y\n1,2\n" + std::string(5000, 'w') + ",4\n5,6\n", {"www...\""});
}

TEST_CASE("the stated limits") {
    const auto wide = [](std::size_t columns) {
        return rows_of(static_cast<int>(columns) - 1, [](int) { return "1,"; }) + "2\n";
    };
    CHECK(read(wide(tables::max_columns)).inputs.size() == tables::max_columns - 1);
    check_refused(wide(tables::max_columns + 1), {"more than 20000 columns"});
    check_refused("x,y\n" + std::string(tables::max_row_bytes + 1, '1'), {"t.csv:2:", "longer than 4 MiB"});

    const auto kinds = [](int count) {
        return "x,y\n" + rows_of(2 * count, [&](int i) { return fmt::format("1,k{}\n", i % count); });
    };
    CHECK(read(kinds(1000)).target_columns[0].categories.size() == tables::max_categories);
    check_refused(kinds(1001), {"more than 1000 different values"});
}

TEST_CASE("a summary below the rows is never a sample") {
    const std::string rows = rows_of(6, [](int i) { return fmt::format("{0},{0}.5,{1}\n", i, 10 * i); });
    check_refused(",x,y\n" + rows + "Total,18,150\n", {"t.csv:8:", "\"Total\"", "summary"});
    check_refused("id,x,y\n" + rows + "MEAN:,3,25\n", {"t.csv:8:", "summary"}, choose({}, {"id"}));
    check_refused("id,x,y\n" + rows + ",18,150\n\n", {"t.csv:8:", "sums"}, choose({}, {"id"}));
    check_refused("id,x,y\n" + rows + "6,?,50\n21,18.001,200\n", {"t.csv:9:", "sums"});
    CHECK(read("id,x,y\n" + rows + ",,150\n").rows == 6);
    CHECK(read("id,x,y\n" + rows + "15,6.5,60\n").rows == 7);
    CHECK(read("a,b,sum\n0,0,0\n0,1,1\n1,0,1\n1,1,2\n").rows == 4);
    CHECK(read("grade,y\ngood,1\naverage,2\ngood,3\naverage,4\n").rows == 4);
}

TEST_CASE("a first row of numbers that may be names") {
    const std::string rows = rows_of(12, [](int i) { return fmt::format("{0}.5,{0}.25,{0}.75\n", i); });
    for (const std::string names : {"2019,2020,2021\n", "400.5,380,912\n", "1,2,3\n"}) {
        check_refused(names + rows, {"t.csv:1:", "may be a header"});
        CHECK(read(("a,b,y\n" + names).append(rows)).rows == 13);
    }
    for (const std::string sample : {"0,0,0\n", "0,1,5\n", "900,1.5,2\n", "-99,-99,-99\n"}) {
        CHECK(read(sample + rows).rows == 13);
    }
}
