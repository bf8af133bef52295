/// Predictions have a row for each row of the table, and say what the user should know about them.

#include <random>
#include <span>

#include "table/predicting.hpp"

using namespace netbake::generator;
using namespace netbake::testing;

TEST_CASE("a row with a missing input keeps its place") {
    const predictions result = predict_with_notes(pump(), "flow,rpm\n1,2\nNA,2\n3,\n3,4\n");
    CHECK(result.text == "head\n21\nNaN\nNaN\n43\n");
    CHECK(contains(result.notes, "2 rows with a missing value"));
    CHECK(predict(linear(1, {2}), "x\n1\n\"\"\n3\n") == "y1\n2\nNaN\n6\n");
    CHECK(predict(classifier({"u", "v"}), "a,b\n1,?\n") == "score_u,score_v,kind\nNaN,NaN,\n");

    const auto rows = [](auto row) { return rows_of(5000, row); };
    const std::string text = "flow,rpm\n" + rows([](int i) { return i % 7 ? fmt::format("{},0\n", i) : "?,0\n"; });
    CHECK(predict(pump(), text) == "head\n" + rows([](int i) { return i % 7 ? fmt::format("{}\n", i) : "NaN\n"; }));
}

TEST_CASE("an input that the graph leaves out may be missing, or hold any number") {
    model known{graph(3)};
    known.network.append(affine_op::uniform(3, 2, 0), 3);
    known.network.append(pick_op{{0, 2}}, 2);
    known.network.append(dense_op{{1, 10}, {}}, 1);
    known.input_ranges = {{0, 9}, {5, 5}, {0, 9}};
    const predictions result = predict_with_notes(known, "a,b,c\n1,,2\n1,99,2\n");
    CHECK(result.text == "y1\n42\n42\n");
    CHECK(result.notes.empty());
    CHECK(predict(known, "a,b,c\n1,5,\n") == "y1\nNaN\n");
}

TEST_CASE("a row of empty cells keeps its place") {
    for (const char* table :
         {"flow,rpm\n,\n1,2\n,\n,\n3,4\n", "flow\trpm\n\t\n1\t2\n\t\n\t\n3\t4\n",
          "flow;rpm\r\n;\r\n1;2\r\n ; \r\n\"\";\"\"\r\n3;4\r\n", ",\n1,2\n,\n,\n3,4\n",
          "Pump,\n,\nflow,rpm\n,\n1,2\n,\n,\n3,4\n", "flow,rpm,\"a\nb\"\n,,\n1,2,\n,,\n,,x\n3,4,\n"}) {
        CAPTURE(table);
        CHECK(predict(pump(), table) == "head\nNaN\n21\nNaN\nNaN\n43\n");
    }
    CHECK(contains(predict_with_notes(pump(), "flow,rpm\n1,2\n,\n,\n3,\n3,4\n").notes,
                   "3 rows with a missing value, the first on line 3"));
}

TEST_CASE("a blank line is a row only in a table of one column") {
    const model twice = linear(1, {2});
    CHECK(predict(twice, "x\n\n1\n\n \n3\n") == "y1\nNaN\n2\nNaN\nNaN\n6\n");
    CHECK(predict(twice, "\n1\n\n3\n") == "y1\nNaN\n2\nNaN\n6\n");
    CHECK(predict(twice, "\nx\r\r\n1\r\r\n3\r\r\n") == "y1\n2\n6\n");

    const predictions wider = predict_with_notes(pump(), "flow,rpm\n1,2\n\n3,4\n");
    CHECK(wider.text == "head\n21\n43\n");
    CHECK(wider.notes == "wrote no row for 1 blank line, on line 3");
}

TEST_CASE("what is empty below the last value is padding") {
    const predictions blank = predict_with_notes(linear(1, {2}), "x\n1\n\n\n");
    CHECK(blank.text == "y1\n2\n");
    CHECK(blank.notes.empty());
    CHECK(predict(linear(1, {2}), "x\n1\n\"\"\n") == "y1\n2\nNaN\n");

    const predictions padded = predict_with_notes(pump(), "flow,rpm\n1,2\n,\n,\n");
    CHECK(padded.text == "head\n21\n");
    CHECK(padded.notes == "wrote no row for 2 empty rows at the end of the table, the first on line 3");
}

TEST_CASE("a first row with gaps is neither a header nor a title") {
    CHECK(predict(unnamed(), "None,None\n1,2\n3,4\n") == "y1\nNaN\n21\n43\n");
    CHECK(predict(unnamed(), "NA,?\n") == "y1\nNaN\n");
    const model with_text = linear(3, {1, 2, 10}, {{"column1", {"blue", "red"}}, {"column2"}});
    CHECK(predict(with_text, "red,\nred,1\nblue,2\n") == "y1\nNaN\n12\n21\n");
}

TEST_CASE("a first row of categories is never lost as a header") {
    const model known = linear(4, {1, 2, 10, 20}, {{"column1", {"blue", "red"}}, {"column2", {"big", "small"}}});
    check_fails([&] { predict(known, "red,big\nblue,small\n"); }, {"t.csv:1:", "a header or a sample"});
    CHECK(predict(known, "colour,size\nred,big\nblue,small\n") == "y1\n12\n21\n");
}

TEST_CASE("rows line up wherever the gaps fall") {
    std::mt19937 random(1);
    const words gaps{",\n", "NA,1\n", "1,\n", "\"\",\"\"\n"};
    for (int trial = 0; trial < 200; ++trial) {
        std::string table = "flow,rpm\n";
        std::string expected = "head\n";
        const int rows = 1 + static_cast<int>(random() % 12);
        for (int row = 0; row < rows; ++row) {
            // Now and then a run of gaps is longer than a block of rows.
            const auto gap_count = static_cast<int>(random() % 100 == 0 ? 2500 : random() % 3);
            const std::string& gap = gaps[random() % gaps.size()];
            table += rows_of(gap_count, [&](int) { return gap; }) + fmt::format("{},0\n", row);
            expected += rows_of(gap_count, [](int) { return "NaN\n"; }) + fmt::format("{}\n", row);
        }
        CAPTURE(trial);
        REQUIRE(predict(pump(), table) == expected);
    }
}

TEST_CASE("rows outside the training ranges are counted") {
    model known = linear(4, {0, 0, 1, 10}, {{"colour", {"blue", "red"}}, {"flow"}, {"rpm"}});
    known.input_ranges = {{0, 1}, {0, 1}, {0, 5}, {100, 200}};
    const auto notes_for = [&](const std::string& rows) {
        return predict_with_notes(known, "rpm,flow,colour\n" + rows).notes;
    };
    CHECK(notes_for("100,0,red\n200,5,blue\n").empty());
    CHECK(notes_for("150,1,red\n201,1,red\n99,-1,red\n") ==
          "extrapolated for 2 rows outside the training ranges, the first on line 3, where column 1 (\"rpm\") is 201, "
          "and the model was trained on 100 to 200");
    CHECK(predict_with_notes(pump(), "flow,rpm\n1e30,2\n").notes.empty());
}

TEST_CASE("any function may stand in for the model, and JSON has null for what is missing") {
    const auto first_inputs = [](std::span<const double> rows) { return values{rows[0], rows[2]}; };
    const prediction_options options{.format = prediction_format::json, .compute = first_inputs};
    CHECK(predict_with_notes(pump(), "flow,rpm\n1,2\n,\n3,4\n", options).text ==
          "{\"columns\": [\"head\"], \"rows\": [\n[1],\n[null],\n[3]\n]}\n");
}

TEST_CASE("numbers are written in their shortest exact form") {
    CHECK(predict(linear(1, {1}), "0.1\n0.30000000000000004\n1e-300\n") == "y1\n0.1\n0.30000000000000004\n1e-300\n");
}

TEST_CASE("a classifier gives each score and then the label, as text") {
    const char* text = "a,b\n0.75,0.25\n0.25,0.75\n";
    CHECK(predict(classifier({"-1", "7"}), text) == "score_-1,score_7,kind\n0.75,0.25,-1\n0.25,0.75,7\n");
    CHECK(predict(classifier({"=1+1", "x,\"y\""}), text) ==
          "score_=1+1,\"score_x,\"\"y\"\"\",kind\n0.75,0.25,'=1+1\n0.25,0.75,\"x,\"\"y\"\"\"\n");
    CHECK(predict(linear(1, {1, 1}, {}, {{"@sum\x1b"}, {"a\nb"}}), "1\n") == "'@sum\\x1b,\"a\nb\"\n1,1\n");
}

TEST_CASE("a full disk is reported" * doctest::skip(!std::filesystem::exists("/dev/full"))) {
    const scratch_folder folder;
    const open_file full = open_to_write("/dev/full");
    check_fails([&] { write_predictions(pump(), folder.write("t.csv", "1,2\n"), full.get()); },
                {"cannot write", "No space"});
}
