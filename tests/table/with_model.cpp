/// Tables for a model that exists: predictions, and further data.

#include <cstdio>
#include <memory>

#include "table/reading.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

namespace {

using file = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

file open_to_write(const std::filesystem::path& path) {
    return {std::fopen(path.c_str(), "w"), [](std::FILE* open) { return std::fclose(open); }};
}

model linear(std::size_t inputs, values weights, std::vector<column> input_columns = {},
             std::vector<column> output_columns = {}) {
    model result{graph(inputs), std::move(input_columns), std::move(output_columns)};
    const std::size_t outputs = weights.size() / inputs;
    result.network.append(dense_op{std::move(weights), {}}, outputs);
    return result;
}

model unnamed() { return linear(2, {1, 10}); }
model pump() { return linear(2, {1, 10}, {{"flow"}, {"rpm"}}, {{"head"}}); }
model classifier(words labels) { return linear(2, {1, 0, 0, 1}, {{"a"}, {"b"}}, {{"kind", std::move(labels)}}); }

std::string predict(const model& known, std::string_view text, words* notes = nullptr) {
    const scratch_folder folder;
    const words said = write_predictions(known, folder.write("t.csv", text), open_to_write(folder / "out.csv").get());
    if (notes) *notes = said;
    return folder.read("out.csv");
}

dataset read_for(const model& known, std::string_view text, targets_are targets, const column_choice& choice = {}) {
    const scratch_folder folder;
    return read_table_for(known, folder.write("t.csv", text), targets, choice);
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

TEST_CASE("without a header, the training ranges show where the target stands") {
    model known = pump();
    known.input_ranges = {{0, 5}, {100, 200}};
    words notes;
    CHECK(predict(known, "50,1,100\n60,2,200\n", &notes) == "head\n1001\n2002\n");
    CHECK(contains(joined(notes), "column 1 is taken for the target"));
    CHECK(predict(known, "1,100,50\n7,300,60\n") == "head\n1001\n3007\n");
}

TEST_CASE("where the ranges are alike, the target is the column that the model predicts") {
    model known = linear(2, {1, -2}, {{"a"}, {"b"}}, {{"y"}});
    known.input_ranges = {{-9, 9}, {-9, 9}};
    const auto table = [](std::string_view order) {
        return rows_of(20, [&](int i) { return fmt::format(fmt::runtime(order), i % 7, i % 4, i % 7 - 2 * (i % 4)); });
    };
    for (const char* order : {"{2},{0},{1}\n", "{0},{2},{1}\n", "{0},{1},{2}\n", "{0},{1},0\n"}) {
        CHECK(predict(known, table(order)) == "y\n" + table("{2}\n"));
    }
}

TEST_CASE("a row with a missing input keeps its place") {
    words notes;
    CHECK(predict(pump(), "flow,rpm\n1,2\nNA,2\n3,\n3,4\n", &notes) == "head\n21\nNaN\nNaN\n43\n");
    CHECK(contains(joined(notes), "2 rows with a missing value"));
    CHECK(predict(linear(1, {2}), "x\n1\n\"\"\n3\n") == "y1\n2\nNaN\n6\n");
    CHECK(predict(classifier({"u", "v"}), "a,b\n1,?\n") == "score_u,score_v,kind\nNaN,NaN,\n");

    const auto rows = [](auto row) { return rows_of(5000, row); };
    const std::string text = "flow,rpm\n" + rows([](int i) { return i % 7 ? fmt::format("{},0\n", i) : "?,0\n"; });
    CHECK(predict(pump(), text) == "head\n" + rows([](int i) { return i % 7 ? fmt::format("{}\n", i) : "NaN\n"; }));
}

TEST_CASE("numbers are written in their shortest exact form") {
    CHECK(predict(linear(1, {1}), "0.1\n0.30000000000000004\n1e-300\n") == "y1\n0.1\n0.30000000000000004\n1e-300\n");
}

TEST_CASE("a classifier gives each probability and then the label, as text") {
    const char* text = "a,b\n0.75,0.25\n0.25,0.75\n";
    CHECK(predict(classifier({"-1", "7"}), text) == "score_-1,score_7,kind\n0.75,0.25,-1\n0.25,0.75,7\n");
    CHECK(predict(classifier({"=1+1", "x,\"y\""}), text) ==
          "score_=1+1,\"score_x,\"\"y\"\"\",kind\n0.75,0.25,'=1+1\n0.25,0.75,\"x,\"\"y\"\"\"\n");
    CHECK(predict(linear(1, {1, 1}, {}, {{"@sum\x1b"}, {"a\nb"}}), "1\n") == "'@sum\\x1b,\"a\nb\"\n1,1\n");
}

TEST_CASE("categories are the model's own") {
    const model known = linear(3, {1, 2, 10}, {{"colour", {"blue", "red"}}, {"x"}}, {{"y"}});
    CHECK(predict(known, "colour,x\nred,1\nBLUE,2\n") == "y\n12\n21\n");
    check_fails([&] { predict(known, "colour,x\nred,1\nbleu,2\n"); },
                {"t.csv:3:", "\"bleu\"", "did you mean \"blue\"?"});
}

TEST_CASE("a full disk is reported" * doctest::skip(!std::filesystem::exists("/dev/full"))) {
    const scratch_folder folder;
    const file full = open_to_write("/dev/full");
    check_fails([&] { write_predictions(pump(), folder.write("t.csv", "1,2\n"), full.get()); },
                {"cannot write", "No space"});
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
