/// What real exporters write, through the tool and through the emitted header.

#include "model/layer_stack.hpp"
#include "onnx/text_models.hpp"
#include "passes/simplify.hpp"
#include "support/header_collection.hpp"
#include "support/reference.hpp"
#include "tool/session.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
namespace fs = std::filesystem;

namespace {

constexpr std::size_t rows_in_case = 32;
const fs::path cases = onnx_fixtures / "cases";

std::vector<std::string> case_names() {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(cases)) {
        if (entry.is_directory()) names.push_back(entry.path().filename());
    }
    REQUIRE(names.size() == 28);
    return names;
}

std::string file_of(const std::string& name, const char* file = "model.onnx") { return (cases / name / file).string(); }

/// As cases/README.md states it.
double tolerance_of(const std::string& name) { return name == "legacy_float64" ? 1e-8 : 1e-4; }

}  // namespace

TEST_CASE("predict agrees with ONNX Runtime") {
    const session here;
    for (const std::string& name : case_names()) {
        INFO(name);
        const std::string table = read_text(file_of(name, "expected.csv"));
        const std::vector<double> expected = numbers_in(table);
        const std::size_t width = expected.size() / rows_in_case;
        const std::string without_label = table.starts_with("p_") ? fmt::format(" | cut -d, -f-{}", width) : "";
        const std::string out = here.succeed(fmt::format("netbake predict {} {}{}", shell_word(file_of(name)),
                                                         shell_word(file_of(name, "inputs.csv")), without_label))
                                    .out;
        if (table.starts_with("p_")) CHECK(out.starts_with(table.substr(0, table.find_first_of("\r\n"))));
        const std::vector<double> got = numbers_in(out);
        REQUIRE(got.size() == expected.size());
        CHECK(largest_difference(got, expected) <= tolerance_of(name));
    }
}

TEST_CASE("the emitted headers agree too, and their Jacobians with differences") {
    header_collection headers;
    headers.has_nan_rows = false;
    for (const std::string& name : case_names()) {
        const model known = load_model(file_of(name));
        save(known, headers / (name + ".hpp"));
        const std::vector<double> x = numbers_in(read_text(file_of(name, "inputs.csv")));
        headers.expect_with_slopes(name, known.network, x, numbers_in(read_text(file_of(name, "expected.csv"))),
                                   tolerance_of(name));
    }
    CHECK(headers.fault({default_compiler(), "-O0"}) == "");
}

TEST_CASE("spelled-out functions, batch norms and scalers leave no steps of their own") {
    for (const std::string name : {"legacy_scaled_silu", "dynamo_image_batchnorm", "keras_normalization",
                                   "keras_classifier", "sklearn_binary", "sklearn_multiclass"}) {
        INFO(name);
        CHECK(failure_of([&] { to_layer_stack(simplify(load_model(file_of(name)).network)); }) == "");
    }
    const auto steps_of = [](const std::string& name) {
        return simplify(load_model(file_of(name)).network).nodes.size() - 1;
    };
    CHECK(steps_of("legacy_gelu_layernorm_decomposed") == 5);  // dense, norm, its scaling, GELU, dense
    CHECK(steps_of("legacy_batchnorm_dropout") == 2);
    CHECK(steps_of("dynamo_rank1_softplus") == 4);  // three layers and a clip
    CHECK(load_model(file_of("legacy_float64")).default_precision == precision::f64);
}

TEST_CASE("an exported model comes back with the same outputs and names") {
    const scratch_folder folder;
    for (const std::string& name : case_names()) {
        INFO(name);
        const model first = load_model(file_of(name));
        save(first, folder / "again.onnx");
        const model second = load_model(folder / "again.onnx");
        const std::vector<double> x = random_values(8 * first.network.input_count(), 1);
        CHECK(largest_difference(evaluate(second.network, x), evaluate(first.network, x)) <= tolerance_of(name));
        CHECK(second.outputs.back().name == first.outputs.back().name);
        CHECK(second.outputs.back().categories == first.outputs.back().categories);
    }
}

TEST_CASE("a classifier without input names is measured and trained on a column of labels") {
    const session here;
    here.succeed("cp -r " + shell_word(file_of("sklearn_binary", "")) + " binary && cp -r " +
                 shell_word(file_of("keras_classifier", "")) + " unlabelled");
    for (const std::string name : {"binary", "unlabelled"}) {
        INFO(name);
        // The table has the first 28 rows, which are of the usual size, and labels that alternate.
        here.succeed(
            fmt::format("cd {} && (echo kind; seq 32 | awk '{{print $1 % 2}}') | paste -d, <(tr -d '\\r' < inputs.csv) "
                        "- | head -n 29 > ../t.csv",
                        name));
        const auto accuracy = [&](const std::string& file) {
            return printed_figure(here.succeed("netbake inspect --data t.csv " + file).out, "t.csv", 1);
        };
        here.succeed(
            fmt::format("netbake train t.csv --init {}/model.onnx --split 100,0,0 --epochs 20 -o t.json", name));
        CHECK(accuracy("t.json") > accuracy(name + "/model.onnx"));
        CHECK(load_model(here / "t.json").outputs.at(0).name == "kind");
    }
}

TEST_CASE("--outputs serves every command and every format") {
    const session here;
    const std::string critic = shell_word(file_of("legacy_actor_critic")) + " --outputs value ";
    here.succeed("netbake generate " + critic + "-o value.json");
    CHECK(layer_sizes(to_layer_stack(load_model(here / "value.json").network).layers) == "8-32-1");
    CHECK_FALSE(contains(here.succeed("netbake inspect " + critic).out, "softmax"));

    here.write("m.json",
               R"({"format": "netbake", "version": 1, "layers": [{"weights": [[1], [2], [3]], "activation": "purelin"}],
        "output_scaling": {"offset": [0, 0, 0], "gain": [10, 20, 30], "shift": [0, 0, 1]}})");
    here.write("x.csv", "x\n1\n");
    CHECK(here.succeed("netbake predict m.json x.csv --outputs y3,y1").out == "y3,y1\n91,10\n");
    CHECK(to_layer_stack(load_model(here / "m.json", std::vector<std::string>{"y2"}).network).parameters.size() == 1);
    check_says(here.shell("netbake predict m.json x.csv --outputs y4").err, R"(no output "y4")");
}
