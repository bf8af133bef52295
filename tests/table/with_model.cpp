/// Which of a table's columns feed a model that exists already.

#include "table/predicting.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

namespace {

/// y = speed + 10 load + 100 temp, with names as they come from an imported graph.
model imported() {
    model known = linear(3, {1, 10, 100}, {{"speed"}, {"load"}, {"temp"}}, {{"y"}});
    known.input_names_are_optional = true;
    return known;
}

dataset read_for(const model& known, std::string_view text, targets_are targets, const column_choice& choice = {}) {
    return read_table_for(known, {"t.csv", text}, targets, choice);
}

}  // namespace

TEST_CASE("inputs are matched by name, or by position without a header") {
    for (const std::string text : {"flow,rpm\n1,2\n3,4\n", "RPM ;note;Flow;head\n2;a b;1;\n4;;3;oops\n",
                                   "# flow,rpm\n1,2\n3,4\n", "1,2\n3,4\n", "1,2,99\n3,4,99\n"}) {
        CAPTURE(text);
        CHECK(predict(pump(), text) == "head\n21\n43\n");
    }
    CHECK(predict(pump(), "flow,rpm\n") == "head\n");
    check_fails([] { predict(pump(), "flow,rmp2\n1,2\n"); },
                {"no column \"rpm\"", "the columns are \"flow\", \"rmp2\""});
    check_fails([] { predict(pump(), "1,2,3,4\n"); }, {"4 columns", "2 inputs", "add a header"});
    check_fails([] { predict(pump(), "flow,rpm\na,2\nb,3\n"); }, {"t.csv:2:", "should hold numbers"});
}

TEST_CASE("one column never stands in for another that differs only in letter case") {
    const model known = linear(1, {1}, {{"t"}}, {{"T"}});
    CHECK(predict(known, "T,t\n1,2\n") == "T\n2\n");
    check_fails([&] { predict(known, "T\n1\n"); }, {"no column \"t\""});
}

TEST_CASE("a model without names takes columns by position") {
    CHECK(predict(unnamed(), "b,a\n1,2\n") == "y1\n21\n");
    CHECK(predict(unnamed(), ",b,a,y\n0,1,2,3\n") == "y1\n21\n");
    CHECK(predict(linear(1, {2, 3}), "x\n1,5\n2,5\n") == "y1,y2\n3,4.5\n5,7.5\n");
    check_fails([] { predict(unnamed(), "1\n"); }, {"1 column", "2 inputs"});
    check_fails([] { predict(linear(1, {2}), "1,5\n2,5\n"); }, {"t.csv:1:", "one number or two"});
}

TEST_CASE("a model trained without a header finds its columns again") {
    const model known = linear(2, {1, 10}, {{"column2"}, {"column4"}}, {{"column1"}});
    CHECK(predict(known, "9,1,9,2\n") == "column1\n21\n");
    CHECK(predict(known, "y,a,id,b\n9,1,9,2\n") == "column1\n21\n");
    CHECK(predict(known, "1,2\n") == "column1\n21\n");
    CHECK(predict(known, "a,b\n1,2\n") == "column1\n21\n");
}

TEST_CASE("by position the targets are last, and a note says so") {
    model known = pump();
    known.input_ranges = {{0, 5}, {100, 200}};
    const predictions result = predict_with_notes(known, "1,100,50\n7,300,60\n");
    CHECK(result.text == "head\n1001\n3007\n");
    CHECK(contains(result.notes, "column 3 is taken for the target"));
}

TEST_CASE("a target that seems to stand elsewhere is asked for, and never chosen") {
    model known = pump();
    known.input_ranges = {{0, 5}, {100, 200}};
    const char* const first = "50,1,100\n60,2,200\n";
    check_fails([&] { predict(known, first); }, {"column 1 may be one", "`target = 1`"});
    check_fails([&] { predict(known, "1,50,100\n2,60,200\n"); }, {"column 2 may be one"});
    CHECK(predict(known, first, choose({"1"})) == "head\n1001\n2002\n");
    CHECK(predict(known, first, choose({}, {"1"})) == "head\n1001\n2002\n");
    CHECK(predict(known, first, choose({"3"})) == "head\n60\n80\n");

    check_fails([] { predict(unnamed(), "kind,a,b\ncat,1,2\ndog,3,4\n"); }, {"column 1 (\"kind\") may be one"});
    const model names_its_output = linear(2, {1, 10}, {}, {{"y"}});
    check_fails([&] { predict(names_its_output, "y,a,b\n9,1,2\n"); }, {"name of the model's output"});
    CHECK(predict(names_its_output, "y,a,b\n9,1,2\n", choose({"y"})) == "y\n21\n");
    CHECK(predict(names_its_output, "x,y\n1,2\n") == "y\n21\n");
}

TEST_CASE("one value beyond the training ranges casts no doubt on the target") {
    model known = pump();
    known.input_ranges = {{0, 5}, {0, 5}};
    const std::string table = rows_of(9, [](int) { return "1,2,3\n"; }) + "1,6,3\n";
    CHECK(predict(known, table).ends_with("\n21\n61\n"));
}

TEST_CASE("options leave out any columns, but none that the model needs") {
    CHECK(predict(unnamed(), "id,y,a,b\nx,9,1,2\n", choose({"y"}, {"id"})) == "y1\n21\n");
    check_fails([] { predict(unnamed(), "id,y,a,b\nx,9,1,2\n"); }, {"4 columns", "`ignore`"});
    check_fails([] { predict(pump(), "flow,rpm\n1,2\n", choose({}, {"rpm"})); }, {"\"rpm\") is left out"});
    const model numbered = linear(2, {1, 10}, {{"column1"}, {"column2"}}, {{"column3"}});
    CHECK(predict(numbered, "9,1,2\n", choose({"1"})) == "column3\n21\n");
}

TEST_CASE("an imported graph's input names are used in any order") {
    const predictions result = predict_with_notes(imported(), "Temp,id,speed,load\n3,x,1,2\n");
    CHECK(result.text == "y\n321\n");
    CHECK(result.notes.empty());
}

TEST_CASE("a table without an imported graph's input names goes by position, with a note") {
    for (const char* table : {"1,2,3\n", "a,b,c\n1,2,3\n", "speed,b,temp\n1,2,3\n", "a,load,c,wear\n1,2,3,9\n"}) {
        CAPTURE(table);
        const predictions result = predict_with_notes(imported(), table);
        CHECK(result.text == "y\n321\n");
        CHECK(contains(result.notes, "by position, in the order \"speed\", \"load\", \"temp\""));
    }
    check_fails([] { predict(pump(), "a,b\n1,2\n"); }, {"no column \"flow\""});
}

TEST_CASE("where some of the names disagree with their positions, nothing is guessed") {
    check_fails([] { predict(imported(), "load,speed,c\n2,1,3\n"); },
                {"\"speed\" is column 2 (\"speed\") by name, but column 1 (\"load\") by position"});
    check_fails([] { predict(imported(), "a,b,c,temp\n1,2,9,3\n"); }, {"\"temp\" is column 4"});
    check_fails([] { predict(imported(), "speed,load\n1,2\n"); }, {"2 columns", "\"temp\""});
}

TEST_CASE("an imported graph's targets need not have its names") {
    const dataset by_name = read_for(imported(), "wear,temp,load,speed\n9,3,2,1\n", targets_are::required);
    CHECK(by_name.inputs == values{1, 2, 3});
    CHECK(by_name.targets == values{9});
    CHECK(names(by_name.target_columns) == words{"wear"});
    CHECK(names(read_for(imported(), "a,b,c,d\n1,2,3,9\n", targets_are::required).input_columns) ==
          words{"a", "b", "c"});
}

TEST_CASE("a softmax model without labels takes them from the table") {
    model known = linear(2, {1, 0, 0, 1, 1, 1});
    known.network.append(activation_op{netbake::activation::softmax}, 3);
    CHECK(read_for(known, "a,b,kind\n1,2,2\n3,4,0\n", targets_are::required).targets == values{0, 0, 1, 1, 0, 0});
    check_fails([&] { read_for(known, "a,b,kind\n1,2,u\n3,4,v\n", targets_are::required); }, {"2 labels", "3 outputs"});

    known.inputs = {{"a"}, {"b"}};
    known.input_names_are_optional = true;
    const dataset data = read_for(known, "kind,b,a\n2,2,1\n0,4,3\n", targets_are::required);
    CHECK(data.inputs == values{1, 2, 3, 4});
    CHECK(data.targets == values{0, 0, 1, 1, 0, 0});
}

TEST_CASE("categories are the model's own") {
    const model known = linear(3, {1, 2, 10}, {{"colour", {"blue", "red"}}, {"x"}}, {{"y"}});
    CHECK(predict(known, "colour,x\nred,1\nBLUE,2\n") == "y\n12\n21\n");
    check_fails([&] { predict(known, "colour,x\nred,1\nbleu,2\n"); },
                {"t.csv:3:", "\"bleu\"", "did you mean \"blue\"?"});
}

TEST_CASE("further data is read with the model's columns and labels") {
    const dataset data = read_for(classifier({"3", "7"}), "kind,b,a\n7.0,2,1\n,4,3\n", targets_are::required);
    CHECK(data.inputs == values{1, 2});
    CHECK(data.targets == values{0, 1});
    CHECK(data.target_columns[0].categories == words{"3", "7"});

    CHECK(read_for(pump(), "flow,rpm,lift\n1,2,3\n", targets_are::required, choose({"lift"})).targets == values{3});
    CHECK(read_for(unnamed(), "y,id,a,b\n3,x,1,2\n", targets_are::required, choose({"y"}, {"id"})).inputs ==
          values{1, 2});
    CHECK(read_for(unnamed(), "1,2,3\n", targets_are::optional).targets == values{3});
}

TEST_CASE("targets may be absent only where they are optional") {
    for (const char* text : {"flow,rpm\n1,2\n", "flow,rpm,head\n1,2,\n", "1,2\n"}) {
        const dataset data = read_for(pump(), text, targets_are::optional);
        CHECK(data.inputs == values{1, 2});
        CHECK(data.targets.empty());
        CHECK(data.target_columns.empty());
    }
    check_fails([] { read_for(pump(), "flow,rpm\n1,2\n", targets_are::required); }, {"no column \"head\""});
    check_fails([] { read_for(pump(), "1,2\n", targets_are::required); }, {"0 target columns"});
}
