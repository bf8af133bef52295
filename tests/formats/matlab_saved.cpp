/// The reader of networks that are saved in .mat files.

#include <cmath>
#include <string>
#include <vector>

#include "formats/mat_writer.hpp"
#include "formats/matlab_checks.hpp"
#include "support/failure.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using std::string;

namespace {

using steps = std::vector<mat_writer::process_step>;

const mat_writer mat;

string refusal(const string& file) {
    return failure_and_hint_of([&] { from_mat(file); });
}

/// A file whose two layers pass two values on unchanged, so that only the processing shows.
string only_processing(char input_count, const steps& input_steps, const steps& output_steps = {}) {
    const string input = mat.processed(input_steps, {{"size", mat.whole(input_count)}, {"range", mat.empty()}});
    const string identity = mat.reals({1, 0, 0, 1}, 2);
    return mat.file(mat.network({{"inputs", mat.cell({input})},
                                 {"outputs", mat.cell({mat.empty(), mat.processed(output_steps)})},
                                 {"layers", mat.cell({mat.layer(2, "purelin"), mat.layer(2, "purelin")})},
                                 {"biasConnect", mat.reals({0, 0})},
                                 {"IW", mat.cell({identity, mat.empty()})},
                                 {"LW", mat.cell({mat.empty(), identity, mat.empty(), mat.empty()})}}));
}

}  // namespace

TEST_CASE("a saved network is read in either byte order, packed or not, and inside a struct") {
    for (const mat_writer& writer : {mat_writer{.is_big_endian = false}, mat_writer{.is_big_endian = true}}) {
        const string plain = writer.network();
        const string packed =
            writer.compressed(writer.reals({1})) + writer.compressed(writer.structure({{"net", plain}}, "results"));
        for (const string& variables : {plain, packed}) {
            const model read = from_mat(writer.file(variables));
            check_is_sample_network(read);
            REQUIRE(read.input_ranges.size() == 3);
            CHECK(read.input_ranges[2].high == 14);
        }
    }
}

TEST_CASE("the fuzzer's uncompressed sample is that same network") {
    check_is_sample_network(from_mat(matlab_fixture("sample_network.mat")));
}

TEST_CASE("an input may also feed a later layer") {
    const numbers inputs{2.5, std::nan(""), 13};
    const double without = evaluate(from_mat(mat.file(mat.network())).network, inputs)[0];

    // The added weight is 4, the scaled input -0.5, and the output's gain 50.
    const model cascade = from_mat(mat.file(mat.network({{"inputConnect", mat.reals({1, 1})}})));
    check_gives(cascade, inputs, {without - 100});
}

TEST_CASE("mapstd takes the deviation of a constant input as 1") {
    for (const char* const name : {"mapstd_const_2009.mat", "mapstd_const_v7.mat"})
        check_gives(from_mat(matlab_fixture(name)), {3, 5}, {1});
}

TEST_CASE("mapstd is applied and reversed, in the settings of newer and of older releases") {
    const mat_writer::fields older{
        {"xmean", mat.reals({10, -4})}, {"xstd", mat.reals({4, 0.5})}, {"ymean", mat.whole(1)}, {"ystd", mat.whole(2)}};
    const mat_writer::fields newer{
        {"xoffset", mat.reals({10, -4})}, {"gain", mat.reals({0.5, 4})}, {"ymean", mat.whole(1)}};
    for (const mat_writer::fields& settings : {older, newer}) {
        check_gives(from_mat(only_processing(2, {{"mapstd", settings}})), {16, -5}, {4, -3});
        check_gives(from_mat(only_processing(2, {}, {{"mapstd", settings}})), {4, -3}, {16, -5});
    }
}

TEST_CASE("in older settings, a constant row is divided by 1 and comes back as its constant") {
    const steps standardise{{"mapstd",
                             {{"xmean", mat.reals({10, 7})},
                              {"xstd", mat.reals({4, 0})},
                              {"ymean", mat.whole(0)},
                              {"ystd", mat.whole(2)}}}};
    const steps to_range{
        {"mapminmax",
         {{"xmin", mat.reals({10, 7})}, {"xmax", mat.reals({14, 7})}, {"ymin", mat.whole(0)}, {"ymax", mat.whole(2)}}}};
    for (const steps& scaling : {standardise, to_range}) {
        check_gives(from_mat(only_processing(2, scaling)), {16, 8}, {3, 2});
        check_gives(from_mat(only_processing(2, {}, scaling)), {3, 2}, {16, 7});
    }
}

TEST_CASE("processpca projects what the steps before it leave") {
    const steps chain{
        {"fixunknowns", {{"unknown", mat.empty()}}},
        {"removeconstantrows", {{"keep", mat.reals({1, 2, 4}, 3)}}},
        {"mapstd", {{"xoffset", mat.reals({1, 1, 1})}, {"gain", mat.reals({1, 2, 3})}, {"ymean", mat.whole(0)}}},
        {"processpca", {{"transform", mat.reals({1, 0, 10, 0.5, 100, -1}, 3)}}},
    };
    // The scaled values are 1, 4 and 9, and the rows of the transform are [1 10 100] and [0 0.5 -1].
    check_gives(from_mat(only_processing(4, chain)), {2, 3, std::nan(""), 4}, {941, -7});
}

TEST_CASE("a constant output is put back, under either name for its value") {
    for (const char* const field : {"constants", "value"}) {
        const steps restore{
            {"removeconstantrows", {{"keep", mat.reals({1, 3}, 2)}, {"remove", mat.whole(2)}, {field, mat.whole(7)}}}};
        check_gives(from_mat(only_processing(2, {}, restore)), {-2, 0.5}, {-2, 7, 0.5});
    }
}

TEST_CASE("a network that cannot be baked says why") {
    const auto with = [](const string& field, const string& value) {
        return refusal(mat.file(mat.network({{field, value}})));
    };
    check_says(with("inputWeights", mat.cell({mat.connection(1), mat.empty()})),
               "net.inputWeights{1}: the network has delays");
    check_says(with("layerConnect", mat.reals({1, 1, 0, 0}, 2)), "net.layers{1} feeds itself");
    check_says(with("layers", mat.cell({mat.layer(2, "hardlim"), mat.layer(1, "purelin")})), "function \"hardlim\"");
    check_says(refusal(only_processing(2, {{"fixunknowns", {{"unknown", mat.whole(1)}}}})), "function \"fixunknowns\"");
    check_says(refusal(only_processing(2, {}, {{"processpca", {}}})), "function \"processpca\"");
}

TEST_CASE("a file that does not hold exactly one network says what to save") {
    check_says(refusal(""), "is not a MAT-file");
    check_says(refusal(mat.file("", 0x200)), "version 7.3");
    check_says(refusal(mat.file("", 0x200)), "'-v7')");
    check_says(refusal(mat.file(mat.reals({1}))), "holds no object of the class network");
    check_says(refusal(mat.file(mat.network() + mat.network({}, "other"))), "holds 2 networks: net, other");
}

TEST_CASE("sizes that a file only declares are not believed") {
    const auto with_layer_count = [](const string& array) {
        return refusal(mat.file(mat.network({{"numLayers", array}})));
    };
    const string one_value = mat.element(mat_writer::mi_double, "12345678");
    check_says(with_layer_count(mat.array(mat_writer::mx_double, 1000, 1000, one_value)),
               "declares 1000000 values, but has 1");

    constexpr std::size_t huge = 1U << 31U;
    check_says(with_layer_count(mat.array(mat_writer::mx_double, huge, huge, "")), "more than the limit");

    const string huge_tag = mat.word(mat_writer::mi_matrix) + mat.word(huge);
    check_says(refusal(mat.file(mat.compressed(huge_tag + mat.network().substr(huge_tag.size())))),
               "unpacks to more than the limit");
    check_says(refusal(mat.file(mat.compressed(mat.network() + string(100000, 0)))), "longer than it declares");
}

TEST_CASE("a network that is nested too deeply is not looked for") {
    string nested = mat.network();
    for (int depth = 0; depth < 40; ++depth) nested = mat.cell({nested});
    check_says(refusal(mat.file(nested)), "nested 32 deep");
}

TEST_CASE("a MAT-file that is cut off anywhere is refused") {
    for (const string& whole : {mat.file(mat.network()), mat.file(mat.compressed(mat.network()))}) {
        for (std::size_t size = 0; size < whole.size(); size += 7) CHECK(!refusal(whole.substr(0, size)).empty());
    }
}
