/// The ways in which people save a table all give the same numbers.

#include <array>
#include <cstdio>
#include <thread>

#include <unistd.h>

#include "table/reading.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

namespace {

void check_is_pump(const dataset& data) {
    CHECK(data.inputs == values{1.5, 20, -2.25, 30, 0.125, 1040, 4, 50});
    CHECK(data.targets == values{7, 8.5, 9, 10});
}

}  // namespace

TEST_CASE("a table with a header reads the same in every form") {
    for (const std::string text : {
             "flow,rpm,head\n1.5,20,7\n-2.25,30,8.5\n0.125,1040,9\n4,50,10\n",
             "\ufeffflow,rpm,head\r\n1.5,20,7\r\n-2.25,30,8.5\r\n0.125,1040,9\r\n4,50,10",
             "flow,rpm,head\r1.5,20,7\r-2.25,30,8.5\r0.125,1040,9\r4,50,10\r",
             "\ufeffflow;rpm;head\r\n1,5;20;7\r\n-2,25;30;8,5\r\n0,125;1040;9\r\n4;50;10\r\n",
             "flow\trpm\thead\n1,5\t20\t7\n-2,25\t30\t8,5\n0,125\t1040\t9\n4\t50\t10\n",
             "flow | rpm | head\n1.5 | 20 | 7\n-2.25 | 30 | 8.5\n0.125 | 1040 | 9\n4 | 50 | 10\n",
             " flow   rpm head\n  1.5    20    7\n-2.25    30  8.5\n0.125  1040    9\n    4    50   10\n",
             "flow\t\trpm\thead\n1.5\t\t20\t7\n-2.25\t30\t8.5\n0.125\t1040\t9\n4\t\t50\t10\n",
             "flow rpm head\n1,5 20 7,0\n-2,25 30 8,5\n0,125 1040 9,0\n4,0 50 10,0\n",
             "flow , rpm , head \n1.5, 20, 7\n-2.25, 30, 8.5\n0.125, 1040, 9\n4, 50, 10\n",
             "\"flow\",\"rpm\",\"head\"\n\"1,5\",20,7\n\"-2,25\",\"30\",\"8,5\"\n\"0,125\",1040,9\n4,50,10\n",
             "\"flow\"\t\"rpm\"\t\"head\"\n\"1.5\"\t\"20\"\t7\n-2.25\t30\t8.5\n0.125\t1040\t9\n4\t50\t10\n",
             "\n\nflow,rpm,head\n\n1.5,20,7\n  \n-2.25,30,8.5\n,,\n0.125,1040,9\n4,50,10\n,,\n\n",
             "flow,rpm,head,\n1.5,20,7,\n-2.25,30,8.5,\n0.125,1040,9,\n4,50,10,\n",
             "flow,rpm,head\n1.5,20,7,\n-2.25,30,8.5\n0.125,1040,9,,\n4,50,10,\n",
             "flow,rpm,head,\n1.5,20,7\n-2.25,30,8.5\n0.125,1040,9\n4,50,10\n",
             "Pump test, May\nflow,rpm,head\n1.5,20,7\n-2.25,30,8.5\n0.125,1040,9\n4,50,10\n",
             "Pump test,,\nRows,4,\n,,\nflow,rpm,head\n1.5,20,7\n-2.25,30,8.5\n0.125,1040,9\n4,50,10\n",
             "Pump, test, May\n\nflow,rpm,head\n1.5,20,7\n-2.25,30,8.5\n0.125,1040,9\n4,50,10\n",
             "Pump test rig\nflow\trpm\thead\n1.5\t20\t7\n-2.25\t30\t8.5\n0.125\t1040\t9\n4\t50\t10\n",
             "in,in,out\nflow,rpm,head\n1.5,20,7\n-2.25,30,8.5\n0.125,1040,9\n4,50,10\n",
             "```csv\nflow,rpm,head\n1.5,20,7\n-2.25,30,8.5\n0.125,1040,9\n4,50,10\n```\n",
             "sep=;\nflow;rpm;head\n1.5;20;7\n-2.25;30;8.5\n0.125;1040;9\n4;50;10\n",
             "# flow rpm head\n1.5e0 2e1 +7\n\u22122.25 30. 8.5\n.125 1.04E+03 9\n4 50 10\n",
             ",flow,rpm,head\n0,1.5,20,7\n1,-2.25,30,8.5\n2,0.125,1040,9\n7,4,50,10\n",
             "\"flow\" \"rpm\" \"head\"\n\"1\" 1.5 20 7\n\"2\" -2.25 30 8.5\n\"3\" 0.125 1040 9\n\"4\" 4 50 10\n",
         }) {
        CAPTURE(text);
        const dataset data = read(text);
        check_is_pump(data);
        CHECK(names(data.input_columns) == words{"flow", "rpm"});
        CHECK(names(data.target_columns) == words{"head"});
    }
}

TEST_CASE("a table without a header keeps its first row") {
    for (const std::string text : {
             "1.5,20,7\n-2.25,30,8.5\n0.125,1040,9\n4,50,10\n",
             "1,5;20;7,0\n-2,25;30;8,5\n0,125;1040;9,0\n4,0;50;10,0\n",
             "1,5 20 7,0\n-2,25 30 8,5\n0,125 1040 9,0\n4,0 50 10,0\n",
             "Pump test\n1.5,20,7\n-2.25,30,8.5\n0.125,1040,9\n4,50,10\n",
             "% written by the test rig\n1.5 20 7\n-2.25 30 8.5\n0.125 1040 9\n4 50 10\n",
         }) {
        CAPTURE(text);
        const dataset data = read(text, choose({"3"}));
        check_is_pump(data);
        CHECK(names(data.input_columns) == words{"column1", "column2"});
    }
    CHECK(read("0,1,2\n1,2,3\n2,3,4\n").rows == 3);
    CHECK(read("red,big,yes\nred,small,no\nblue,big,yes\n").rows == 3);
    CHECK(read("colour,size,ripe\nred,big,yes\nred,small,no\nblue,big,yes\n").rows == 3);
}

TEST_CASE("a header may hold numbers where it is clearly a header") {
    CHECK(read(",0,1\n0,5,6\n1,7,8\n").inputs == values{5, 7});
    CHECK(names(read(",400,410,420\n0,5,6,1\n1,7,8,2\n2,9,9,3\n").input_columns) == words{"400", "410"});
    CHECK(read("0,1,2\n0.5,1.5,2.5\n3.5,4.5,5.5\n").targets == values{2.5, 5.5});
    CHECK(names(read("a,2020,y\n1,2,3\n4,5,6\n").input_columns) == words{"a", "2020"});
}

TEST_CASE("a first row of column numbers gets a note, however it is read") {
    CHECK(contains(joined(read("0,1,2\n0.5,1.5,2.5\n3.5,4.5,5.5\n").notes), "line 1 is taken for a header"));
    CHECK(contains(joined(read("0,1\n0.5,1.5\n3.5,4.5\n").notes), "line 1 is taken for a sample"));
}

TEST_CASE("aligned columns may have spaces in their names and cells") {
    const dataset data = read("flow rate  made in     head\n1.5        New Zealand  7\n2.5        Peru         8\n");
    CHECK(names(data.input_columns) == words{"flow rate", "made in"});
    CHECK(data.input_columns[1].categories == words{"New Zealand", "Peru"});
}

TEST_CASE("text that holds another separator does not mislead") {
    CHECK(read("x,tags,y\n1,a;b,2\n3,c;d,4\n").inputs == values{1, 1, 0, 3, 0, 1});
    CHECK(read("1,a|b,2\n3,c|d,4\n").inputs == values{1, 1, 0, 3, 0, 1});
    CHECK(read("x;who;y\n1;Ng, A;2\n3;Li, B;4\n").input_columns[1].categories == words{"Li, B", "Ng, A"});
    check_refused("when,x,y\n2024-05-01 10:00,1,2\n2024-05-01 11:00,3\n2024-05-01 12:00,5,6\n",
                  {"t.csv:3:", "2 cells"});
}

TEST_CASE("quotes keep separators, quotes and line ends in a cell") {
    const std::string text = "\"a,\"\"b\"\"\",\"y\n(m)\"\n\"one\r\ntwo\",1\n5\" pipe,2\n";
    const dataset data = read(text);
    CHECK(data.input_columns[0].name == "a,\"b\"");
    CHECK(data.target_columns[0].name == "y\n(m)");
    CHECK(data.input_columns[0].categories == words{"5\" pipe", "one\ntwo"});
    check_refused(text + "x,oops\nx,3\n", {"t.csv:6:"});
}

TEST_CASE("a row reads the same whether or not another of its cells needs the quote parser") {
    for (const char* remark : {"plain", "\"plain\"", "\"a,b\"", "\"a\"\"b\"", "\"a\nb\""}) {
        CAPTURE(remark);
        const std::string text = fmt::format("c,remark,y\n\" red \",{0},\"1\"\n \"blue\" ,{0},2\n\"\",{0},3\n", remark);
        const dataset data = read(text, choose({}, {"remark"}));
        CHECK(data.input_columns[0].categories == words{"blue", "red"});
        CHECK(data.targets == values{1, 2});
    }
}

TEST_CASE("line numbers stay right when a line end lies across two blocks") {
    for (const std::string end : {"\r\n", "\r", "\r\r\n"}) {
        for (std::size_t shift = 0; shift < 6; ++shift) {
            const std::string rows = rows_of(20'000, [&](int) { return "1,2" + end; });
            check_refused(fmt::format("x,y{:{}}{}{}oops,2", "", shift, end, rows), {"t.csv:20002:"});
        }
    }
}

TEST_CASE("a pipe is read once, from start to end") {
    const std::string text = "x,y\n" + rows_of(50'000, [](int i) { return fmt::format("{},0.5\n", i); });
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    std::thread writer([&] {
        CHECK(write(ends[1], text.data(), text.size()) == std::ssize(text));
        close(ends[1]);
    });
    const dataset data = read_training_table(fmt::format("/dev/fd/{}", ends[0]), {});
    writer.join();
    close(ends[0]);
    CHECK(data.rows == 50'000);
    CHECK(data.inputs.back() == 49'999);
}

TEST_CASE("the checksum is the CRC-32 of the table's bytes") {
    // The right values are from Python's zlib.crc32.
    CHECK(read("x,y\r1,2\r").checksum == 0x2c369690);
    const std::string long_text = "x,y\n" + rows_of(50'000, [](int) { return "1,2\n"; });
    const scratch_folder folder;
    CHECK(read_training_table(folder.write("t.csv", long_text), {}).checksum == 0x948e09e7);
}

TEST_CASE("a dash is standard input") {
    const scratch_folder folder;
    REQUIRE(std::freopen(folder.write("t.csv", "x,y\n1,2\n3,oops\n5,6\n").c_str(), "r", stdin));
    check_fails([] { read_training_table("-", {}); }, {"standard input:3:"});
}
